// One 8x8 product fills half of an `mma.m16n8k8`, and a quarter of an `mma.m16n8k16`. Within
// straight-line code this pass first stacks two products that share B, and then chains a product
// to the one that alone accumulates onto it. The earlier of the two always moves down to the later,
// which is safe when nothing between them uses its result or changes its operands.
//
// stdlib/cuda/matrix.h marks each product's line "galvan.product.TYPE D0, D1, A, B, C0, C1;", where
// B is not yet transposed.
#include <string.h>

#include "base/memory.h"
#include "base/strings.h"
#include "drivers/cuda/ptx/program.h"

enum { MAX_DISTANCE = 4096 };  // In lines, which bounds the time.

static const char mark[] = "galvan.product.";

// The operands in the order of the instruction. A lower half that is unused is NULL.
typedef struct product_t {
  const char* type;
  bool is_stacked;
  bool is_chained;
  gv_ptx_operand_t* d[4];
  gv_ptx_operand_t* a[4];
  gv_ptx_operand_t* b[2];
  gv_ptx_operand_t* c[4];
} product_t;

static product_t* read_product(gv_ptx_program_t* program, const gv_ptx_line_t* line) {
  if (!line->opcode || !gv_starts_with(line->opcode, mark) || line->operand_count != 6) return NULL;
  product_t* product = gv_arena_allocate(&program->arena, sizeof *product);
  program->failed |= !product;
  if (!product) return NULL;
  gv_ptx_operand_t* const* operands = line->operands;
  *product = (product_t){.type = line->opcode + sizeof mark - 1,
                         .d = {operands[0], operands[1]},
                         .a = {operands[2]},
                         .b = {operands[3]},
                         .c = {operands[4], operands[5]}};
  return product;
}

// Joining -----------------------------------------------------------------------------------------

static bool holds(gv_ptx_operand_t* const* operands, size_t count, const gv_ptx_operand_t* wanted) {
  for (size_t i = 0; wanted && i < count; i++) {
    if (operands[i] == wanted) return true;
  }
  return false;
}

static bool multiplies(const product_t* product, const gv_ptx_operand_t* operand) {
  return holds(product->a, 4, operand) || holds(product->b, 2, operand);
}

static bool reads(const product_t* product, const gv_ptx_operand_t* operand) {
  return multiplies(product, operand) || holds(product->c, 4, operand);
}

static bool can_swap(const product_t* moving, const product_t* other) {
  for (size_t i = 0; i < 4; i++) {
    if (reads(other, moving->d[i]) || holds(other->d, 4, moving->d[i]) ||
        reads(moving, other->d[i])) {
      return false;
    }
  }
  return true;
}

static bool can_pass(const product_t* moving, const gv_ptx_line_t* line) {
  for (const gv_ptx_mention_t* it = line->mentions; it; it = it->next) {
    if (holds(moving->d, 4, it->operand) || (it->may_write && reads(moving, it->operand)))
      return false;
  }
  return !line->ends_block;
}

static bool try_stacking(const product_t* first, product_t* second) {
  if (first->is_stacked || second->is_stacked || first->b[0] != second->b[0] ||
      !can_swap(first, second)) {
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

static bool try_chaining(const product_t* first, product_t* second) {
  if (first->is_chained || second->is_chained) return false;
  for (size_t i = 0; i < 4; i++) {
    const gv_ptx_operand_t* sum = first->d[i];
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

// Later passes must find the product's registers where it now runs.
static void move_line(gv_ptx_line_t* from, gv_ptx_line_t* to) {
  while (from->mentions) {
    gv_ptx_mention_t* mention = from->mentions;
    from->mentions = mention->next;
    mention->next = to->mentions;
    to->mentions = mention;
    if (mention->operand->writer == from) mention->operand->writer = to;
  }
  from->text = "";
  from->opcode = NULL;
}

// `products` has an entry for each line.
static void join(gv_ptx_program_t* program, product_t** products,
                 bool (*try_joining)(const product_t*, product_t*)) {
  for (size_t i = 0; i < program->line_count; i++) {
    const product_t* first = products[i];
    for (size_t j = i + 1; first && j < GV_MIN(program->line_count, i + MAX_DISTANCE); j++) {
      product_t* second = products[j];
      if (second && strcmp(second->type, first->type) == 0 && try_joining(first, second)) {
        products[i] = NULL;
        move_line(&program->lines[i], &program->lines[j]);
        break;
      }
      if (second ? !can_swap(first, second) : !can_pass(first, &program->lines[j])) break;
    }
  }
}

// Writing -----------------------------------------------------------------------------------------

static void write_list(gv_text_t* text, gv_ptx_operand_t* const* operands, size_t count,
                       const char* const* absent) {
  for (size_t i = 0; i < count; i++) {
    gv_text_format(text, "%s%s", i == 0 ? " {" : ", ", operands[i] ? operands[i]->name : absent[i]);
  }
  gv_text_char(text, '}');
}

static void write_product(gv_text_t* text, const product_t* product, const gv_ptx_line_t* line) {
  static const char* const unused[] = {"", "", "unused0", "unused1"};
  static const char* const zero_words[] = {"0", "0", "0", "0"};
  static const char* const zero_floats[] = {"", "", "0f00000000", "0f00000000"};
  size_t depth = product->is_chained ? 2 : 1;
  gv_text_string(text, "\t{ .reg .f32 unused<2>; .reg .b32 b<2>;");
  for (size_t i = 0; i < depth; i++) {
    if (gv_ptx_has_turned(product->b[i], line)) {
      gv_text_format(text, " mov.b32 b%zu, %s_turned;", i, product->b[i]->name);
    } else {
      gv_text_format(text, " movmatrix.sync.aligned.m8n8.trans.b16 b%zu, %s;", i,
                     product->b[i]->name);
    }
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

// The instruction takes its operands in neighbouring registers, which is where one load puts them.
static void load_operands_together(gv_ptx_program_t* program, const product_t* product) {
  size_t depth = product->is_chained ? 2 : 1;
  if (product->is_stacked && product->is_chained)
    gv_ptx_load_together(program, product->a, 4, false);
  for (size_t i = 0; product->is_stacked && i < depth; i++) {
    gv_ptx_load_together(program, product->a + 2 * i, 2, false);
  }
  if (product->is_chained) gv_ptx_load_together(program, product->b, 2, true);
}

void gv_ptx_join_products(gv_ptx_program_t* program) {
  product_t** products =
      gv_arena_allocate_array(&program->arena, program->line_count + 1, sizeof *products);
  program->failed |= !products;
  if (!products) return;
  for (size_t i = 0; i < program->line_count; i++) {
    products[i] = read_product(program, &program->lines[i]);
  }
  join(program, products, try_stacking);
  if (program->capability >= 80) join(program, products, try_chaining);
  for (size_t i = 0; i < program->line_count; i++) {
    const product_t* product = products[i];
    if (!product || !(product->is_stacked || product->is_chained ||
                      gv_ptx_has_turned(product->b[0], &program->lines[i])))
      continue;
    gv_text_t text = {0};
    write_product(&text, product, &program->lines[i]);
    load_operands_together(program, product);
    gv_ptx_replace(program, &program->lines[i], &text);
  }
}
