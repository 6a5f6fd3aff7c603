// prove-alignment: replaces each access's alignment, which is only a hint, with one that is
// certain.
//
//   load <4 x float>, ptr (x + 4 * skip), align 16   ->   align 4, or align 16 if skip % 4 == 0
//
// A misaligned access would take down the CUDA context. Real kernels add strides from their
// arguments to byte pointers, so little can be proved from the code alone. But the host sees the
// buffers' addresses and the bytes of `constant` references. The pass lists what it assumes of
// those, and for a dispatch that breaks an assumption the driver builds a variant that makes none.
//
// An access that stays less aligned than its hint is flagged, for widen-accesses to test at run
// time. An atomic cannot be split, so its address is rounded down.
#include "base/memory.h"
#include "cuda/machine.h"
#include "cuda/zeros.h"
#include "llvm/bridge.h"

enum { WIDEST_ZEROS = 4, MOST_ASSUMED_ZEROS = 8 };  // The host reads one byte of a number.

typedef struct prover_t {
  gv_ir_t* ir;
  gv_cuda_build_t* build;
  LLVMValueRef entry;
  const galvan_kernel_info_t* info;
  gv_zeros_t proved;  // With the assumptions made so far,
  gv_zeros_t best;    // and with all that could be made.
  gv_map_t demands;
} prover_t;

// Assumptions -------------------------------------------------------------------------------------

// A pointer to one `constant` struct is nearly always given as bytes too. If it is not, all
// assumptions are lost, which is worth the risk where tiles are copied.
static uint64_t visible_size(const prover_t* prover, uint32_t index) {
  const galvan_parameter_t* parameter =
      index < prover->info->parameter_count ? prover->info->parameters[index] : NULL;
  if (parameter && parameter->space == GALVAN_SPACE_CONSTANT && !parameter->is_reference &&
      parameter->type && parameter->type->kind == GALVAN_TYPE_STRUCT) {
    return prover->build->has_matrices ? parameter->type->size : 0;
  }
  return gv_cuda_natural_capacity(prover->entry, index);
}

// Whether the host can see `value`, and where.
static bool locate(const prover_t* prover, LLVMValueRef value, gv_cuda_assumption_t* out_place) {
  int64_t offset = GV_CUDA_ITS_ADDRESS;
  bool is_number = LLVMIsALoadInst(value) && gv_ir_is(LLVMTypeOf(value), LLVMIntegerTypeKind);
  if (is_number) value = gv_llvm_strip_offsets(gv_ir_address(value), prover->ir->module, &offset);
  if (!LLVMIsAArgument(value) || LLVMGetParamParent(value) != prover->entry) return false;
  uint32_t index = 0;
  while (LLVMGetParam(prover->entry, index) != value) index++;
  *out_place = (gv_cuda_assumption_t){index, (uint32_t)offset};
  return !is_number || (offset >= 0 && (uint64_t)offset < visible_size(prover, index));
}

static gv_cuda_assumption_t* find_assumption(const prover_t* prover, gv_cuda_assumption_t place) {
  gv_cuda_assumption_t* it = prover->build->assumptions;
  for (uint32_t i = 0; i < prover->build->description.assumption_count; i++, it++) {
    if (it->argument == place.argument && it->offset == place.offset) return it;
  }
  return NULL;
}

static unsigned grant_assumed(void* context, LLVMValueRef value) {
  gv_cuda_assumption_t place;
  const gv_cuda_assumption_t* made =
      locate(context, value, &place) ? find_assumption(context, place) : NULL;
  return made ? (unsigned)__builtin_ctz(made->alignment) : 0;
}

static unsigned grant_all(void* context, LLVMValueRef value) {
  gv_cuda_assumption_t place;
  if (!locate(context, value, &place)) return 0;
  return place.offset == GV_CUDA_ITS_ADDRESS ? WIDEST_ZEROS : MOST_ASSUMED_ZEROS;
}

