#include "base/memory.h"
#include "base/strings.h"
#include "msl/scan/outline.h"

// No valid type has more words than this; the bound keeps searches around a token constant-time.
enum { MAX_TYPE_WORDS = 32 };

uint32_t gv_find(const gv_outline_t* outline, gv_range_t range, gv_word_t word) {
  for (uint32_t at = range.begin; at < range.end; at = gv_next(outline, at)) {
    if (gv_word(outline, at) == word) return at;
  }
  return range.end;
}

bool gv_contains(const gv_outline_t* outline, gv_range_t range, gv_word_t word) {
  return gv_find(outline, range, word) < range.end;
}

bool gv_take_item(const gv_outline_t* outline, gv_range_t* list, gv_range_t* out_item) {
  if (gv_is_empty(*list)) return false;
  *out_item = (gv_range_t){list->begin, gv_find(outline, *list, GV_COMMA)};
  list->begin = out_item->end + 1;
  return true;
}

uint32_t gv_count_items(const gv_outline_t* outline, gv_range_t list) {
  uint32_t count = 0;
  for (gv_range_t item; gv_take_item(outline, &list, &item);) count++;
  return count;
}

uint32_t gv_skip_attribute(const gv_outline_t* outline, uint32_t at) {
  if (gv_opens_attribute(outline, at)) return gv_next(outline, at);
  gv_word_t word = gv_word(outline, at);
  bool has_arguments = gv_word(outline, at + 1) == GV_OPEN_PAREN;
  return (word == GV_ATTRIBUTE || word == GV_COHERENT) && has_arguments ? gv_next(outline, at + 1)
                                                                        : at;
}

uint32_t gv_name_end(const gv_outline_t* outline, uint32_t first) {
  uint32_t at = first + (gv_word(outline, first) == GV_SCOPE);
  for (int step = 0; step < MAX_TYPE_WORDS && gv_word(outline, at) == GV_NAME; step++) {
    at = gv_opens_template(outline, at + 1) ? gv_next(outline, at + 1) : at + 1;
    if (gv_word(outline, at) != GV_SCOPE) break;
    at += gv_word(outline, at + 1) == GV_TEMPLATE ? 2 : 1;
  }
  return at;
}

uint32_t gv_name_begin(const gv_outline_t* outline, uint32_t last) {
  uint32_t at = last;
  for (int step = 0; step < MAX_TYPE_WORDS; step++) {
    uint32_t scope = at - (gv_word(outline, at - 1) == GV_TEMPLATE ? 2 : 1);
    if (gv_word(outline, scope) != GV_SCOPE) break;
    uint32_t outer =
        (gv_closes_template(outline, scope - 1) ? outline->partners[scope - 1] : scope) - 1;
    if (gv_word(outline, outer) != GV_NAME) return scope;
    at = outer;
  }
  return at;
}

uint32_t gv_type_name(const gv_outline_t* outline, gv_range_t declaration) {
  for (uint32_t at = declaration.begin; at < declaration.end;) {
    gv_word_t word = gv_word(outline, at);
    uint32_t after = gv_skip_attribute(outline, at);
    if (after != at) {
      at = after;
    } else if (word == GV_NAME) {
      after = gv_opens_template(outline, at + 1) ? gv_next(outline, at + 1) : at + 1;
      if (after >= declaration.end || gv_word(outline, after) != GV_SCOPE) return at;
      at = after;
    } else if (gv_is_specifier(word) || word == GV_SCOPE || word == GV_STRUCT || word == GV_ENUM ||
               word == GV_TEMPLATE) {
      at++;
    } else {
      return gv_is_fundamental(word) || word == GV_DECLTYPE ? at : GV_NOWHERE;
    }
  }
  return GV_NOWHERE;
}

uint32_t gv_declared_name(const gv_outline_t* outline, gv_range_t declaration) {
  uint32_t type = gv_type_name(outline, declaration);
  if (type == GV_NOWHERE) return GV_NOWHERE;
  for (uint32_t at = type + 1; at < declaration.end;) {
    gv_word_t word = gv_word(outline, at);
    if (word == GV_NAME) return at;
    if (word == GV_ASSIGN) break;
    bool is_nested = word == GV_OPEN_PAREN && gv_is_indirection(gv_word(outline, at + 1));
    at = is_nested ? at + 1 : gv_next(outline, at);
  }
  return GV_NOWHERE;
}

