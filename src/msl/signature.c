// Reflects a kernel's parameters: which are bound, and where, and which are built-in inputs.
#include "msl/attributes.h"
#include "msl/reflect.h"

enum { SLOT_COUNT = 31, MAX_INPUTS = 256, MAX_ALIAS_DEPTH = 16 };

typedef struct reflector_t {
  gv_evaluator_t* evaluator;
  gv_msl_context_t* context;
  const gv_unit_t* unit;
  gv_signature_t* signature;
} reflector_t;

// What the words of a type say of it.
typedef struct shape_t {
  gv_word_t space;
  bool is_const;
  bool is_pointer;
  bool is_reference;
  uint32_t type_name;
} shape_t;

// `message` follows the spelling of the token.
static void refuse(reflector_t* reflector, galvan_code_t code, uint32_t at, const char* message) {
  gv_problem_t* problem = &reflector->signature->problem;
  if (problem->message) return;
  const char* name = gv_spelling(reflector->unit, at);
  *problem = (gv_problem_t){gv_msl_format(reflector->context, "'%s' %s", name, message), code, at};
}

gv_range_t gv_aliased_type(gv_evaluator_t* evaluator, uint32_t name) {
  const gv_unit_t* unit = evaluator->unit;
  if (gv_word(unit, name) != GV_NAME || (unit->roles[name] & GV_ROLE_LOCAL)) return (gv_range_t){0};
  const gv_naming_t* naming = gv_look_up(evaluator, name);
  const gv_declaration_t* alias = naming ? gv_named(unit, naming) : NULL;
  if (!alias || alias->kind != GV_DECLARES_ALIAS || alias->members != GV_NOWHERE ||
      !gv_evaluator_spend(evaluator, alias->range.end - alias->range.begin)) {
    return (gv_range_t){0};
  }
  if (gv_word(unit, naming->token + 1) == GV_ASSIGN) {
    return (gv_range_t){naming->token + 2, alias->range.end - 1};
  }
  return (gv_range_t){alias->specifiers, naming->token};
}

static void add_words(const gv_unit_t* unit, gv_range_t type, shape_t* shape) {
  for (uint32_t at = type.begin; at < type.end && gv_word(unit, at) != GV_ASSIGN;) {
    if (gv_skip_attribute(unit, at) != at) {
      at = gv_skip_attribute(unit, at);
      continue;
    }
    gv_word_t word = gv_word(unit, at);
    if (word == GV_OPEN_PAREN && gv_word(unit, at - 1) != GV_DECLTYPE) word = gv_word(unit, at + 1);
    if (!shape->is_pointer && !shape->is_reference) {
      if (gv_is_space(word)) shape->space = word;
      shape->is_const |= word == GV_CONST || word == GV_CONSTANT;
    }
    shape->is_reference |= word == GV_AMPERSAND;
    shape->is_pointer |= word == GV_STAR || word == GV_OPEN_BRACKET;
    at = gv_next(unit, at);
  }
}

static shape_t read_shape(reflector_t* reflector, gv_range_t type) {
  shape_t shape = {GV_END};
  for (int depth = 0; depth < MAX_ALIAS_DEPTH && !gv_is_empty(type); depth++) {
    shape_t inner = {GV_END};
    add_words(reflector->unit, type, &inner);
    bool is_indirect = shape.is_pointer || shape.is_reference;
    if (!shape.space) shape.space = inner.space;
    if (!is_indirect) {
      shape.is_pointer = inner.is_pointer;
      shape.is_reference = inner.is_reference;
      shape.is_const = inner.is_const;
    } else if (!inner.is_pointer) {
      shape.is_const |= inner.is_const;
    }
    shape.type_name = gv_type_name(reflector->unit, type);
    type = gv_aliased_type(reflector->evaluator, shape.type_name);
  }
  return shape;
}

static const char* spell_type(reflector_t* reflector, gv_range_t range, uint32_t name) {
  if (name == GV_NOWHERE) return gv_spell(reflector->context, reflector->unit, range);
  const char* before =
      gv_spell(reflector->context, reflector->unit, (gv_range_t){range.begin, name});
  gv_range_t rest = {name + 1, range.end};
  rest.end = gv_find(reflector->unit, rest, GV_ASSIGN);
  const char* after = gv_spell(reflector->context, reflector->unit, rest);
  return *after ? gv_msl_format(reflector->context, "%s%s", before, after) : before;
}