static void assume(prover_t* prover, gv_cuda_assumption_t place, unsigned zeros) {
  gv_cuda_build_t* build = prover->build;
  gv_cuda_assumption_t* made = find_assumption(prover, place);
  if (!made) *(made = &build->assumptions[build->description.assumption_count++]) = place;
  made->alignment = GV_MAX(made->alignment, 1U << zeros);
}

static void demand(prover_t* prover, LLVMValueRef value, int zeros);

// Of a product's two factors, a stride is the likelier to be round, and that is the wider one.
static int promise_of(const prover_t* prover, LLVMValueRef factor) {
  unsigned gain = gv_zeros_of(&prover->best, factor) - gv_zeros_of(&prover->proved, factor);
  return gain == 0 ? 0 : LLVMIsALoadInst(factor) ? 2 : 1;
}

static void demand_of_either(prover_t* prover, gv_formula_t formula, int zeros) {
  LLVMValueRef first = formula.terms[0].value, second = formula.terms[1].value;
  bool swaps = promise_of(prover, second) > promise_of(prover, first);
  if (formula.joining == GV_MOST) {
    swaps = gv_zeros_of(&prover->best, second) > gv_zeros_of(&prover->best, first);
  }
  LLVMValueRef chosen = swaps ? second : first, other = swaps ? first : second;
  bool adds = formula.joining == GV_SUM;
  demand(prover, chosen, zeros - (adds ? (int)gv_zeros_of(&prover->proved, other) : 0));
  if (adds) demand(prover, other, zeros - (int)gv_zeros_of(&prover->best, chosen));
}

// Makes the assumptions that give `value` this many zeros, or as many as it can have.
static void demand(prover_t* prover, LLVMValueRef value, int zeros) {
  zeros = GV_MIN(zeros, (int)gv_zeros_of(&prover->best, value));
  if (zeros <= (int)gv_zeros_of(&prover->proved, value)) return;
  int* earlier = gv_table_get(&prover->demands, value);
  if (!earlier) gv_table_put(&prover->demands, value, earlier = gv_ir_allocate(1, sizeof zeros));
  if (zeros <= *earlier) return;
  *earlier = zeros;

  gv_cuda_assumption_t place;
  gv_formula_t formula = gv_zeros_formula(prover->ir, value);
  if (locate(prover, value, &place)) {
    assume(prover, place, (unsigned)zeros);
  } else if (formula.joining != GV_LEAST) {
    demand_of_either(prover, formula, zeros);
  } else {
    for (size_t i = 0; i < formula.count; i++) {
      demand(prover, formula.terms[i].value, zeros - formula.terms[i].shift);
    }
  }
}

// Accesses ----------------------------------------------------------------------------------------

static unsigned hinted_zeros(LLVMValueRef access) {
  return GV_MIN((unsigned)__builtin_ctz(LLVMGetAlignment(access)), WIDEST_ZEROS);
}

// LLVM raises a hint where it knows better, but no access needs more than its own size.
static unsigned needed_zeros(const gv_ir_t* ir, LLVMValueRef access) {
  unsigned zeros = hinted_zeros(access);
  while (zeros && 1U << (zeros - 1) >= gv_ir_size(ir, gv_ir_accessed_type(access))) zeros--;
  return zeros;
}

static void align_variable(const gv_ir_t* ir, LLVMValueRef access) {
  LLVMValueRef variable = gv_llvm_object(gv_ir_address(access));
  if (!LLVMIsAAllocaInst(variable) && !LLVMIsAGlobalVariable(variable)) return;
  LLVMSetAlignment(variable, GV_MAX(LLVMGetAlignment(variable), 1U << needed_zeros(ir, access)));
}

static void round_down(gv_ir_t* ir, LLVMValueRef access, uint64_t size) {
  LLVMValueRef address = gv_ir_address(access);
  gv_ir_before(ir, access);
  LLVMValueRef rounded = gv_ir_intrinsic(ir, "llvm.ptrmask", LLVMTypeOf(address),
                                         GV_VALUES(address, gv_ir_i64(ir, -(int64_t)size)));
  LLVMSetOperand(access, LLVMIsAStoreInst(access) ? 1 : 0, rounded);
}

