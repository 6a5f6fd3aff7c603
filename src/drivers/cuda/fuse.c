// One 8x8 product fills half of an `mma.m16n8k8`, and a quarter of an `mma.m16n8k16`. Within
// straight-line code this pass first stacks two products that share B, and then chains a product
// to the one that alone accumulates onto it. The earlier of the two always moves down to the later,
// which is safe when nothing between them uses its result or changes its operands.
//
// stdlib/cuda/matrix.h ends each product's line with "// galvan.product TYPE D0 D1 A B C0 C1",
// where B is not yet transposed.
//
// Matrix code needs all 32 lanes, so from there to the next branch the votes of
// stdlib/cuda/active.h have a known result, and the pass drops them. It also drops the wait
// before a matrix load if nothing was stored since the last one, so that loads can be batched.
#include "drivers/cuda/fuse.h"

#include <string.h>

#include "base/arena.h"
#include "base/map.h"
#include "base/memory.h"
#include "base/strings.h"
#include "base/text.h"

enum { MAX_DISTANCE = 4096 };  // In lines, which bounds the time.

static const char tag[] = "// galvan.product ";
static const char gathering_tag[] = "// galvan.gathers";
static const char vote_tag[] = "// galvan.together";
static const char* const control_flow[] = {"bra", "brx", "call", "ret", "exit", "trap"};

typedef struct operand_t {
  const char* name;
  int length;
  size_t mentions;  // In the whole function.
} operand_t;

// The operands in the order of the instruction. A lower half that is unused is NULL.
typedef struct product_t {
  const char* type;
  bool is_stacked;
  bool is_chained;
  operand_t* d[4];
  operand_t* a[4];
  operand_t* b[2];
  operand_t* c[4];
} product_t;

typedef struct mention_t {
  struct mention_t* next;
  const operand_t* operand;
  bool may_write;
} mention_t;

typedef struct line_t {
  const char* text;  // NULL once its product has moved.
  bool ends_block;
  mention_t* mentions;  // Unless it has a product.
  product_t* product;
} line_t;

typedef struct pass_t {
  gv_arena_t arena;
  gv_map_t operands;  // Of the function being read.
  line_t* lines;
  size_t line_count;
} pass_t;

// Reading -----------------------------------------------------------------------------------------

static operand_t* mention_operand(pass_t* pass, const char* name, size_t length) {
  operand_t* operand = gv_map_get(&pass->operands, name, length);
  if (!operand) {
    operand = gv_arena_allocate(&pass->arena, sizeof *operand);
    if (!operand || !gv_map_put(&pass->operands, name, length, operand)) return NULL;
    *operand = (operand_t){name, (int)length, 0};
  }
  operand->mentions++;
  return operand;
}

static bool read_product(pass_t* pass, line_t* line, const char* fields) {
  product_t* product = gv_arena_allocate(&pass->arena, sizeof *product);
  if (!product) return false;
  product->type = gv_starts_with(fields, "bf16") ? "bf16" : "f16";
  operand_t** operands[] = {&product->d[0], &product->d[1], &product->a[0],
                            &product->b[0], &product->c[0], &product->c[1]};
  for (size_t i = 0; i < GV_COUNT(operands); i++) {
    fields += strcspn(fields, " ");
    fields += strspn(fields, " ");
    *operands[i] = mention_operand(pass, fields, strcspn(fields, " "));
    if (!*operands[i]) return false;
  }
  line->product = product;
  return true;
}

static size_t word_length(const char* text) {
  return strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$");
}

static bool is_control_flow(const char* word, size_t length) {
  for (size_t i = 0; i < GV_COUNT(control_flow); i++) {
    if (strlen(control_flow[i]) == length && memcmp(control_flow[i], word, length) == 0)
      return true;
  }
  return word[length] == ':' && word[length + 1] != ':';
}

