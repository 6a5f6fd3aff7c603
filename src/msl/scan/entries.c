// Finds a module's entry points: kernels, and explicit instantiations of kernel templates.
#include "base/memory.h"
#include "msl/scan/attributes.h"
#include "msl/scan/reflect.h"

typedef struct finder_t {
  gv_module_t* module;
  gv_msl_context_t* context;
  gv_outline_t* outline;
  gv_evaluator_t* evaluator;
  // By declaration. A template's instances share its signature, unless an index depends on them.
  const gv_signature_t** signatures;
} finder_t;

// The attribute or keyword that makes the function a vertex, fragment or other such stage.
static uint32_t find_stage(const gv_outline_t* outline, const gv_declaration_t* function) {
  gv_range_t front = {function->specifiers, function->name};
  for (uint32_t at = front.begin; at + 1 < front.end; at = gv_next(outline, at)) {
    bool is_keyword = gv_spelled(outline, at, "vertex") || gv_spelled(outline, at, "fragment");
    if (is_keyword && !gv_namings(outline, at)) return at;
  }
  return gv_find_attribute_of_kind(outline, front, GV_ATTRIBUTE_STAGE).name;
}

static const char* host_name(finder_t* finder, gv_attribute_t attribute) {
  const gv_outline_t* outline = finder->outline;
  size_t size = 1;
  for (uint32_t at = attribute.arguments.begin; at < attribute.arguments.end; at++) {
    size += outline->tokens[at].atom->length;
  }
  char* name = gv_msl_allocate(finder->context, size, 1);
  char* end = name;
  for (uint32_t at = attribute.arguments.begin; at < attribute.arguments.end; at++) {
    const gv_atom_t* atom = outline->tokens[at].atom;
    if (gv_word(outline, at) == GV_OPEN_PAREN || gv_word(outline, at) == GV_CLOSE_PAREN) continue;
    if (gv_word(outline, at) != GV_STRING || atom->text[0] != '"') {
      gv_msl_fail(finder->context, GALVAN_COMPILE_ERROR, gv_token(outline, at),
                  "'host_name' takes plain string literals");
    }
    for (uint32_t i = 1; i + 1 < atom->length; i++) {
      if (atom->text[i] == '\\' && strchr("\\\"'", atom->text[i + 1])) i++;
      *end++ = atom->text[i];
    }
  }
  if (!*name) {
    gv_msl_fail(finder->context, GALVAN_COMPILE_ERROR, gv_token(outline, attribute.name),
                "'host_name' needs a name");
  }
  return name;
}

static const char* entry_name(finder_t* finder, const gv_declaration_t* declaration) {
  const gv_outline_t* outline = finder->outline;
  gv_attribute_t attribute = gv_find_attribute(outline, declaration->range, "host_name");
  if (attribute.name != GV_NOWHERE) return host_name(finder, attribute);
  gv_range_t range = {gv_name_begin(outline, declaration->name),
                      gv_name_end(outline, declaration->name)};
  const char* name = gv_spell(finder->context, outline, range);
  for (const gv_namespace_t* scope = declaration->scope; scope; scope = scope->parent) {
    if (!scope->name) continue;
    name = gv_msl_format(finder->context, "%s::%s", scope->name->text, name);
    if (!gv_evaluator_spend(finder->evaluator, strlen(name))) {
      gv_msl_fail(finder->context, GALVAN_COMPILE_ERROR, gv_token(outline, declaration->name),
                  "the kernels' qualified names are too long");
    }
  }
  return name;
}

static gv_range_t template_arguments(const gv_outline_t* outline,
                                     const gv_declaration_t* instantiation) {
  uint32_t open = instantiation->name + 1;
  return gv_opens_template(outline, open) ? gv_inside(outline, open) : (gv_range_t){0};
}

// The share of a parameter list's words, in percent, that another has at the same position.
static int likeness(const gv_outline_t* outline, gv_range_t list, gv_range_t other_list) {
  int alike = 0;
  int total = 1;
  gv_range_t a, b;
  while (gv_take_item(outline, &list, &a) && gv_take_item(outline, &other_list, &b)) {
    for (; !gv_is_empty(a) && !gv_is_empty(b); total++) {
      alike += outline->tokens[a.begin].atom == outline->tokens[b.begin].atom;
      a.begin = gv_next(outline, a.begin);
      b.begin = gv_next(outline, b.begin);
    }
  }
  return (int)(100 * (int64_t)alike / total);
}