static void settle(const prover_t* prover, LLVMValueRef access) {
  unsigned zeros = GV_MIN(gv_zeros_of(&prover->proved, gv_ir_address(access)), WIDEST_ZEROS);
  if (LLVMIsAtomic(access)) {
    uint64_t size = gv_ir_size(prover->ir, gv_ir_accessed_type(access));
    if (1U << zeros < size) round_down(prover->ir, access, size);
    LLVMSetAlignment(access, (unsigned)size);
    return;
  }
  if (zeros < needed_zeros(prover->ir, access)) gv_ir_set_flag(access, GV_CUDA_LIKELY_ALIGNED);
  LLVMSetAlignment(access, 1U << zeros);
}

// Neighbours that can become one wide access are worth an assumption too. `places` has a constant
// for each access's offset, under the base of its address.
static unsigned zeros_of_run(const prover_t* prover, const gv_map_t* places, LLVMValueRef access) {
  gv_ir_t* ir = prover->ir;
  int64_t start;
  LLVMValueRef base = gv_llvm_strip_offsets(gv_ir_address(access), ir->module, &start);
  const gv_map_t* offsets = gv_table_get(places, base);
  int64_t size = (int64_t)gv_ir_size(ir, gv_ir_accessed_type(access)), length = size;
  while (size && length < 1 << WIDEST_ZEROS &&
         gv_table_get(offsets, gv_ir_i64(ir, start + length))) {
    length += size;
  }
  unsigned zeros = length ? 63 - (unsigned)__builtin_clzll((uint64_t)length) : 0;
  zeros = GV_MIN(GV_MIN(zeros, WIDEST_ZEROS), gv_zeros_of(&prover->best, gv_ir_address(access)));
  bool gains = 1 << zeros > size || (1 << zeros == size && prover->build->has_matrices);
  return gv_ir_space(base) == GV_IR_DEVICE && !LLVMIsAtomic(access) && gains ? zeros : 0;
}

static gv_map_t find_places(gv_ir_t* ir, gv_values_t accesses) {
  gv_map_t places = {0};
  GV_EACH (access, accesses) {
    int64_t offset;
    LLVMValueRef base = gv_llvm_strip_offsets(gv_ir_address(access), ir->module, &offset);
    gv_map_t* offsets = gv_table_get(&places, base);
    if (!offsets) gv_table_put(&places, base, offsets = gv_ir_allocate(1, sizeof *offsets));
    gv_table_mark(offsets, gv_ir_i64(ir, offset));
  }
  return places;
}

static void make_assumptions(prover_t* prover, gv_values_t accesses) {
  size_t most = accesses.count + LLVMCountParams(prover->entry);
  prover->build->assumptions = gv_ir_allocate(most + 1, sizeof(gv_cuda_assumption_t));
  gv_zeros_find(&prover->best);
  gv_map_t places = find_places(prover->ir, accesses);
  GV_EACH (access, accesses) {
    unsigned zeros =
        GV_MAX(needed_zeros(prover->ir, access), zeros_of_run(prover, &places, access));
    demand(prover, gv_ir_address(access), (int)zeros);
  }
  gv_zeros_find(&prover->proved);
}

void gv_cuda_prove_alignment(gv_ir_kernel_t* kernel) {
  gv_ir_t* ir = gv_ir_open(kernel->module);
  prover_t prover = {ir, gv_cuda_build(kernel), LLVMGetNamedFunction(ir->module, GV_IR_ENTRY_NAME),
                     &kernel->info};
  prover.proved = (gv_zeros_t){ir, grant_assumed, &prover};
  prover.best = (gv_zeros_t){ir, grant_all, &prover};
  gv_values_t accesses = {0};
  GV_EACH (access, gv_ir_all_instructions(ir->module)) {
    if (!gv_ir_address(access)) continue;
    gv_values_add(&accesses, access);
    align_variable(ir, access);
  }
  gv_zeros_find(&prover.proved);
  if (!(prover.build->variant & (GV_CUDA_VARIANT_CAREFUL | GV_CUDA_VARIANT_FLAT))) {
    make_assumptions(&prover, accesses);
  }
  GV_EACH (access, accesses) settle(&prover, access);
}
