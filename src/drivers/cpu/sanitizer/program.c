#include "drivers/cpu/sanitizer/program.h"

#include <string.h>

#include "base/memory.h"
#include "base/strings.h"

static const char* text_at(const gv_program_t* program, gv_position_t position) {
  const char* text = program->translation.text.data;
  for (uint32_t line = 1; line < position.line && *text; line++) {
    text += strcspn(text, "\n");
    if (*text) text++;
  }
  size_t length = strcspn(text, "\n");
  return text + GV_MIN(length, position.column ? position.column - 1 : 0);
}

void gv_program_trace(const gv_program_t* program, uint64_t address, gv_origin_t* out_origin) {
  *out_origin = (gv_origin_t){0};
  gv_lines_find(program->binary, program->binary_size, address, &out_origin->frames);
  for (size_t i = 0; i < out_origin->frames.count; i++) {
    gv_position_t position = out_origin->frames.positions[i];
    const gv_token_t* token =
        gv_translation_origin(&program->translation, position.line, position.column);
    if (!token || !token->file || token->file->is_builtin) continue;
    out_origin->token = token;
    out_origin->is_inlined = i > 0;
    out_origin->text = text_at(program, position);
    return;
  }
}

// Subscripts --------------------------------------------------------------------------------------

static bool is_in_name(char c) {
  return c == '_' || (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

static const char* skip_blanks(const char* at) { return at + strspn(at, " \t\n"); }

static const char* skip_name(const char* at) {
  while (is_in_name(*at)) at++;
  return at;
}

// Both take and give the end of the text that is still to be read.
static const char* back_over_blanks(const char* start, const char* end) {
  while (end > start && strchr(" \t\n", end[-1])) end--;
  return end;
}

static const char* back_over_brackets(const char* start, const char* end) {
  for (int depth = 0; end > start;) {
    end--;
    depth += (*end == ']') - (*end == '[');
    if (depth == 0) break;
  }
  return end;
}

// The start of a chain like `a.b[i]->c[j]`, from the end of any of its links.
static const char* chain_start(const char* start, const char* end) {
  for (;;) {
    end = back_over_blanks(start, end);
    if (end > start && end[-1] == ']') {
      end = back_over_brackets(start, end);
      continue;
    }
    while (end > start && is_in_name(end[-1])) end--;
    const char* before = back_over_blanks(start, end);
    if (before > start && before[-1] == '.') {
      end = before - 1;
    } else if (before > start + 1 && before[-1] == '>' && before[-2] == '-') {
      end = before - 2;
    } else {
      return end;
    }
  }
}

static const char* skip_brackets(const char* at) {
  for (int depth = 0; *at;) {
    depth += (*at == '[') - (*at == ']');
    at++;
    if (depth == 0) break;
  }
  return at;
}

static const char* chain_end(const char* at) {
  for (at = skip_name(at);;) {
    at = skip_blanks(at);
    if (*at == '[') {
      at = skip_brackets(at);
    } else if (*at == '.' || gv_starts_with(at, "->")) {
      at = skip_name(skip_blanks(at + (*at == '.' ? 1 : 2)));
    } else {
      return at;
    }
  }
}

static bool begins_assignment(const char* at) {
  // The last is how the translator spells a swizzle that is assigned to.
  static const char* const operators[] = {
      "+=",
      "-=",
      "*=",
      "/=",
      "%=",
      "&=",
      "|=",
      "^=",
      "<<=",
      ">>=",
      "++",
      "--",
      "__swizzle_reference",
  };
  for (size_t i = 0; i < GV_COUNT(operators); i++) {
    if (gv_starts_with(at, operators[i])) return true;
  }
  return at[0] == '=' && at[1] != '=';
}

gv_subscript_t gv_program_subscript(const gv_program_t* program, const char* at) {
  const char* text = program->translation.text.data;
  const char* name = chain_start(text, *at == ']' ? at + 1 : skip_name(at));
  const char* before = back_over_blanks(text, name);
  const char* after = chain_end(name);
  bool is_stepped = before > text + 1 && before[-1] == before[-2] && strchr("+-", before[-1]);
  // In `*p[i] = x`, the element is only read.
  bool is_followed = before > text && before[-1] == '*';
  return (gv_subscript_t){name, (size_t)(skip_name(name) - name),
                          is_stepped || (!is_followed && begins_assignment(after))};
}
