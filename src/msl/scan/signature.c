// Lists the parameters that the host binds, and where. Their faults are the compiler's to report.
#include "facts/parameters.h"
#include "msl/scan/attributes.h"
#include "msl/scan/reflect.h"

enum { MAX_INPUTS = 256, MAX_ALIAS_DEPTH = 16 };

typedef struct binding_t {
  galvan_parameter_t parameter;
  bool has_index;
  uint32_t index_count;  // An array's first element takes the indices of all, and the others none.
} binding_t;

typedef struct reflector_t {
  gv_evaluator_t* evaluator;
  gv_msl_context_t* context;
  const gv_outline_t* outline;
  GV_LIST(binding_t) bindings;
  size_t input_count;
} reflector_t;

// What the words of a type say of it.
typedef struct shape_t {
  gv_word_t space;
  bool is_const;
  bool is_pointer;
  bool is_reference;
  uint32_t type_name;
} shape_t;

gv_range_t gv_aliased_type(gv_evaluator_t* evaluator, uint32_t name) {
  const gv_outline_t* outline = evaluator->outline;
  if (gv_word(outline, name) != GV_NAME || (outline->roles[name] & GV_ROLE_LOCAL))
    return (gv_range_t){0};
  const gv_naming_t* naming = gv_look_up(evaluator, name);
  const gv_declaration_t* alias = naming ? gv_named(outline, naming) : NULL;
  if (!alias || alias->kind != GV_DECLARES_ALIAS || alias->members != GV_NOWHERE ||
      !gv_evaluator_spend(evaluator, alias->range.end - alias->range.begin)) {
    return (gv_range_t){0};
  }
  if (gv_word(outline, naming->token + 1) == GV_ASSIGN) {
    return (gv_range_t){naming->token + 2, alias->range.end - 1};
  }
  return (gv_range_t){alias->specifiers, naming->token};
}

static void add_words(const gv_outline_t* outline, gv_range_t type, shape_t* shape) {
  for (uint32_t at = type.begin; at < type.end && gv_word(outline, at) != GV_ASSIGN;) {
    if (gv_skip_attribute(outline, at) != at) {
      at = gv_skip_attribute(outline, at);
      continue;
    }
    gv_word_t word = gv_word(outline, at);
    if (word == GV_OPEN_PAREN && gv_word(outline, at - 1) != GV_DECLTYPE)
      word = gv_word(outline, at + 1);
    if (!shape->is_pointer && !shape->is_reference) {
      if (gv_is_space(word)) shape->space = word;
      shape->is_const |= word == GV_CONST || word == GV_CONSTANT;
    }
    shape->is_reference |= word == GV_AMPERSAND;
    shape->is_pointer |= word == GV_STAR || word == GV_OPEN_BRACKET;
    at = gv_next(outline, at);
  }
}

static shape_t read_shape(reflector_t* reflector, gv_range_t type) {
  shape_t shape = {GV_END};
  for (int depth = 0; depth < MAX_ALIAS_DEPTH && !gv_is_empty(type); depth++) {
    shape_t inner = {GV_END};
    add_words(reflector->outline, type, &inner);
    bool is_indirect = shape.is_pointer || shape.is_reference;
    if (!shape.space) shape.space = inner.space;
    if (!is_indirect) {
      shape.is_pointer = inner.is_pointer;
      shape.is_reference = inner.is_reference;
      shape.is_const = inner.is_const;
    } else if (!inner.is_pointer) {
      shape.is_const |= inner.is_const;
    }
    shape.type_name = gv_type_name(reflector->outline, type);
    type = gv_aliased_type(reflector->evaluator, shape.type_name);
  }
  return shape;
}

static const char* spell_type(reflector_t* reflector, gv_range_t range, uint32_t name) {
  if (name == GV_NOWHERE) return gv_spell(reflector->context, reflector->outline, range);
  const char* before =
      gv_spell(reflector->context, reflector->outline, (gv_range_t){range.begin, name});
  gv_range_t rest = {name + 1, range.end};
  rest.end = gv_find(reflector->outline, rest, GV_ASSIGN);
  const char* after = gv_spell(reflector->context, reflector->outline, rest);
  return *after ? gv_msl_format(reflector->context, "%s%s", before, after) : before;
}

