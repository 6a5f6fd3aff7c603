// Which files of a library may need each other. The compiler decides whether they do.
#include "msl/scan/reflect.h"

static bool defines(const gv_outline_t* outline, const gv_declaration_t* declaration) {
  if (declaration->kind == GV_DECLARES_FUNCTION) return declaration->body != GV_NOWHERE;
  return declaration->kind == GV_DECLARES_INSTANTIATION ||
         (declaration->kind == GV_DECLARES_VARIABLE &&
          (gv_contains(outline, declaration->range, GV_ASSIGN) ||
           gv_contains(outline, declaration->range, GV_OPEN_BRACE) ||
           gv_contains(outline, declaration->range, GV_OPEN_PAREN)));
}

static void add_promise(gv_module_t* module, const gv_declaration_t* declaration) {
  const gv_outline_t* outline = &module->outline;
  bool has_linkage =
      declaration->kind == GV_DECLARES_FUNCTION || declaration->kind == GV_DECLARES_VARIABLE;
  if (!has_linkage || declaration->name == GV_NOWHERE || defines(outline, declaration)) return;
  GV_LIST_PUSH(&module->context, &module->promised, outline->tokens[declaration->name].atom);
}

// A method that a class declares can be defined in another file, under the class's name.
void gv_find_promised(gv_module_t* module) {
  const gv_outline_t* outline = &module->outline;
  for (size_t i = 0; i < outline->declarations.count; i++) {
    const gv_declaration_t* declaration = &outline->declarations.items[i];
    add_promise(module, declaration);
    if (declaration->members == GV_NOWHERE || gv_word(outline, declaration->tag) != GV_STRUCT)
      continue;
    for (gv_range_t rest = gv_inside(outline, declaration->members); !gv_is_empty(rest);) {
      gv_declaration_t member = gv_declaration_read(&module->context, outline, rest);
      if (member.kind == GV_DECLARES_FUNCTION) add_promise(module, &member);
      rest.begin = member.range.end > rest.begin ? member.range.end : rest.end;
    }
  }
}

static bool exports(const gv_outline_t* outline, const gv_declaration_t* declaration,
                    const gv_atom_t* name) {
  if (declaration->name == GV_NOWHERE || outline->tokens[declaration->name].atom != name)
    return false;
  gv_range_t front = {declaration->specifiers, declaration->name};
  return !declaration->is_static && !gv_contains(outline, front, GV_INLINE) &&
         defines(outline, declaration);
}

bool gv_module_may_need(const gv_module_t* module, const gv_module_t* other) {
  const gv_outline_t* outline = &other->outline;
  for (size_t i = 0; i < module->promised.count; i++) {
    const gv_atom_t* name = gv_atoms_find(outline->atoms, module->promised.items[i]->text);
    for (size_t j = 0; name && j < outline->declarations.count; j++) {
      if (exports(outline, &outline->declarations.items[j], name)) return true;
    }
  }
  return false;
}
