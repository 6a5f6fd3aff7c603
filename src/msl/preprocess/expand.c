// Macro replacement. A macro's result is pushed as a frame and read again. While its frame is on
// the stack the macro is off, and a use of it met then is marked so that it is never replaced.
#include "msl/preprocess/preprocessor.h"

static void push_frame(gv_pp_t* pp, gv_pp_tokens_t* tokens, gv_macro_t* macro, uint8_t space) {
  if (tokens->count == 0 && !space) {
    gv_pp_tokens_give_back(pp, tokens);
    return;
  }
  gv_pp_frame_t frame = {tokens->items, tokens->items + tokens->count, macro, tokens, space};
  GV_LIST_PUSH(pp->context, &pp->frames, frame);
  if (macro) macro->is_expanding = true;
}

static void unread(gv_pp_t* pp, const gv_token_t* token) {
  gv_pp_tokens_t* tokens = gv_pp_tokens_take(pp);
  gv_pp_tokens_add(pp, tokens, token, token->kind != GV_TOKEN_END);
  push_frame(pp, tokens, NULL, 0);
}

static gv_token_t next_unexpanded(gv_pp_t* pp) {
  uint8_t space = 0;
  for (; pp->frames.count > 0; pp->frames.count--) {
    gv_pp_frame_t* frame = &pp->frames.items[pp->frames.count - 1];
    if (frame->at != frame->end) {
      gv_token_t token = *frame->at++;
      token.flags |= space | (frame->macro ? GV_TOKEN_REPLACED : 0);
      if (token.atom->macro && token.atom->macro->is_expanding) token.flags |= GV_TOKEN_NO_EXPAND;
      return token;
    }
    if (frame->is_barrier) {
      gv_token_t end = pp->latest;
      end.atom = gv_msl_intern(pp->context, "", 0);
      end.kind = GV_TOKEN_END;
      return end;
    }
    if (frame->macro) frame->macro->is_expanding = false;
    gv_pp_tokens_give_back(pp, frame->owned);
    space |= frame->space;
  }
  if (!space) return gv_pp_next_from_file(pp);  // The usual case, without a copy.
  gv_token_t token = gv_pp_next_from_file(pp);
  token.flags |= space;
  return token;
}

uint32_t gv_pp_line(const gv_pp_t* pp, const gv_token_t* token) {
  return token->flags & GV_TOKEN_REPLACED ? pp->use_line : token->line;
}

static void end_argument(gv_pp_t* pp, const gv_pp_call_t* call) {
  GV_LIST_PUSH(pp->context, &pp->argument_ends, call->arguments->count);
  GV_LIST_PUSH(pp->context, &pp->expanded_arguments, NULL);
}

static size_t argument_count(const gv_pp_t* pp, const gv_pp_call_t* call) {
  return pp->argument_ends.count - call->first_argument;
}

static void check_argument_count(gv_pp_t* pp, gv_pp_call_t* call) {
  const gv_macro_t* macro = call->macro;
  size_t count = argument_count(pp, call);
  if (macro->is_variadic && count + 1 == macro->parameter_count) {
    call->lacks_rest = true;
    end_argument(pp, call);
    return;
  }
  bool is_empty_call = count == 1 && call->arguments->count == 0;
  if (count == macro->parameter_count || (macro->parameter_count == 0 && is_empty_call)) return;
  gv_msl_fail(pp->context, GALVAN_COMPILE_ERROR, &call->name,
              "the macro '%s' takes %s%zu arguments, but %zu were given", call->name.atom->text,
              macro->is_variadic ? "at least " : "", macro->parameter_count - macro->is_variadic,
              count);
}

// Reads from after the `(` to its `)`, which it returns.
static gv_token_t read_arguments(gv_pp_t* pp, gv_pp_call_t* call) {
  call->arguments = gv_pp_tokens_take(pp);
  gv_token_t token;
  for (size_t depth = 0;;) {
    token = next_unexpanded(pp);
    if (token.kind == GV_TOKEN_END) {
      gv_msl_fail(pp->context, GALVAN_COMPILE_ERROR, &call->name,
                  "the call of the macro '%s' has no ')'", call->name.atom->text);
    }
    if (gv_token_is(&token, ")") && depth-- == 0) break;
    depth += gv_token_is(&token, "(");
    bool is_rest =
        call->macro->is_variadic && argument_count(pp, call) + 1 == call->macro->parameter_count;
    if (depth == 0 && !is_rest && gv_token_is(&token, ",")) {
      gv_pp_spend(pp, 1);
      end_argument(pp, call);
    } else {
      gv_pp_tokens_add(pp, call->arguments, &token, 1);
    }
  }
  end_argument(pp, call);
  check_argument_count(pp, call);
  return token;
}