// An instruction writes only its first operand, which can be a list in braces.
static bool read_instructions(pass_t* pass, line_t* line) {
  bool is_first = true, in_list = false;
  for (const char* at = line->text; *at && !gv_starts_with(at, "//");) {
    size_t length = word_length(at + (*at == '%')) + (*at == '%');
    if (*at == '%') {
      mention_t* mention = gv_arena_allocate(&pass->arena, sizeof *mention);
      if (!mention) return false;
      *mention = (mention_t){line->mentions, mention_operand(pass, at, length), is_first};
      if (!mention->operand) return false;
      line->mentions = mention;
    } else if (length > 0) {
      line->ends_block |= is_control_flow(at, length);
    } else if (*at == '{' || *at == '}' || *at == ';') {
      in_list = *at == '{';
      is_first |= *at == ';';
    } else if (*at == ',' && !in_list) {
      is_first = false;
    }
    at += GV_MAX(length, 1);
  }
  return true;
}

static bool read_line(pass_t* pass, line_t* line) {
  if (line->text[0] == '.') {
    // Each function has registers of its own.
    if (strstr(line->text, ".entry ") || strstr(line->text, ".func ")) gv_map_free(&pass->operands);
    line->ends_block = true;
    return true;
  }
  const char* tagged = strstr(line->text, tag);
  return tagged ? read_product(pass, line, tagged + sizeof tag - 1) : read_instructions(pass, line);
}

static bool read_lines(pass_t* pass, const char* ptx) {
  size_t count = 1;
  for (const char* at = ptx; *at; at++) count += *at == '\n';
  char* text = gv_arena_string(&pass->arena, ptx);
  pass->lines = gv_arena_allocate_array(&pass->arena, count, sizeof *pass->lines);
  if (!text || !pass->lines) return false;
  while (*text) {
    line_t* line = &pass->lines[pass->line_count++];
    line->text = text;
    text += strcspn(text, "\n");
    if (*text) *text++ = '\0';
    if (!read_line(pass, line)) return false;
  }
  return true;
}

// Joining -----------------------------------------------------------------------------------------

static bool holds(operand_t* const* operands, size_t count, const operand_t* wanted) {
  for (size_t i = 0; wanted && i < count; i++) {
    if (operands[i] == wanted) return true;
  }
  return false;
}

static bool multiplies(const product_t* product, const operand_t* operand) {
  return holds(product->a, 4, operand) || holds(product->b, 2, operand);
}

static bool reads(const product_t* product, const operand_t* operand) {
  return multiplies(product, operand) || holds(product->c, 4, operand);
}

static bool can_pass(const product_t* moving, const line_t* line) {
  const product_t* other = line->product;
  for (size_t i = 0; other && i < 4; i++) {
    if (reads(other, moving->d[i]) || holds(other->d, 4, moving->d[i]) ||
        reads(moving, other->d[i])) {
      return false;
    }
  }
  for (const mention_t* it = line->mentions; it; it = it->next) {
    if (holds(moving->d, 4, it->operand) || (it->may_write && reads(moving, it->operand)))
      return false;
  }
  return !line->ends_block;
}

static bool try_stacking(const product_t* first, line_t* line) {
  product_t* second = line->product;
  if (first->is_stacked || second->is_stacked || first->b[0] != second->b[0] ||
      !can_pass(first, line)) {
    return false;
  }
  *second = (product_t){.type = first->type,
                        .is_stacked = true,
                        .d = {first->d[0], first->d[1], second->d[0], second->d[1]},
                        .a = {first->a[0], second->a[0]},
                        .b = {first->b[0]},
                        .c = {first->c[0], first->c[1], second->c[0], second->c[1]}};
  return true;
}

static bool try_chaining(const product_t* first, line_t* line) {
  product_t* second = line->product;
  if (first->is_chained || second->is_chained) return false;
  for (size_t i = 0; i < 4; i++) {
    const operand_t* sum = first->d[i];
    if (second->c[i] != sum || multiplies(second, sum)) return false;
    if (sum && sum != second->d[i] && sum->mentions != 2) return false;
  }
  second->is_chained = true;
  second->a[2] = first->a[0];
  second->a[3] = first->a[1];
  second->b[1] = first->b[0];
  memcpy(second->c, first->c, sizeof second->c);
  return true;
}

