// An executable's kernel takes its buffers in argument buffers:
//
//   struct Set { device A* a [[id(0)]]; };
//   kernel void k(constant Set& set [[buffer(0)]]) { ...
//
// This rewrites it to take them one by one, and to fill in the struct itself:
//
//   kernel void k(device A* binding0 [[buffer(0)]]) { struct { device A* a; } set = {binding0}; ...
//
// So the host has nothing to encode or to make resident, and a replay can rebind the buffers.
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "spirv/lower.h"

// Scanning ----------------------------------------------------------------------------------------

// A word, or any other single character. An empty one is the end.
typedef struct token_t {
  const char* text;
  size_t length;
} token_t;

static bool is_word_character(char c) {
  return c == '_' || (c >= '0' && c <= '9') || ((c | 32) >= 'a' && (c | 32) <= 'z');
}

// Skips blanks, comments and preprocessor lines.
static token_t token_at(const char* at) {
  for (;;) {
    at += strspn(at, " \t\r\n");
    if (*at == '#' || strncmp(at, "//", 2) == 0) {
      at += strcspn(at, "\n");
    } else if (strncmp(at, "/*", 2) == 0) {
      const char* end = strstr(at + 2, "*/");
      at = end ? end + 2 : at + strlen(at);
    } else {
      break;
    }
  }
  size_t length = 0;
  while (is_word_character(at[length])) ++length;
  return (token_t){at, length ? length : *at != '\0'};
}

static const char* end_of(token_t token) { return token.text + token.length; }
static token_t after(token_t token) { return token_at(end_of(token)); }

static bool is_same(token_t a, token_t b) {
  return a.length == b.length && memcmp(a.text, b.text, a.length) == 0;
}

static bool is(token_t token, const char* text) {
  return is_same(token, (token_t){text, strlen(text)});
}

// The first token from `token` on that is one of `stops` and is not inside brackets, or the end.
static token_t skip_to(token_t token, const char* stops) {
  for (size_t depth = 0; token.length; token = after(token)) {
    if (depth == 0 && strchr(stops, *token.text)) break;
    if (strchr("([{", *token.text)) ++depth;
    if (strchr(")]}", *token.text) && depth) --depth;
  }
  return token;
}

// A parameter or a member: `type name [[attribute(index)]]`.
typedef struct declaration_t {
  token_t type;       // All of its text.
  token_t type_name;  // Its last word.
  token_t name;
  bool has_index;
  uint32_t index;
  token_t end;  // The separator that follows.
} declaration_t;

static declaration_t read_declaration(token_t first, const char* stops, const char* attribute) {
  declaration_t result = {.type = {first.text},
                          .type_name = {first.text},
                          .name = {first.text},
                          .end = skip_to(first, stops)};
  token_t token = first;
  for (; token.text < result.end.text && !is(token, "["); token = after(token)) {
    if (!is_word_character(*token.text)) continue;
    result.type_name = result.name;
    result.name = token;
  }
  result.type.length = (size_t)(result.name.text - first.text);
  token_t word = after(after(token));
  if (word.text < result.end.text && is(word, attribute) && is(after(word), "(")) {
    unsigned long index = strtoul(after(after(word)).text, NULL, 10);
    result.index = (uint32_t)GV_MIN(index, UINT32_MAX);
    result.has_index = true;
  }
  return result;
}

// Rewriting ---------------------------------------------------------------------------------------

typedef struct rewriter_t {
  const galvan_executable_entry_t* entry;
  gv_text_t parameters;
  gv_text_t prologue;
} rewriter_t;

static void append(gv_text_t* text, token_t token) {
  gv_text_append(text, token.text, token.length);
}

static void begin_parameter(rewriter_t* rewriter, token_t start) {
  if (rewriter->parameters.size) gv_text_string(&rewriter->parameters, ", ");
  append(&rewriter->parameters, start);
}