static bool takes_arguments(const gv_outline_t* outline, gv_range_t header, gv_range_t arguments,
                            bool can_deduce) {
  for (gv_range_t parameter; gv_take_item(outline, &header, &parameter);) {
    if (gv_contains(outline, parameter, GV_ELLIPSIS)) return true;
    gv_range_t argument;
    if (!gv_take_item(outline, &arguments, &argument)) {
      if (!can_deduce && !gv_contains(outline, parameter, GV_ASSIGN)) return false;
      continue;
    }
    gv_word_t first = gv_word(outline, parameter.begin);
    bool is_value = gv_word(outline, argument.begin) == GV_NUMBER;
    if (is_value && (first == GV_STRUCT || first == GV_TYPENAME) &&
        !gv_contains(outline, parameter, GV_SCOPE)) {
      return false;
    }
  }
  return gv_is_empty(arguments);
}

// How well one of several templates of the same name suits the instantiation; 0 if it does not.
static int suitability(const gv_outline_t* outline, const gv_declaration_t* instantiation,
                       const gv_declaration_t* candidate) {
  bool has_parameters = instantiation->parameters != GV_NOWHERE;
  if (!takes_arguments(outline, gv_inside(outline, candidate->header),
                       template_arguments(outline, instantiation), has_parameters)) {
    return 0;
  }
  const gv_atom_t* qualifier = gv_word(outline, instantiation->name - 1) == GV_SCOPE
                                   ? gv_token(outline, instantiation->name - 2)->atom
                                   : instantiation->scope->name;
  int score = 1 + 400 * (candidate->scope->name == qualifier) + 200 * candidate->is_kernel;
  if (!has_parameters) return score;
  gv_range_t given = gv_inside(outline, instantiation->parameters);
  gv_range_t declared = gv_inside(outline, candidate->parameters);
  if (gv_count_items(outline, given) != gv_count_items(outline, declared)) return 0;
  return score + likeness(outline, given, declared);
}

static bool defines_template(const gv_outline_t* outline, const gv_declaration_t* declaration) {
  return declaration->body != GV_NOWHERE && gv_is_template(outline, declaration);
}

static const gv_declaration_t* find_template(finder_t* finder,
                                             const gv_declaration_t* instantiation) {
  const gv_outline_t* outline = finder->outline;
  const gv_declaration_t* best = NULL;
  int best_score = -1;
  const gv_naming_t* first = gv_namings(outline, instantiation->name);
  for (const gv_naming_t* naming = first; naming; naming = naming->next) {
    const gv_declaration_t* candidate = gv_named(outline, naming);
    if (!gv_evaluator_spend(finder->evaluator, 1)) return NULL;
    if (!defines_template(outline, candidate)) continue;
    if (!first->next) return candidate;
    size_t cost = candidate->body - candidate->range.begin + instantiation->range.end -
                  instantiation->range.begin;
    if (!gv_evaluator_spend(finder->evaluator, cost)) return NULL;
    int score = suitability(outline, instantiation, candidate);
    if (score > best_score) {
      best = candidate;
      best_score = score;
    }
  }
  return best;
}

static const gv_signature_t* find_signature(finder_t* finder, const gv_scanned_entry_t* entry) {
  const gv_outline_t* outline = finder->outline;
  const gv_signature_t** shared =
      &finder->signatures[entry->definition - outline->declarations.items];
  if (*shared) return *shared;
  if (find_stage(outline, entry->definition) != GV_NOWHERE) {
    return *shared = gv_msl_allocate(finder->context, 1, sizeof **shared);
  }
  gv_evaluator_t* evaluator = finder->evaluator;
  evaluator->scope = entry->definition->scope;
  evaluator->used_template = false;
  evaluator->template_parameters = (gv_range_t){0};
  if (entry->instantiation) {
    evaluator->template_parameters = gv_inside(outline, entry->definition->header);
    evaluator->template_arguments = template_arguments(outline, entry->instantiation);
  }
  const gv_signature_t* signature = gv_reflect_signature(evaluator, entry->definition->parameters);
  if (!evaluator->used_template) *shared = signature;
  return signature;
}

