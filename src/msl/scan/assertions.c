// Apple's compiler does not evaluate `assert`, so kernels ported from CUDA ship with assertions
// about names such as `blockDim`, which nothing declares. The compiler leaves those out, and this
// warns of each.
#include "msl/scan/reflect.h"

// `((condition) ? (void)0 : __galvan::fail_assertion(...))`, as <metal_assert> expands it.
static gv_range_t find_assertion(const gv_outline_t* outline, uint32_t at) {
  if (!gv_spelled(outline, at, "fail_assertion") || gv_word(outline, at + 1) != GV_OPEN_PAREN)
    return (gv_range_t){0, 0};
  uint32_t close = gv_next(outline, at + 1);
  if (gv_word(outline, close) != GV_CLOSE_PAREN) return (gv_range_t){0, 0};
  return (gv_range_t){outline->partners[close], close + 1};
}

// Types and functions can be the library's, and members can be declared anywhere.
static bool is_plain_variable(const gv_outline_t* outline, uint32_t at) {
  galvan_scalar_t scalar;
  uint32_t count;
  gv_word_t before = gv_word(outline, at - 1);
  gv_word_t after = gv_word(outline, at + 1);
  return gv_word(outline, at) == GV_NAME && before != GV_SCOPE && !gv_is_member_name(outline, at) &&
         after != GV_SCOPE && after != GV_OPEN_PAREN && !gv_opens_template(outline, at + 1) &&
         gv_word(outline, at - 2) != GV_SIZEOF && !gv_opens_template(outline, at - 1) &&
         !gv_closes_template(outline, at + 1) &&
         !gv_parse_type_name(gv_spelling(outline, at), &scalar, &count);
}

// Backwards, so that an assertion's end is met before its condition.
static const bool* find_names_outside(gv_msl_context_t* context, const gv_outline_t* outline) {
  bool* is_outside = gv_msl_allocate(context, outline->atom_count + 1, sizeof(bool));
  for (uint32_t at = outline->count; at--;) {
    gv_range_t assertion = find_assertion(outline, at);
    if (!gv_is_empty(assertion)) at = assertion.begin;
    is_outside[outline->tokens[at].atom->index] = true;
  }
  return is_outside;
}

void gv_warn_of_idle_assertions(gv_module_t* module) {
  const gv_outline_t* outline = &module->outline;
  const bool* is_outside = NULL;
  for (uint32_t at = outline->count; at--;) {
    gv_range_t assertion = find_assertion(outline, at);
    if (gv_is_empty(assertion)) continue;
    if (!is_outside) is_outside = find_names_outside(&module->context, outline);
    for (uint32_t name = assertion.begin; name < at; name++) {
      if (is_outside[outline->tokens[name].atom->index] || !is_plain_variable(outline, name))
        continue;
      gv_msl_warn(&module->context, gv_token(outline, name),
                  "nothing declares '%s', so this assertion is ignored",
                  gv_spelling(outline, name));
      break;
    }
    at = assertion.begin;
  }
}