static void read_index(reflector_t* reflector, gv_range_t range, gv_input_t* input) {
  bool is_threadgroup = input->parameter.space == GALVAN_SPACE_THREADGROUP;
  gv_attribute_t buffer = gv_find_attribute(reflector->unit, range, "buffer");
  gv_attribute_t threadgroup = gv_find_attribute(reflector->unit, range, "threadgroup");
  gv_attribute_t attribute = is_threadgroup ? threadgroup : buffer;
  uint32_t misplaced = is_threadgroup ? buffer.name : threadgroup.name;
  int64_t index;
  if (misplaced != GV_NOWHERE) {
    refuse(reflector, GALVAN_COMPILE_ERROR, misplaced, "does not suit this address space");
  } else if (attribute.name == GV_NOWHERE) {
    return;
  } else if (!gv_evaluate(reflector->evaluator, attribute.arguments, &index)) {
    refuse(reflector, GALVAN_COMPILE_ERROR, attribute.name,
           "needs an index made of integer literals, enumerators and constants");
  } else if (index < 0 || index >= SLOT_COUNT) {
    refuse(reflector, GALVAN_COMPILE_ERROR, attribute.name, "needs an index from 0 to 30");
  } else {
    input->parameter.index = (uint32_t)index;
    input->has_index = true;
  }
}

static void read_binding(reflector_t* reflector, gv_range_t range, uint32_t name, shape_t shape,
                         gv_input_t* input) {
  if (shape.space == GV_END || shape.space == GV_THREAD) {
    refuse(reflector, GALVAN_COMPILE_ERROR, input->at,
           "needs an address space: 'device', 'constant' or 'threadgroup'");
  }
  input->parameter = (galvan_parameter_t){
      .name = name == GV_NOWHERE ? "" : gv_spelling(reflector->unit, name),
      .declared_type = spell_type(reflector, range, name),
      .space = shape.space == GV_THREADGROUP ? GALVAN_SPACE_THREADGROUP
               : shape.space == GV_CONSTANT  ? GALVAN_SPACE_CONSTANT
                                             : GALVAN_SPACE_DEVICE,
      .is_reference = shape.is_reference,
      .is_const = shape.is_const,
      .is_conditional = !gv_is_empty(input->condition),
  };
  read_index(reflector, range, input);
}

static void read_input(reflector_t* reflector, gv_range_t range);

static void read_members(reflector_t* reflector, size_t owner, uint32_t type_name) {
  const gv_unit_t* unit = reflector->unit;
  const gv_naming_t* naming = gv_look_up(reflector->evaluator, type_name);
  const gv_declaration_t* type = naming ? gv_named(unit, naming) : NULL;
  if (!type || type->members == GV_NOWHERE || gv_word(unit, type->tag) == GV_ENUM) {
    refuse(reflector, GALVAN_COMPILE_ERROR, reflector->signature->inputs.items[owner].at,
           "must be a pointer or a reference, such as 'constant T&', or have an attribute such as "
           "[[thread_position_in_grid]]");
    return;
  }
  gv_range_t rest = gv_inside(unit, type->members);
  while (!gv_is_empty(rest) && reflector->signature->inputs.count < MAX_INPUTS) {
    gv_declaration_t member = gv_declaration_read(reflector->context, unit, rest);
    if (!gv_evaluator_spend(reflector->evaluator, member.range.end - rest.begin)) {
      refuse(reflector, GALVAN_COMPILE_ERROR, type_name, "is too large for a struct of inputs");
      return;
    }
    rest.begin = member.range.end;
    if (member.kind != GV_DECLARES_VARIABLE || member.is_static) continue;
    if (member.declarators.count > 1) {
      refuse(reflector, GALVAN_UNSUPPORTED, member.declarators.items[1],
             "needs a declaration of its own in a struct of inputs");
    }
    reflector->signature->inputs.items[owner].member_count++;
    read_input(reflector, (gv_range_t){member.range.begin, member.range.end - 1});
  }
}