static void read_index(reflector_t* reflector, gv_range_t range, binding_t* binding) {
  galvan_space_t space = binding->parameter.space;
  gv_attribute_t attribute =
      gv_find_attribute(reflector->outline, range, galvan_space_attribute(space));
  int64_t index;
  if (attribute.name == GV_NOWHERE) return;
  if (!gv_evaluate(reflector->evaluator, attribute.arguments, &index)) {
    gv_msl_warn(reflector->context, gv_token(reflector->outline, attribute.name),
                "this index is known only once its kernel is compiled");
  } else if (index >= 0 && index < gv_index_count(space)) {
    binding->parameter.index = (uint32_t)index;
    binding->has_index = true;
  }
}

static binding_t read_binding(reflector_t* reflector, gv_range_t range, galvan_space_t space) {
  uint32_t name = gv_declared_name(reflector->outline, range);
  gv_attribute_t condition = gv_find_attribute(reflector->outline, range, "function_constant");
  binding_t binding = {{.name = name == GV_NOWHERE ? "" : gv_spelling(reflector->outline, name),
                        .declared_type = spell_type(reflector, range, name),
                        .space = space,
                        .is_conditional = !gv_is_empty(condition.arguments)},
                       .index_count = 1};
  read_index(reflector, range, &binding);
  return binding;
}

static void read_pointer(reflector_t* reflector, gv_range_t range, shape_t shape) {
  binding_t binding = read_binding(reflector, range,
                                   shape.space == GV_THREADGROUP ? GALVAN_SPACE_THREADGROUP
                                   : shape.space == GV_CONSTANT  ? GALVAN_SPACE_CONSTANT
                                                                 : GALVAN_SPACE_DEVICE);
  binding.parameter.is_reference = shape.is_reference;
  binding.parameter.is_const = shape.is_const;
  GV_LIST_PUSH(reflector->context, &reflector->bindings, binding);
}

// By its attribute, or else by the name of its type. DEVICE stands for neither texture nor sampler.
static galvan_space_t find_resource(const gv_outline_t* outline, gv_range_t range,
                                    uint32_t type_name) {
  if (gv_find_attribute(outline, range, "texture").name != GV_NOWHERE) return GALVAN_SPACE_TEXTURE;
  if (gv_find_attribute(outline, range, "sampler").name != GV_NOWHERE) return GALVAN_SPACE_SAMPLER;
  if (type_name == GV_NOWHERE) return GALVAN_SPACE_DEVICE;
  if (gv_texture_type_named(gv_spelling(outline, type_name), &(bool){0}))
    return GALVAN_SPACE_TEXTURE;
  return gv_spelled(outline, type_name, "sampler") ? GALVAN_SPACE_SAMPLER : GALVAN_SPACE_DEVICE;
}

// Returns false unless it is a texture, a sampler or an array of them.
static bool read_resources(reflector_t* reflector, gv_range_t range, uint32_t type_name) {
  const gv_outline_t* outline = reflector->outline;
  bool is_array = type_name != GV_NOWHERE && gv_spelled(outline, type_name, "array") &&
                  gv_word(outline, type_name + 1) == GV_LESS;
  gv_range_t arguments = is_array ? gv_inside(outline, type_name + 1) : (gv_range_t){0}, element;
  if (gv_take_item(outline, &arguments, &element))
    type_name = read_shape(reflector, element).type_name;
  galvan_space_t space = find_resource(outline, range, type_name);
  if (space == GALVAN_SPACE_DEVICE) return false;
  binding_t binding = read_binding(reflector, range, space);
  int64_t count = 1;
  is_array =
      is_array && gv_evaluate(reflector->evaluator, arguments, &count) && count <= GV_MOST_INDICES;
  const char* name = binding.parameter.name;
  for (int64_t i = 0; i < (is_array ? count : 1); i++) {
    if (is_array) {
      binding.parameter.name = gv_msl_format(reflector->context, "%s[%d]", name, (int)i);
      binding.index_count = i ? 0 : (uint32_t)count;
    }
    GV_LIST_PUSH(reflector->context, &reflector->bindings, binding);
  }
  return true;
}