static bool is_wordy(const gv_token_t* token) { return token->kind != GV_TOKEN_PUNCTUATOR; }

// Spaces types as `const device T* const`, however they were written.
static bool is_spaced(const gv_outline_t* outline, uint32_t before, uint32_t at) {
  gv_word_t left = gv_word(outline, before);
  gv_word_t right = gv_word(outline, at);
  if (left == GV_COMMA) return true;
  if (is_wordy(gv_token(outline, at))) {
    return is_wordy(gv_token(outline, before)) || gv_is_indirection(left) ||
           gv_closes_template(outline, before);
  }
  return left >= GV_LESS && left <= GV_OTHER_ASSIGN && right >= GV_LESS &&
         !outline->partners[before] && left != GV_STAR;
}

const char* gv_spell(gv_msl_context_t* context, const gv_outline_t* outline, gv_range_t range) {
  size_t size = 1;
  for (uint32_t at = range.begin; at < range.end; at++)
    size += outline->tokens[at].atom->length + 1;
  char* text = gv_msl_allocate(context, size, 1);
  char* end = text;
  uint32_t before = GV_NOWHERE;
  for (uint32_t at = range.begin; at < range.end;) {
    if (gv_skip_attribute(outline, at) != at) {
      at = gv_skip_attribute(outline, at);
      continue;
    }
    const gv_atom_t* atom = outline->tokens[at].atom;
    if (before != GV_NOWHERE && is_spaced(outline, before, at)) *end++ = ' ';
    memcpy(end, atom->text, atom->length);
    end += atom->length;
    before = at++;
  }
  return text;
}

static const struct {
  const char* name;
  galvan_scalar_t scalar;
} scalar_aliases[] = {
    {"int8_t", GALVAN_SCALAR_INT8},     {"uint8_t", GALVAN_SCALAR_UINT8},
    {"int16_t", GALVAN_SCALAR_INT16},   {"uint16_t", GALVAN_SCALAR_UINT16},
    {"int32_t", GALVAN_SCALAR_INT32},   {"uint32_t", GALVAN_SCALAR_UINT32},
    {"int64_t", GALVAN_SCALAR_INT64},   {"uint64_t", GALVAN_SCALAR_UINT64},
    {"ptrdiff_t", GALVAN_SCALAR_INT64}, {"size_t", GALVAN_SCALAR_UINT64},
    {"signed", GALVAN_SCALAR_INT32},    {"unsigned", GALVAN_SCALAR_UINT32},
};

// 1 if `name` is `stem`, the length if it is a vector of that, and otherwise 0.
static uint32_t count_in_name(const char* name, const char* stem) {
  if (name[0] != stem[0] || !gv_starts_with(name, stem)) return 0;
  const char* rest = name + strlen(stem);
  if (!rest[0]) return 1;
  return rest[0] >= '2' && rest[0] <= '4' && !rest[1] ? (uint32_t)(rest[0] - '0') : 0;
}

bool gv_parse_type_name(const char* name, galvan_scalar_t* out_scalar, uint32_t* out_count) {
  *out_count = 0;
  for (galvan_scalar_t scalar = GALVAN_SCALAR_BOOL; !*out_count && galvan_scalar_name(scalar);
       scalar++) {
    *out_scalar = scalar;
    *out_count = count_in_name(name, galvan_scalar_name(scalar));
  }
  for (size_t i = 0; !*out_count && i < GV_COUNT(scalar_aliases); i++) {
    *out_scalar = scalar_aliases[i].scalar;
    *out_count = count_in_name(name, scalar_aliases[i].name);
  }
  return *out_count != 0;
}

bool gv_names_integer(const gv_outline_t* outline, uint32_t at) {
  galvan_scalar_t scalar;
  uint32_t count;
  return gv_parse_type_name(gv_spelling(outline, at), &scalar, &count) && count == 1 &&
         scalar < GALVAN_SCALAR_FLOAT16;
}