static void finish_call(gv_pp_t* pp, const gv_pp_call_t* call) {
  for (size_t i = call->first_argument; i < pp->argument_ends.count; i++) {
    gv_pp_tokens_give_back(pp, pp->expanded_arguments.items[i]);
  }
  pp->argument_ends.count = pp->expanded_arguments.count = call->first_argument;
  gv_pp_tokens_give_back(pp, call->arguments);
}

static void enter_call(gv_pp_t* pp, const gv_token_t* name) {
  if (++pp->nesting <= GV_MSL_MAX_BRACKET_DEPTH) return;
  gv_msl_fail(pp->context, GALVAN_OUT_OF_RANGE, name,
              "macro calls nest deeper than the limit of %d", GV_MSL_MAX_BRACKET_DEPTH);
}

// Returns false if `name` is a function-like macro that is not called here.
static bool replace(gv_pp_t* pp, const gv_token_t* name) {
  gv_pp_call_t call = {*name, name->atom->macro, NULL, pp->argument_ends.count};
  if (call.macro->is_function) {
    size_t boundaries = pp->boundaries;
    gv_token_t next = next_unexpanded(pp);
    if (!gv_token_is(&next, "(") || pp->boundaries != boundaries) {
      unread(pp, &next);
      return false;
    }
  }
  enter_call(pp, name);
  gv_pp_spend(pp, 2);
  gv_token_t last = call.macro->is_function ? read_arguments(pp, &call) : *name;
  if (call.macro->compute) {
    const gv_pp_tokens_t operand = call.arguments ? *call.arguments : (gv_pp_tokens_t){0};
    gv_token_t value = call.macro->compute(pp, name, operand.items, operand.count);
    unread(pp, &value);
  } else {
    uint8_t space;
    gv_pp_tokens_t* result = gv_pp_substitute(pp, &call, &space);
    push_frame(pp, result, call.macro, space);
  }
  pp->use_line = gv_pp_line(pp, &last);
  finish_call(pp, &call);
  pp->nesting--;
  return true;
}

// The operand of `defined` must not be replaced, so the operator is evaluated as it is read.
static gv_token_t read_defined(gv_pp_t* pp, const gv_token_t* at) {
  gv_token_t name = next_unexpanded(pp);
  bool is_enclosed = gv_token_is(&name, "(");
  if (is_enclosed) name = next_unexpanded(pp);
  gv_token_t close = is_enclosed ? next_unexpanded(pp) : name;
  if (name.kind != GV_TOKEN_IDENTIFIER || (is_enclosed && !gv_token_is(&close, ")"))) {
    gv_msl_fail(pp->context, GALVAN_COMPILE_ERROR, at, "'defined' needs one macro's name");
  }
  gv_token_t value = *at;
  value.kind = GV_TOKEN_NUMBER;
  value.atom = gv_msl_intern(pp->context, name.atom->macro ? "1" : "0", 1);
  return value;
}

gv_token_t gv_pp_next(gv_pp_t* pp) {
  // A macro that expands to nothing leaves its space to the next token.
  for (uint8_t space = 0;;) {
    gv_token_t token = next_unexpanded(pp);
    token.flags |= space;
    if (token.kind != GV_TOKEN_IDENTIFIER) return token;
    if (pp->is_in_condition && gv_token_is(&token, "defined")) return read_defined(pp, &token);
    if (!token.atom->macro || (token.flags & GV_TOKEN_NO_EXPAND)) return token;
    if (!replace(pp, &token)) return token;
    space = token.flags & (GV_TOKEN_SPACE_BEFORE | GV_TOKEN_LINE_START);
  }
}

gv_pp_tokens_t* gv_pp_expand(gv_pp_t* pp, const gv_token_t* tokens, size_t count) {
  gv_pp_tokens_t* result = gv_pp_tokens_take(pp);
  if (count == 0) return result;
  uint32_t use_line = pp->use_line;
  gv_pp_frame_t frame = {.at = tokens, .end = tokens + count, .is_barrier = true};
  GV_LIST_PUSH(pp->context, &pp->frames, frame);
  for (gv_token_t token; (token = gv_pp_next(pp)).kind != GV_TOKEN_END;) {
    gv_pp_tokens_add(pp, result, &token, 1);
  }
  pp->frames.count--;
  pp->use_line = use_line;
  return result;
}