static void add_entry(finder_t* finder, const gv_declaration_t* definition,
                      const gv_declaration_t* instantiation) {
  const gv_declaration_t* naming = instantiation ? instantiation : definition;
  const gv_token_t* at = gv_token(finder->outline, definition->name);
  gv_scanned_entry_t* entry = gv_msl_allocate(finder->context, 1, sizeof(*entry));
  entry->definition = definition;
  entry->instantiation = instantiation;
  entry->signature = find_signature(finder, entry);
  uint32_t stage = find_stage(finder->outline, definition);
  entry->info = (galvan_kernel_info_t){
      .name = entry_name(finder, naming),
      .file = at->file->path,
      .line = at->line,
      .parameter_count = (uint32_t)entry->signature->parameters.count,
      .parameters = entry->signature->parameters.items,
      .stage = stage == GV_NOWHERE ? NULL : gv_spelling(finder->outline, stage),
  };
  gv_map_t* by_name = &finder->module->entries_by_name;
  size_t length = strlen(entry->info.name);
  if (gv_map_get(by_name, entry->info.name, length)) {
    gv_msl_fail(finder->context, GALVAN_COMPILE_ERROR, gv_token(finder->outline, naming->name),
                "there is already an entry point named '%s'", entry->info.name);
  }
  if (!gv_map_put(by_name, entry->info.name, length, entry)) {
    gv_msl_throw(finder->context, gv_out_of_memory());
  }
  GV_LIST_PUSH(finder->context, &finder->module->entries, entry);
}

static void visit_instantiation(finder_t* finder, const gv_declaration_t* instantiation) {
  const gv_outline_t* outline = finder->outline;
  bool is_entry = instantiation->is_kernel ||
                  gv_find_attribute(outline, instantiation->range, "host_name").name != GV_NOWHERE;
  const gv_declaration_t* definition = find_template(finder, instantiation);
  if (!definition && is_entry) {
    uint32_t at =
        instantiation->name != GV_NOWHERE ? instantiation->name : instantiation->range.begin;
    gv_msl_fail(finder->context, GALVAN_COMPILE_ERROR, gv_token(outline, at),
                "'%s' is not a function template that this source defines",
                gv_spelling(outline, at));
  }
  if (definition && (is_entry || definition->is_kernel))
    add_entry(finder, definition, instantiation);
}

static void visit(finder_t* finder, const gv_declaration_t* declaration) {
  const gv_outline_t* outline = finder->outline;
  if (declaration->kind == GV_DECLARES_INSTANTIATION) {
    visit_instantiation(finder, declaration);
  } else if (declaration->kind != GV_DECLARES_FUNCTION) {
    if (!declaration->is_kernel) return;
    gv_msl_fail(finder->context, GALVAN_COMPILE_ERROR, gv_token(outline, declaration->specifiers),
                "expected a function after 'kernel'");
  } else if (declaration->body != GV_NOWHERE && gv_word(outline, declaration->name) == GV_NAME &&
             !gv_is_template(outline, declaration)) {
    // A specialization without a name of its own is entered through an instantiation.
    bool is_named = declaration->header == GV_NOWHERE ||
                    gv_find_attribute(outline, declaration->range, "host_name").name != GV_NOWHERE;
    bool is_entry = declaration->is_kernel || find_stage(outline, declaration) != GV_NOWHERE;
    if (is_named && is_entry) add_entry(finder, declaration, NULL);
  }
}

void gv_reflect_entries(gv_module_t* module, gv_evaluator_t* evaluator) {
  gv_outline_t* outline = &module->outline;
  finder_t finder = {module, &module->context, outline, evaluator};
  finder.signatures =
      gv_msl_allocate(finder.context, outline->declarations.count + 1, sizeof(void*));
  for (size_t i = 0; i < outline->declarations.count; i++) {
    gv_declaration_t* declaration = &outline->declarations.items[i];
    declaration->is_kernel |=
        gv_find_attribute(outline, declaration->range, "kernel").name != GV_NOWHERE;
  }
  for (size_t i = 0; i < outline->declarations.count; i++)
    visit(&finder, &outline->declarations.items[i]);
}

const gv_scanned_entry_t* gv_find_entry(gv_msl_context_t* context, const gv_module_t* module,
                                        const char* name) {
  const gv_scanned_entry_t* entry = gv_map_get(&module->entries_by_name, name, strlen(name));
  if (!entry) {
    gv_msl_throw(context, galvan_status_create(GALVAN_NOT_FOUND, "no kernel named '%s'", name));
  }
  return entry;
}