// The first member of the struct, or the end.
static token_t find_members(const char* source, token_t name) {
  token_t token = token_at(source);
  while (token.length &&
         !(is(token, "struct") && is_same(after(token), name) && is(after(after(token)), "{"))) {
    token = after(token);
  }
  return after(after(after(token)));
}

static galvan_status_t add_binding(rewriter_t* rewriter, uint32_t set, const declaration_t* member,
                                   gv_text_t* values) {
  const galvan_executable_entry_t* entry = rewriter->entry;
  if (!member->has_index || !memchr(member->type.text, '*', member->type.length)) {
    return galvan_status_create(GALVAN_UNSUPPORTED,
                                "kernel '%s': '%.*s' in set %u is not a pointer with an [[id]]",
                                entry->name, (int)member->name.length, member->name.text, set);
  }
  if (member->index >= entry->binding_counts[set]) {
    return galvan_status_create(
        GALVAN_INVALID_ARGUMENT,
        "kernel '%s' uses binding %u of set %u, but the table gives that set %u", entry->name,
        member->index, set, entry->binding_counts[set]);
  }
  uint32_t index = member->index;
  for (uint32_t i = 0; i < set; ++i) index += entry->binding_counts[i];
  begin_parameter(rewriter, member->type);
  gv_write_binding_name(&rewriter->parameters, set, member->index);
  gv_text_format(&rewriter->parameters, " [[buffer(%u)]]", index);
  append(&rewriter->prologue, member->type);
  append(&rewriter->prologue, member->name);
  gv_text_string(&rewriter->prologue, "; ");
  gv_write_binding_name(values, set, member->index);
  gv_text_string(values, ", ");
  return NULL;
}

static galvan_status_t unpack_set(rewriter_t* rewriter, const declaration_t* parameter) {
  token_t token = find_members(rewriter->entry->source, parameter->type_name);
  galvan_status_t status = NULL;
  if (!token.length) {
    status = galvan_status_create(GALVAN_INVALID_ARGUMENT,
                                  "kernel '%s': buffer %u is not an argument buffer",
                                  rewriter->entry->name, parameter->index);
  }
  gv_text_t values = {0};
  gv_text_string(&rewriter->prologue, " struct { ");
  while (!status && token.length && !is(token, "}")) {
    declaration_t member = read_declaration(token, ";", "id");
    status = add_binding(rewriter, parameter->index, &member, &values);
    token = after(member.end);
  }
  gv_text_string(&rewriter->prologue, "} ");
  append(&rewriter->prologue, parameter->name);
  gv_text_format(&rewriter->prologue, " = {%s};", gv_text_get(&values));
  rewriter->prologue.failed |= values.failed;
  gv_text_free(&values);
  return status;
}

static void move_push_constants(rewriter_t* rewriter, const declaration_t* parameter) {
  begin_parameter(rewriter, parameter->type);
  gv_text_format(&rewriter->parameters, "push_constants [[buffer(%d)]]",
                 GALVAN_PUSH_CONSTANT_INDEX);
  if (is(parameter->name, "push_constants")) return;
  gv_text_char(&rewriter->prologue, ' ');
  append(&rewriter->prologue, parameter->type);
  append(&rewriter->prologue, parameter->name);
  gv_text_string(&rewriter->prologue, " = push_constants;");
}

static galvan_status_t rewrite_parameters(rewriter_t* rewriter, token_t token) {
  const galvan_executable_entry_t* entry = rewriter->entry;
  while (token.length && !is(token, ")")) {
    declaration_t parameter = read_declaration(token, ",)", "buffer");
    if (!parameter.has_index) {
      begin_parameter(rewriter, (token_t){token.text, (size_t)(parameter.end.text - token.text)});
    } else if (parameter.index < entry->set_count) {
      GALVAN_TRY(unpack_set(rewriter, &parameter));
    } else if (parameter.index == entry->push_constant_slot) {
      move_push_constants(rewriter, &parameter);
    } else {
      return galvan_status_create(GALVAN_INVALID_ARGUMENT,
                                  "kernel '%s' uses buffer %u, which the table gives to neither a "
                                  "set nor the push constants",
                                  entry->name, parameter.index);
    }
    token = is(parameter.end, ",") ? after(parameter.end) : parameter.end;
  }
  return NULL;
}