static void join_products(pass_t* pass, bool (*try_joining)(const product_t*, line_t*)) {
  for (size_t i = 0; i < pass->line_count; i++) {
    const product_t* first = pass->lines[i].product;
    for (size_t j = i + 1; first && j < GV_MIN(pass->line_count, i + MAX_DISTANCE); j++) {
      line_t* line = &pass->lines[j];
      if (line->product && strcmp(line->product->type, first->type) == 0 &&
          try_joining(first, line)) {
        pass->lines[i] = (line_t){0};
        break;
      }
      if (!can_pass(first, line)) break;
    }
  }
}

// Writing -----------------------------------------------------------------------------------------

static void write_list(gv_text_t* text, operand_t* const* operands, size_t count,
                       const char* const* absent) {
  for (size_t i = 0; i < count; i++) {
    gv_text_string(text, i == 0 ? " {" : ", ");
    if (operands[i]) {
      gv_text_append(text, operands[i]->name, (size_t)operands[i]->length);
    } else {
      gv_text_string(text, absent[i]);
    }
  }
  gv_text_char(text, '}');
}

static void write_product(gv_text_t* text, const product_t* product) {
  static const char* const unused[] = {"", "", "unused0", "unused1"};
  static const char* const zero_words[] = {"0", "0", "0", "0"};
  static const char* const zero_floats[] = {"", "", "0f00000000", "0f00000000"};
  size_t depth = product->is_chained ? 2 : 1;
  gv_text_string(text, "\t{ .reg .f32 unused<2>; .reg .b32 b<2>;");
  for (size_t i = 0; i < depth; i++) {
    gv_text_format(text, " movmatrix.sync.aligned.m8n8.trans.b16 b%zu, %.*s;", i,
                   product->b[i]->length, product->b[i]->name);
  }
  gv_text_format(text, " mma.sync.aligned.m16n8k%zu.row.col.f32.%s.%s.f32", 8 * depth,
                 product->type, product->type);
  write_list(text, product->d, 4, unused);
  gv_text_char(text, ',');
  write_list(text, product->a, 2 * depth, zero_words);
  gv_text_string(text, product->is_chained ? ", {b0, b1}," : ", {b0},");
  write_list(text, product->c, 4, zero_floats);
  gv_text_string(text, "; }");
}

static bool may_store(const line_t* line) {
  return strstr(line->text, "st.") || strstr(line->text, "atom.") || strstr(line->text, "red.");
}

static void write_lines(const pass_t* pass, gv_text_t* text) {
  bool is_together = false, is_ordered = false;
  for (size_t i = 0; i < pass->line_count; i++) {
    const line_t* line = &pass->lines[i];
    if (!line->text) continue;
    bool gathers = strstr(line->text, gathering_tag) != NULL;
    if (gathers && is_ordered) continue;
    is_together = line->product || gathers || (is_together && !line->ends_block);
    is_ordered = gathers || (is_ordered && !line->ends_block && !may_store(line));
    const char* vote = is_together ? strstr(line->text, vote_tag) : NULL;
    if (vote) {
      gv_text_string(text, vote + sizeof vote_tag - 1);
    } else if (line->product && (line->product->is_stacked || line->product->is_chained)) {
      write_product(text, line->product);
    } else {
      gv_text_string(text, line->text);
    }
    gv_text_char(text, '\n');
  }
}

galvan_status_t gv_cuda_fuse_products(const char* ptx, int capability, galvan_blob_t* out_ptx) {
  pass_t pass = {0};
  gv_text_t text = {0};
  bool has_memory = read_lines(&pass, ptx);
  if (has_memory) {
    join_products(&pass, try_stacking);
    if (capability >= 80) join_products(&pass, try_chaining);
    write_lines(&pass, &text);
  }
  gv_map_free(&pass.operands);
  gv_arena_free(&pass.arena);
  return has_memory ? gv_text_finish(&text, out_ptx) : gv_out_of_memory();
}
