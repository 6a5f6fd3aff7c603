// What an entry point reaches by name, which needs no compiler. A name stands for every declaration
// of it, in any namespace, and any free operator may apply.
#include "base/memory.h"
#include "base/status.h"
#include "msl/scan/attributes.h"
#include "msl/scan/reflect.h"

typedef struct reach_t {
  gv_msl_context_t* context;
  const gv_module_t* module;
  const gv_outline_t* outline;
  const char* entry_name;
  bool* is_reached;  // By declaration.
  bool* is_named;    // By atom.
  GV_LIST(uint32_t) unvisited;
  bool is_in_signature;
  galvan_features_t features;
} reach_t;

static void add(reach_t* reach, uint32_t declaration) {
  if (reach->is_reached[declaration]) return;
  reach->is_reached[declaration] = true;
  GV_LIST_PUSH(reach->context, &reach->unvisited, declaration);
}

static void add_name(reach_t* reach, const gv_atom_t* name) {
  const gv_outline_t* outline = reach->outline;
  if (!name || name->index >= outline->atom_count || reach->is_named[name->index]) return;
  reach->is_named[name->index] = true;
  for (const gv_naming_t* naming = outline->namings[name->index]; naming; naming = naming->next) {
    const gv_declaration_t* declaration = gv_named(outline, naming);
    if (!declaration->is_kernel || declaration->header != GV_NOWHERE)
      add(reach, naming->declaration);
  }
}

// A kernel is often named after a function or a variable, so it counts as called only if nothing
// else has its name.
static void add_called_kernel(reach_t* reach, uint32_t at) {
  const gv_naming_t* naming = gv_namings(reach->outline, at);
  if (naming && !naming->next && gv_word(reach->outline, at + 1) == GV_OPEN_PAREN) {
    add(reach, naming->declaration);
  }
}

static bool names_program_scope(const gv_outline_t* outline, uint32_t at) {
  return outline->words[at] == GV_NAME && !(outline->roles[at] & GV_ROLE_LOCAL) &&
         !(gv_is_member_name(outline, at) && gv_word(outline, at + 1) != GV_SCOPE);
}

static void visit_tokens(reach_t* reach, gv_range_t range) {
  const gv_outline_t* outline = reach->outline;
  for (uint32_t at = range.begin; at < range.end; at++) {
    bool is_name = names_program_scope(outline, at);
    if (is_name || gv_is_fundamental(gv_word(outline, at))) {
      reach->features |= gv_features_of_name(outline, at);
    }
    if (!is_name) continue;
    add_name(reach, outline->tokens[at].atom);
    add_called_kernel(reach, at);
  }
}

static bool holds_pointer(const gv_outline_t* outline, const gv_declaration_t* declaration) {
  if (declaration->members == GV_NOWHERE || gv_word(outline, declaration->tag) != GV_STRUCT)
    return false;
  gv_range_t members = gv_inside(outline, declaration->members);
  return gv_contains(outline, members, GV_STAR) &&
         (gv_contains(outline, members, GV_DEVICE) ||
          gv_find_attribute(outline, members, "id").name != GV_NOWHERE);
}

static void visit(reach_t* reach, gv_range_t range) {
  visit_tokens(reach, range);
  while (reach->unvisited.count) {
    uint32_t index = reach->unvisited.items[--reach->unvisited.count];
    const gv_declaration_t* declaration = &reach->outline->declarations.items[index];
    if (reach->is_in_signature && holds_pointer(reach->outline, declaration)) {
      reach->features |= GALVAN_FEATURE_DEVICE_ADDRESSES;
    }
    visit_tokens(reach, declaration->range);
  }
}

// What can be called without being named says nothing of the features that the kernel needs.
static void visit_unnamed(reach_t* reach) {
  const gv_outline_t* outline = reach->outline;
  galvan_features_t features = reach->features;
  for (uint32_t i = 0; i < outline->declarations.count; i++) {
    const gv_declaration_t* declaration = &outline->declarations.items[i];
    if (gv_word(outline, declaration->name) == GV_OPERATOR &&
        declaration->kind != GV_DECLARES_INSTANTIATION &&
        gv_word(outline, declaration->name - 1) != GV_SCOPE) {
      add(reach, i);
    }
  }
  add_name(reach, gv_atoms_find(outline->atoms, "begin"));
  add_name(reach, gv_atoms_find(outline->atoms, "end"));
  visit(reach, (gv_range_t){0});
  reach->features = features;
}

static void survey(gv_msl_context_t* context, void* argument) {
  reach_t* reach = argument;
  const gv_outline_t* outline = reach->outline;
  const gv_scanned_entry_t* entry = gv_find_entry(context, reach->module, reach->entry_name);
  reach->is_reached = gv_msl_allocate(context, outline->declarations.count + 1, sizeof(bool));
  reach->is_named = gv_msl_allocate(context, outline->atom_count + 1, sizeof(bool));
  reach->is_in_signature = true;
  visit(reach, gv_inside(outline, entry->definition->parameters));
  if (entry->instantiation) {
    visit(reach, gv_inside(outline, entry->definition->header));
    visit(reach, (gv_range_t){entry->instantiation->name + 1, entry->instantiation->range.end});
  }
  reach->is_in_signature = false;
  add(reach, (uint32_t)(entry->definition - outline->declarations.items));
  visit(reach, entry->instantiation ? entry->instantiation->range : (gv_range_t){0});
  visit_unnamed(reach);
}

galvan_status_t gv_module_reach(const gv_module_t* module, const char* name, gv_arena_t* arena,
                                const galvan_constant_info_t* const** out_constants,
                                size_t* out_constant_count, galvan_features_t* out_features) {
  const galvan_constant_info_t** constants =
      gv_arena_allocate_array(arena, module->constants.count + 1, sizeof(void*));
  if (!constants) return gv_out_of_memory();
  gv_msl_context_t context = {0};
  reach_t reach = {&context, module, &module->outline, name};
  galvan_status_t status = gv_msl_run(&context, survey, &reach);
  *out_constants = constants;
  *out_constant_count = 0;
  *out_features = reach.features;
  for (size_t i = 0; !status && i < module->constants.count; i++) {
    const gv_function_constant_t* constant = module->constants.items[i];
    if (reach.is_reached[constant->declaration - module->outline.declarations.items]) {
      constants[(*out_constant_count)++] = &constant->info;
    }
  }
  gv_msl_context_free(&context);
  return status;
}