static size_t count_lines(const char* from, const char* to) {
  size_t count = 0;
  for (; from < to; ++from) count += *from == '\n';
  return count;
}

static galvan_status_t rewrite_kernel(const galvan_executable_entry_t* entry, token_t open,
                                      token_t body, gv_text_t* out) {
  rewriter_t rewriter = {entry};
  galvan_status_t status = rewrite_parameters(&rewriter, after(open));
  gv_text_format(out, "(%s) {%s\n#line %zu\n", gv_text_get(&rewriter.parameters),
                 gv_text_get(&rewriter.prologue), count_lines(entry->source, body.text) + 1);
  out->failed |= rewriter.parameters.failed || rewriter.prologue.failed;
  gv_text_free(&rewriter.parameters);
  gv_text_free(&rewriter.prologue);
  return status;
}

static galvan_status_t rewrite_source(const galvan_executable_entry_t* entry, gv_text_t* out) {
  const char* copied = entry->source;
  bool is_found = false;
  for (token_t token = token_at(copied); token.length; token = after(token)) {
    if (!is(token, "kernel") || !is(after(token), "void")) continue;
    token_t name = after(after(token)), open = after(name);
    token_t body = after(skip_to(after(open), ")"));
    if (!is(open, "(") || !is(body, "{")) break;
    bool is_wanted = !is_found && is(name, entry->name);
    gv_text_append(out, copied, (size_t)((is_wanted ? open.text : token.text) - copied));
    token = is_wanted ? body : skip_to(after(body), "}");
    copied = end_of(token);
    if (is_wanted)
      GALVAN_TRY(rewrite_kernel(entry, open, body, out));
    else
      gv_text_format(out, "\n#line %zu\n", count_lines(entry->source, copied) + 1);
    is_found |= is_wanted;
  }
  gv_text_string(out, copied);
  if (is_found) return NULL;
  return galvan_status_create(GALVAN_NOT_FOUND, "the source defines no 'kernel void %s'",
                              entry->name);
}

static galvan_status_t check_entry(const galvan_executable_entry_t* entry) {
  if (!entry->source || !entry->name || (entry->set_count && !entry->binding_counts)) {
    return galvan_status_create(GALVAN_INVALID_ARGUMENT,
                                "an entry lacks its source, its name or its binding counts");
  }
  if (!entry->group_size.x || !entry->group_size.y || !entry->group_size.z) {
    return galvan_status_create(
        GALVAN_INVALID_ARGUMENT,
        "kernel '%s': the table's threadgroup is empty; unused dimensions are 1", entry->name);
  }
  uint64_t total = 0;
  for (size_t i = 0; i < entry->set_count; ++i) total += entry->binding_counts[i];
  if (total <= GALVAN_PUSH_CONSTANT_INDEX) return NULL;
  return galvan_status_create(GALVAN_OUT_OF_RANGE,
                              "kernel '%s': %ju bindings exceed the limit of %d", entry->name,
                              (uintmax_t)total, GALVAN_PUSH_CONSTANT_INDEX);
}

galvan_status_t gv_executable_lower(const galvan_executable_entry_t* entry,
                                    galvan_blob_t* out_text) {
  GALVAN_TRY(check_entry(entry));
  gv_text_t out = {0};
  galvan_size_t size = entry->group_size;
  gv_notes_write_group_size(&out, (gv_noted_axis_t[]){{size.x}, {size.y}, {size.z}});
  gv_text_string(&out, "#line 1\n");
  galvan_status_t status = rewrite_source(entry, &out);
  if (!status) return gv_text_finish(&out, out_text);
  gv_text_free(&out);
  return status;
}