static void read_input(reflector_t* reflector, gv_range_t range);

static void read_members(reflector_t* reflector, uint32_t type_name) {
  const gv_outline_t* outline = reflector->outline;
  const gv_naming_t* naming = gv_look_up(reflector->evaluator, type_name);
  const gv_declaration_t* type = naming ? gv_named(outline, naming) : NULL;
  if (!type || type->members == GV_NOWHERE || gv_word(outline, type->tag) == GV_ENUM) return;
  gv_range_t rest = gv_inside(outline, type->members);
  while (!gv_is_empty(rest) && reflector->input_count < MAX_INPUTS) {
    gv_declaration_t member = gv_declaration_read(reflector->context, outline, rest);
    if (!gv_evaluator_spend(reflector->evaluator, member.range.end - rest.begin)) return;
    rest.begin = member.range.end;
    if (member.kind != GV_DECLARES_VARIABLE || member.is_static) continue;
    read_input(reflector, (gv_range_t){member.range.begin, member.range.end - 1});
  }
}

static void read_input(reflector_t* reflector, gv_range_t range) {
  const gv_outline_t* outline = reflector->outline;
  reflector->input_count++;
  if (gv_find_attribute_of_kind(outline, range, GV_ATTRIBUTE_INPUT).name != GV_NOWHERE) return;
  shape_t shape = read_shape(reflector, range);
  if (shape.is_pointer || shape.is_reference) {
    read_pointer(reflector, range, shape);
  } else if (shape.type_name != GV_NOWHERE && gv_spelled(outline, shape.type_name, "tensor") &&
             gv_word(outline, shape.type_name + 1) == GV_LESS) {
    read_pointer(reflector, range, (shape_t){GV_CONSTANT, .is_const = true, .is_reference = true});
  } else if (!read_resources(reflector, range, shape.type_name) &&
             gv_find_attribute_of_kind(outline, range, GV_ATTRIBUTE_RESOURCE).name == GV_NOWHERE) {
    read_members(reflector, shape.type_name);
  }
}

// Explicit indices are taken first, and each other parameter gets the lowest that is left.
static void assign_indices(reflector_t* reflector, gv_signature_t* signature) {
  binding_t* first = reflector->bindings.items;
  gv_indices_t taken = {0};
  for (size_t i = 0; i < reflector->bindings.count; i++) {
    const galvan_parameter_t* parameter = &first[i].parameter;
    if (first[i].has_index)
      gv_indices_take(&taken, parameter->space, parameter->index, first[i].index_count);
  }
  for (size_t i = 0; i < reflector->bindings.count; i++) {
    galvan_parameter_t* parameter = &first[i].parameter;
    GV_LIST_PUSH(reflector->context, &signature->parameters, parameter);
    if (!first[i].index_count) {
      parameter->index = first[i - 1].parameter.index + 1;
    } else if (!first[i].has_index) {
      parameter->index = gv_indices_find(&taken, parameter->space, first[i].index_count);
      gv_indices_take(&taken, parameter->space, parameter->index, first[i].index_count);
    }
  }
}

gv_signature_t* gv_reflect_signature(gv_evaluator_t* evaluator, uint32_t open) {
  const gv_outline_t* outline = evaluator->outline;
  gv_signature_t* signature = gv_msl_allocate(evaluator->context, 1, sizeof(*signature));
  reflector_t reflector = {evaluator, evaluator->context, outline};
  gv_range_t list = gv_inside(outline, open);
  if (!gv_evaluator_spend(evaluator, list.end - list.begin)) return signature;
  for (gv_range_t item;
       reflector.input_count < MAX_INPUTS && gv_take_item(outline, &list, &item);) {
    read_input(&reflector, item);
  }
  assign_indices(&reflector, signature);
  return signature;
}
