// The forms are predicated instructions, because a branch would keep the assembler from starting
// several loads before it waits for the first.
#include "cuda/chunks.h"

#include "base/memory.h"
#include "base/text.h"
#include "cuda/machine.h"

// Inline PTX whose first operands are words, followed by an address and whether it is aligned.
typedef struct form_t {
  gv_text_t text;
  bool is_store;
  unsigned word_count;
  const char* space;
} form_t;

static form_t begin_form(LLVMValueRef address, bool is_store, unsigned word_count) {
  form_t form = {
      {0}, is_store, word_count, gv_ir_space(address) == GV_IR_DEVICE ? "global" : "shared"};
  gv_text_format(&form.text, "{ .reg .pred aligned; setp.ne.u32 aligned, $%u, 0;", word_count + 1);
  return form;
}

static void add_access(form_t* form, const char* guard, unsigned start, unsigned size) {
  static const char* const vectors[] = {[1] = "", [2] = ".v2", [4] = ".v4"};
  gv_text_t* text = &form->text;
  gv_text_format(text, " %s%s.%s%s.b32 ", guard, form->is_store ? "st" : "ld", form->space,
                 vectors[size / GV_WORD_SIZE]);
  if (form->is_store) gv_text_format(text, "[$%u+%u], ", form->word_count, start);
  for (unsigned byte = start; byte < start + size; byte += GV_WORD_SIZE) {
    gv_text_format(text, "%s$%u", byte == start ? "{" : ", ", byte / GV_WORD_SIZE);
  }
  gv_text_char(text, '}');
  if (!form->is_store) gv_text_format(text, ", [$%u+%u]", form->word_count, start);
  gv_text_char(text, ';');
}

static void run_form(gv_ir_t* ir, form_t* form, LLVMValueRef address, LLVMValueRef is_aligned,
                     LLVMValueRef* words) {
  gv_text_t constraints = {0};
  gv_values_t operands = {0};
  for (unsigned i = 0; i < form->word_count; i++) {
    gv_text_string(&constraints, form->is_store ? "r," : "=&r,");
    if (form->is_store) gv_values_add(&operands, words[i]);
  }
  gv_text_string(&constraints, "l,r,~{memory}");
  gv_text_string(&form->text, " }");
  gv_values_add(&operands, address);
  gv_values_add(&operands, LLVMBuildZExt(ir->b, is_aligned, ir->i32, ""));
  LLVMValueRef result =
      gv_cuda_ptx(ir, gv_text_get(&form->text), gv_text_get(&constraints),
                  form->is_store ? GV_CUDA_WRITES : GV_CUDA_READS,
                  form->is_store ? ir->none : gv_cuda_tuple(ir->i32, form->word_count), operands);
  for (unsigned i = 0; !form->is_store && i < form->word_count; i++) {
    words[i] = gv_cuda_member(ir, result, i);
  }
}

static LLVMValueRef low_bits(gv_ir_t* ir, LLVMValueRef address, unsigned alignment) {
  return gv_ir_apply(ir, LLVMAnd, LLVMBuildPtrToInt(ir->b, address, ir->i32, ""), alignment - 1);
}

LLVMValueRef gv_chunk_is_aligned(gv_ir_t* ir, LLVMValueRef address, unsigned alignment) {
  return gv_ir_compare(ir, LLVMIntEQ, low_bits(ir, address, alignment), 0);
}

static void access_wide_or_narrow(gv_ir_t* ir, gv_chunk_t* chunk, bool is_store) {
  form_t form = begin_form(chunk->address, is_store, chunk->size / GV_WORD_SIZE);
  add_access(&form, "@aligned ", 0, chunk->size);
  for (unsigned start = 0; start < chunk->size; start += chunk->alignment) {
    add_access(&form, "@!aligned ", start, chunk->alignment);
  }
  run_form(ir, &form, chunk->address, gv_chunk_is_aligned(ir, chunk->address, chunk->size),
           chunk->words);
}

