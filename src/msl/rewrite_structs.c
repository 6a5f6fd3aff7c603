// Rewrites the members of structs, and has those that a kernel's parameters can hold list their
// data members for the layout record.
#include "msl/rewrite.h"

typedef GV_LIST(gv_declaration_t) members_t;

static members_t read_members(gv_rewriter_t* rewriter, uint32_t brace) {
  members_t members = {0};
  for (gv_range_t rest = gv_inside(rewriter->unit, brace); !gv_is_empty(rest);) {
    gv_declaration_t member = gv_declaration_read(rewriter->context, rewriter->unit, rest);
    GV_LIST_PUSH(rewriter->context, &members, member);
    rest.begin = member.range.end;
  }
  return members;
}

static bool defines_struct(const gv_unit_t* unit, const gv_declaration_t* declaration) {
  return declaration->members != GV_NOWHERE && gv_word(unit, declaration->tag) == GV_STRUCT;
}

static bool is_anonymous(const gv_unit_t* unit, const gv_declaration_t* declaration) {
  return defines_struct(unit, declaration) && declaration->name == GV_NOWHERE;
}

static bool is_data(const gv_declaration_t* member) {
  return member->kind == GV_DECLARES_VARIABLE && !member->is_static;
}

// Returns false if one has no offset in bytes.
static bool list_members(gv_rewriter_t* rewriter, const members_t* members, gv_pieces_t* list) {
  const gv_unit_t* unit = rewriter->unit;
  const char* offset = rewriter->dialect == GV_DIALECT_NVRTC ? "__INTADDR__(&((__Self*)0)->"
                                                             : "__builtin_offsetof(__Self, ";
  for (size_t i = 0; i < members->count; i++) {
    const gv_declaration_t* member = &members->items[i];
    if (member->has_bit_field) return false;
    if (is_anonymous(unit, member)) {
      members_t inner = read_members(rewriter, member->members);
      if (!list_members(rewriter, &inner, list)) return false;
    }
    for (size_t d = 0; is_data(member) && d < member->declarators.count; d++) {
      uint32_t at = member->declarators.items[d];
      if (gv_word(unit, at - 1) == GV_AMPERSAND) return false;
      const char* name = gv_spelling(unit, at);
      const char* piece =
          gv_msl_format(rewriter->context, ", __galvan::member<%u, %s%s), decltype(__Self::%s)>",
                        gv_record_string(rewriter, name), offset, name, name);
      GV_LIST_PUSH(rewriter->context, list, piece);
    }
  }
  return true;
}

static void describe(gv_rewriter_t* rewriter, const gv_declaration_t* declaration,
                     const members_t* members) {
  const gv_unit_t* unit = rewriter->unit;
  gv_msl_context_t* context = rewriter->context;
  uint32_t name =
      declaration->kind == GV_DECLARES_ALIAS ? declaration->name : declaration->tag_name;
  uint32_t string =
      gv_record_string(rewriter, name == GV_NOWHERE ? "struct" : gv_spelling(unit, name));
  gv_pieces_t list = {0};
  // The members of a base would be missing, so such a struct stays opaque.
  bool has_base = gv_contains(unit, (gv_range_t){declaration->tag, declaration->members}, GV_COLON);
  bool is_known = !has_base && list_members(rewriter, members, &list);
  gv_replace(rewriter, gv_one(unit->partners[declaration->members]),
             gv_msl_format(context,
                           "public: template <class __Self> using __galvan_members = "
                           "__galvan::%s<%u%s>; }",
                           is_known ? "members" : "hidden_members", string,
                           is_known ? gv_join(context, &list) : ""));
}

// g++ takes no `template <>` inside a class. An overload does the same unless it is called with
// template arguments.
static void rewrite_specialization(gv_rewriter_t* rewriter, const gv_declaration_t* member) {
  const gv_unit_t* unit = rewriter->unit;
  if (rewriter->dialect == GV_DIALECT_CLANG || member->kind != GV_DECLARES_FUNCTION ||
      member->header == GV_NOWHERE || gv_is_template(unit, member) ||
      (*gv_facts(rewriter, member->name) & GV_FACT_GIVEN_ARGUMENTS)) {
    return;
  }
  gv_replace(rewriter, (gv_range_t){member->range.begin, member->specifiers}, "");
  if (gv_closes_template(unit, member->parameters - 1)) {
    gv_replace(rewriter, (gv_range_t){unit->partners[member->parameters - 1], member->parameters},
               "");
  }
}

// A constructor of `constant` objects cannot be `const`.
static void rewrite_constructor(gv_rewriter_t* rewriter, const gv_declaration_t* member) {
  const gv_unit_t* unit = rewriter->unit;
  if (!gv_is_constructor(unit, member)) return;
  uint32_t qualifier = gv_next(unit, member->parameters);
  if (gv_word(unit, qualifier) == GV_CONSTANT) gv_replace(rewriter, gv_one(qualifier), "");
}

void gv_rewrite_struct(gv_rewriter_t* rewriter, const gv_declaration_t* declaration,
                       bool describes_layout) {
  if (!defines_struct(rewriter->unit, declaration)) return;
  members_t members = read_members(rewriter, declaration->members);
  bool anonymous = is_anonymous(rewriter->unit, declaration);
  for (size_t i = 0; i < members.count; i++) {
    const gv_declaration_t* member = &members.items[i];
    for (size_t d = 0; is_data(member) && d < member->declarators.count; d++) {
      *gv_facts(rewriter, member->declarators.items[d]) |=
          GV_FACT_MEMBER | (member->has_bit_field ? GV_FACT_BIT_FIELD : 0);
    }
    if (member->kind == GV_DECLARES_VARIABLE && member->is_static) {
      gv_rewrite_static_member(rewriter, member);
    }
    rewrite_specialization(rewriter, member);
    rewrite_constructor(rewriter, member);
    gv_rewrite_struct(rewriter, member, describes_layout && !anonymous);
  }
  gv_merge_overloads(rewriter, members.items, members.count);
  if (describes_layout && !anonymous) describe(rewriter, declaration, &members);
}

void gv_note_local_struct(gv_rewriter_t* rewriter, uint32_t tag) {
  const gv_unit_t* unit = rewriter->unit;
  gv_declaration_t local = {.tag = tag, .members = tag + 1 + (gv_word(unit, tag + 1) == GV_NAME)};
  if (gv_word(unit, local.members) == GV_OPEN_BRACE) gv_rewrite_struct(rewriter, &local, false);
}
