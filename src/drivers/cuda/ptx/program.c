#include "drivers/cuda/ptx/program.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/strings.h"

static const char* const control_flow[] = {"bra", "brx", "call", "ret", "exit", "trap"};

// Marks whose operands follow them, separated by commas.
static const char* const marks[] = {"// galvan.product.", "// galvan.tile"};

typedef struct reader_t {
  gv_ptx_program_t* program;
  gv_map_t registers;  // Of the function being read.
  gv_map_t variables;
} reader_t;

static size_t word_length(const char* text) {
  size_t sign = *text == '%';
  return sign +
         strspn(text + sign, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$");
}

static const char* skip_blanks(const char* text) { return text + strspn(text, " \t"); }

static char* copy_word(reader_t* reader, const char* word, size_t length) {
  char* copy = gv_arena_allocate(&reader->program->arena, length + 1);
  if (copy) memcpy(copy, word, length);
  reader->program->failed |= !copy;
  return copy;
}

// Finds the operand in `names` or adds it. With NULL `names` it is always new.
static gv_ptx_operand_t* get_operand(reader_t* reader, gv_map_t* names, const char* name,
                                     size_t length) {
  gv_ptx_operand_t* operand = names ? gv_map_get(names, name, length) : NULL;
  if (operand) return operand;
  operand = gv_arena_allocate(&reader->program->arena, sizeof *operand);
  if (operand) operand->name = copy_word(reader, name, length);
  if (operand && operand->name && (!names || gv_map_put(names, name, length, operand))) {
    return operand;
  }
  reader->program->failed = true;
  return NULL;
}

static bool is_control_flow(const char* word, size_t length) {
  for (size_t i = 0; i < GV_COUNT(control_flow); i++) {
    if (strlen(control_flow[i]) == length && memcmp(control_flow[i], word, length) == 0)
      return true;
  }
  return word[length] == ':' && word[length + 1] != ':';
}

static void add_mention(reader_t* reader, gv_ptx_line_t* line, const char* name, bool may_write) {
  gv_ptx_operand_t* operand = get_operand(reader, &reader->registers, name, word_length(name));
  gv_ptx_mention_t* mention = gv_arena_allocate(&reader->program->arena, sizeof *mention);
  reader->program->failed |= !mention;
  if (!operand || !mention) return;
  operand->mentions++;
  operand->writes += may_write;
  if (may_write) operand->writer = line;
  *mention = (gv_ptx_mention_t){line->mentions, operand, may_write};
  line->mentions = mention;
}

// An instruction writes only its first operand, which can be a list in braces but no address.
static void read_mentions(reader_t* reader, gv_ptx_line_t* line) {
  bool is_first = true, in_list = false;
  for (const char* at = line->text; *at && !gv_starts_with(at, "//");) {
    size_t length = word_length(at);
    if (*at == '%') {
      add_mention(reader, line, at, is_first);
    } else if (length > 0) {
      line->ends_block |= is_control_flow(at, length);
    } else if (*at == '{' || *at == '}' || *at == ';') {
      in_list = *at == '{';
      is_first |= *at == ';';
    } else if (*at == '[' || (*at == ',' && !in_list)) {
      is_first = false;
    }
    at += GV_MAX(length, 1);
  }
}

static gv_ptx_operand_t* read_operand(reader_t* reader, const char* word, size_t length) {
  if (*word == '%') return get_operand(reader, &reader->registers, word, length);
  char* end;
  uint64_t integer = strtoull(word, &end, 0);
  if (end != word + length) return gv_map_get(&reader->variables, word, length);
  gv_ptx_operand_t* operand = get_operand(reader, NULL, word, length);
  if (operand) {
    operand->is_integer = true;
    operand->integer = integer;
    operand->zeros = integer ? (unsigned)__builtin_ctzll(integer) : 64;
  }
  return operand;
}

// Adds the operand at `*at` to the line, and moves past it.
static bool take_operand(reader_t* reader, gv_ptx_line_t* line, const char** at) {
  const char* word = *at;
  size_t length = word_length(word + (*word == '-')) + (*word == '-');
  if (*word == '%' && word[length] == '.') length += 1 + word_length(word + length + 1);
  *at = word + length;
  if (length == 0 || line->operand_count == GV_PTX_MAX_OPERANDS) return false;
  gv_ptx_operand_t* operand = read_operand(reader, word, length);
  line->operands[line->operand_count++] = operand;
  return operand != NULL;
}

static bool take_address(reader_t* reader, gv_ptx_line_t* line, const char** at) {
  const char* no_offset = "0";
  ++*at;
  if (!take_operand(reader, line, at)) return false;
  bool has_offset = **at == '+';
  *at += has_offset;
  return take_operand(reader, line, has_offset ? at : &no_offset) && *(*at)++ == ']';
}

static void read_instruction(reader_t* reader, gv_ptx_line_t* line, const char* opcode) {
  size_t opcode_length = strcspn(opcode, " \t;");
  const char* at = opcode + opcode_length;
  if (*opcode < 'a' || *opcode > 'z' || (*at != ' ' && *at != '\t')) return;
  do {
    at += 1 + strspn(at + 1, " \t{");
    if (!(*at == '[' ? take_address : take_operand)(reader, line, &at)) return;
    at += strspn(at, " \t}");
  } while (*at == ',');
  if (*at != ';' || *skip_blanks(at + 1)) return;
  line->opcode = copy_word(reader, opcode, opcode_length);
  if (line->opcode) line->operation = gv_ptx_find_operation(line);
}

// As in ".shared .align 16 .b8 name[64];". Of two with one name, the lesser alignment counts.
static void read_variable(reader_t* reader, const char* declaration) {
  static const char start[] = ".shared .align ", type[] = " .b8 ";
  const char* found = strstr(declaration, start);
  if (!found) return;
  char* end;
  uint64_t alignment = strtoull(found + sizeof start - 1, &end, 10);
  if (alignment == 0 || !gv_starts_with(end, type)) return;
  const char* name = end + sizeof type - 1;
  gv_ptx_operand_t* variable = get_operand(reader, &reader->variables, name, word_length(name));
  if (!variable) return;
  unsigned zeros = (unsigned)__builtin_ctzll(alignment);
  variable->zeros = variable->mentions++ ? GV_MIN(variable->zeros, zeros) : zeros;
}

static void read_line(reader_t* reader, gv_ptx_line_t* line) {
  const char* instruction = skip_blanks(line->text);
  if (*instruction == '.') read_variable(reader, instruction);
  if (line->text[0] == '.') {
    // Each function has registers of its own.
    if (strstr(line->text, ".entry ") || strstr(line->text, ".func "))
      gv_map_free(&reader->registers);
    line->ends_block = true;
    return;
  }
  read_mentions(reader, line);
  for (size_t i = 0; i < GV_COUNT(marks); i++) {
    const char* mark = strstr(line->text, marks[i]);
    if (mark) instruction = mark + strlen("// ");
  }
  read_instruction(reader, line, instruction);
}

void gv_ptx_read(gv_ptx_program_t* program, const char* ptx) {
  size_t count = 1;
  for (const char* at = ptx; *at; at++) count += *at == '\n';
  char* text = gv_arena_string(&program->arena, ptx);
  program->lines = gv_arena_allocate_array(&program->arena, count, sizeof *program->lines);
  program->failed = !text || !program->lines;
  reader_t reader = {.program = program};
  size_t block = 0;
  while (!program->failed && *text) {
    gv_ptx_line_t* line = &program->lines[program->line_count++];
    line->text = text;
    text += strcspn(text, "\n");
    if (*text) *text++ = '\0';
    read_line(&reader, line);
    line->effects = gv_ptx_find_effects(line);
    block += line->ends_block;
    line->block = block;
  }
  gv_map_free(&reader.registers);
  gv_map_free(&reader.variables);
}

void gv_ptx_free(gv_ptx_program_t* program) {
  for (size_t i = 0; i < program->line_count; i++) gv_text_free(&program->lines[i].added);
  gv_arena_free(&program->arena);
}

void gv_ptx_append(gv_ptx_program_t* program, gv_ptx_line_t* line, gv_text_t* text) {
  gv_text_string(&line->added, gv_text_get(text));
  program->is_changed = true;
  program->failed |= text->failed || line->added.failed;
  gv_text_free(text);
}

void gv_ptx_replace(gv_ptx_program_t* program, gv_ptx_line_t* line, gv_text_t* text) {
  line->text = "";
  gv_ptx_append(program, line, text);
}

void gv_ptx_hide_result(gv_ptx_program_t* program, gv_ptx_line_t* line) {
  const char* result = line->operands[0]->name;
  gv_text_t text = {0};
  if (gv_ends_with(line->opcode, "16")) {
    gv_text_format(&text,
                   " { .reg .b32 word; cvt.u32.u16 word, %s; prmt.b32 word, word, 0, 0x9910; "
                   "cvt.u16.u32 %s, word; }",
                   result, result);
  } else {
    gv_text_format(&text, " prmt.b32 %s, %s, 0, 0x3210;", result, result);
  }
  gv_ptx_append(program, line, &text);
}