// Every unit that is read holds a wanted byte, so none can be outside the buffer's pages.
static void load_and_shift(gv_ir_t* ir, gv_chunk_t* chunk) {
  unsigned unit = GV_MIN(chunk->size, 2 * GV_WORD_SIZE), count = chunk->size / GV_WORD_SIZE;
  form_t form = begin_form(chunk->address, false, count + unit / GV_WORD_SIZE);
  for (unsigned i = count; i < form.word_count; i++)
    gv_text_format(&form.text, " mov.b32 $%u, 0;", i);
  for (unsigned start = 0; start <= chunk->size; start += unit) {
    add_access(&form, start == chunk->size ? "@!aligned " : "", start, unit);
  }
  LLVMValueRef words[GV_MOST_WORDS + 2], low = low_bits(ir, chunk->address, unit);
  LLVMValueRef start = gv_ir_intrinsic(ir, "llvm.ptrmask", LLVMTypeOf(chunk->address),
                                       GV_VALUES(chunk->address, gv_ir_i64(ir, -(int64_t)unit)));
  run_form(ir, &form, start, gv_ir_compare(ir, LLVMIntEQ, low, 0), words);
  LLVMValueRef is_upper = gv_ir_compare(ir, LLVMIntUGE, low, GV_WORD_SIZE);
  for (unsigned i = 0; unit > GV_WORD_SIZE && i <= count; i++) {
    words[i] = LLVMBuildSelect(ir->b, is_upper, words[i + 1], words[i], "");
  }
  LLVMValueRef shift = gv_ir_apply(ir, LLVMShl, low, 3);
  for (unsigned i = 0; i < count; i++) {
    chunk->words[i] =
        gv_ir_intrinsic(ir, "llvm.fshr", ir->i32, GV_VALUES(words[i + 1], words[i], shift));
  }
}

void gv_chunk_load(gv_ir_t* ir, gv_chunk_t* chunk) {
  if (chunk->alignment < GV_WORD_SIZE) {
    load_and_shift(ir, chunk);
  } else {
    access_wide_or_narrow(ir, chunk, false);
  }
}

void gv_chunk_store(gv_ir_t* ir, const gv_chunk_t* chunk) {
  gv_chunk_t copy = *chunk;
  access_wide_or_narrow(ir, &copy, true);
}

LLVMValueRef gv_chunk_get(gv_ir_t* ir, const gv_chunk_t* chunk, unsigned offset, LLVMTypeRef type) {
  unsigned size = (unsigned)gv_ir_size(ir, type), first = offset / GV_WORD_SIZE;
  LLVMValueRef bits = chunk->words[first];
  if (size < GV_WORD_SIZE) {
    bits = gv_ir_apply(ir, LLVMLShr, bits, 8L * (offset % GV_WORD_SIZE));
    bits = LLVMBuildTrunc(ir->b, bits, LLVMIntTypeInContext(ir->context, 8 * size), "");
  } else if (size > GV_WORD_SIZE) {
    bits = LLVMGetPoison(LLVMVectorType(ir->i32, size / GV_WORD_SIZE));
    for (unsigned i = 0; i < size / GV_WORD_SIZE; i++) {
      bits = LLVMBuildInsertElement(ir->b, bits, chunk->words[first + i], gv_ir_i32(ir, i), "");
    }
  }
  return LLVMBuildBitCast(ir->b, bits, type, "");
}

void gv_chunk_put(gv_ir_t* ir, gv_chunk_t* chunk, unsigned offset, LLVMValueRef value) {
  unsigned count = (unsigned)gv_ir_size(ir, LLVMTypeOf(value)) / GV_WORD_SIZE;
  LLVMValueRef words = LLVMBuildBitCast(ir->b, value, LLVMVectorType(ir->i32, count), "");
  for (unsigned i = 0; i < count; i++) {
    chunk->words[offset / GV_WORD_SIZE + i] =
        LLVMBuildExtractElement(ir->b, words, gv_ir_i32(ir, i), "");
  }
}
