// Everything that the preprocessor makes goes through here, which bounds its time and memory: a few
// lines of macros or includes can otherwise ask for any amount of both.
#include "base/memory.h"
#include "msl/preprocess/preprocessor.h"

// A step is about one token read or copied. ggml's 13,000 lines take under a million.
#define MAX_STEPS ((size_t)48 << 20)
#define MAX_MEMORY ((size_t)640 << 20)

void gv_pp_refuse_size(gv_pp_t* pp) {
  gv_msl_fail(pp->context, GALVAN_OUT_OF_RANGE, &pp->latest,
              "macros or includes expand past the limit of %zu MiB or %zu tokens",
              GV_MSL_MAX_SOURCE_BYTES >> 20, GV_MSL_MAX_TOKENS);
}

void gv_pp_spend(gv_pp_t* pp, size_t steps) {
  pp->steps += steps;
  if (pp->steps > MAX_STEPS || pp->context->arena.total_size > MAX_MEMORY) gv_pp_refuse_size(pp);
}

gv_pp_tokens_t* gv_pp_tokens_take(gv_pp_t* pp) {
  gv_pp_tokens_t* tokens = pp->free_lists;
  if (!tokens) return gv_msl_allocate(pp->context, 1, sizeof *tokens);
  pp->free_lists = tokens->next_free;
  tokens->count = 0;
  return tokens;
}

void gv_pp_tokens_give_back(gv_pp_t* pp, gv_pp_tokens_t* tokens) {
  if (!tokens) return;
  tokens->next_free = pp->free_lists;
  pp->free_lists = tokens;
}

void gv_pp_tokens_add(gv_pp_t* pp, gv_pp_tokens_t* tokens, const gv_token_t* items, size_t count) {
  if (count == 0) return;
  gv_pp_spend(pp, count);
  if (tokens->count + count > GV_MSL_MAX_TOKENS) gv_pp_refuse_size(pp);
  while (tokens->count + count > tokens->capacity) {
    tokens->items = gv_msl_grow(pp->context, tokens->items, &tokens->capacity, sizeof *items);
  }
  memcpy(tokens->items + tokens->count, items, count * sizeof *items);
  tokens->count += count;
}

gv_token_t gv_pp_token_from_scratch(gv_pp_t* pp, const gv_token_t* at, gv_token_kind_t kind) {
  const gv_text_t* text = &pp->context->scratch;
  if (text->failed) gv_msl_throw(pp->context, gv_out_of_memory());
  gv_pp_spend(pp, 4 + text->size / 2);
  gv_token_t token = *at;
  token.atom = gv_msl_intern(pp->context, gv_text_get(text), text->size);
  token.kind = (uint8_t)kind;
  token.flags &= (uint8_t)~GV_TOKEN_NO_EXPAND;
  return token;
}

void gv_pp_spell(gv_pp_t* pp, const gv_token_t* tokens, size_t count) {
  gv_text_t* text = &pp->context->scratch;
  text->size = 0;
  for (size_t i = 0; i < count; i++) {
    gv_pp_spend(pp, 1 + tokens[i].atom->length / 2);
    if (i > 0 && (tokens[i].flags & GV_TOKEN_SPACE_BEFORE)) gv_text_char(text, ' ');
    gv_text_append(text, tokens[i].atom->text, tokens[i].atom->length);
  }
  if (text->failed) gv_msl_throw(pp->context, gv_out_of_memory());
}