static void read_input(reflector_t* reflector, gv_range_t range) {
  const gv_unit_t* unit = reflector->unit;
  uint32_t name = gv_declared_name(unit, range);
  gv_input_t input = {
      .at = name == GV_NOWHERE ? range.begin : name,
      .condition = gv_find_attribute(unit, range, "function_constant").arguments,
  };
  uint32_t built_in = gv_find_attribute_of_kind(unit, range, GV_ATTRIBUTE_INPUT).name;
  shape_t shape = built_in == GV_NOWHERE ? read_shape(reflector, range) : (shape_t){GV_END};
  if (built_in != GV_NOWHERE) {
    input.kind = GV_INPUT_BUILT_IN;
    input.attribute = gv_spelling(unit, built_in);
  } else if (shape.is_pointer || shape.is_reference) {
    read_binding(reflector, range, name, shape, &input);
  } else {
    input.kind = GV_INPUT_STRUCT;
    uint32_t resource = gv_find_attribute_of_kind(unit, range, GV_ATTRIBUTE_RESOURCE).name;
    if (resource != GV_NOWHERE) {
      refuse(reflector, GALVAN_UNSUPPORTED, resource, "arguments are supported only on Apple GPUs");
      return;
    }
  }
  GV_LIST_PUSH(reflector->context, &reflector->signature->inputs, input);
  if (input.kind == GV_INPUT_STRUCT) {
    read_members(reflector, reflector->signature->inputs.count - 1, shape.type_name);
  }
}

// Explicit indices are taken first, and each other parameter gets the lowest that is left.
static void assign_indices(reflector_t* reflector) {
  gv_signature_t* signature = reflector->signature;
  uint32_t taken[2] = {0, 0};
  uint32_t always_taken[2] = {0, 0};
  for (size_t i = 0; i < signature->inputs.count; i++) {
    const gv_input_t* input = &signature->inputs.items[i];
    if (!input->has_index) continue;
    int table = input->parameter.space == GALVAN_SPACE_THREADGROUP;
    uint32_t bit = 1u << input->parameter.index;
    taken[table] |= bit;
    if (input->parameter.is_conditional) continue;
    if (always_taken[table] & bit) {
      refuse(reflector, GALVAN_COMPILE_ERROR, input->at, "has the index of an earlier parameter");
    }
    always_taken[table] |= bit;
  }
  for (size_t i = 0; i < signature->inputs.count; i++) {
    gv_input_t* input = &signature->inputs.items[i];
    if (input->kind != GV_INPUT_BOUND) continue;
    GV_LIST_PUSH(reflector->context, &signature->parameters, &input->parameter);
    if (input->has_index) continue;
    int table = input->parameter.space == GALVAN_SPACE_THREADGROUP;
    input->parameter.index = (uint32_t)__builtin_ctz(~taken[table]);
    if (input->parameter.index == SLOT_COUNT) {
      refuse(reflector, GALVAN_COMPILE_ERROR, input->at, "finds none of the 31 indices free");
    } else {
      taken[table] |= 1u << input->parameter.index;
    }
  }
}

gv_signature_t* gv_reflect_signature(gv_evaluator_t* evaluator, uint32_t open) {
  const gv_unit_t* unit = evaluator->unit;
  gv_signature_t* signature = gv_msl_allocate(evaluator->context, 1, sizeof(*signature));
  reflector_t reflector = {evaluator, evaluator->context, unit, signature};
  gv_range_t list = gv_inside(unit, open);
  if (list.begin + 1 == list.end && gv_spelled(unit, list.begin, "void")) return signature;
  if (!gv_evaluator_spend(evaluator, list.end - list.begin)) {
    refuse(&reflector, GALVAN_COMPILE_ERROR, open, "starts parameters too intricate to reflect");
    return signature;
  }
  for (gv_range_t item; gv_take_item(unit, &list, &item);) {
    read_input(&reflector, item);
    if (signature->inputs.count >= MAX_INPUTS) {
      refuse(&reflector, GALVAN_COMPILE_ERROR, item.begin, "takes the kernel past 255 inputs");
      break;
    }
  }
  assign_indices(&reflector);
  return signature;
}
