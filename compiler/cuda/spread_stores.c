// spread-stores: has lanes make a run of narrow threadgroup stores in different orders.
//
//   store x, p;  store y, q   ->   store (odd ? y : x), (odd ? q : p);  store (odd ? x : y), ...
//
// Kernels written for Apple's GPUs transpose a tile with such a run, in each store of which several
// lanes meet in one bank and are served one after another. The pass looks for exchanges, each of
// which makes the lanes with one bit set swap the stores a fixed distance apart, and judges them on
// sample addresses. A lane keeps its order unless its real addresses rise, which shows that no two
// of its stores overlap.
#include "base/memory.h"
#include "cuda/banks.h"
#include "cuda/machine.h"
#include "cuda/samples.h"
#include "llvm/bridge.h"

enum { FEWEST_STORES = 4, MOST_STORES = 32, MOST_EXCHANGES = 3 };

typedef struct exchange_t {
  unsigned distance;  // A power of two: store i changes places with store i ^ distance.
  unsigned lane_bit;
} exchange_t;

typedef struct run_t {
  size_t count;
  LLVMValueRef stores[MOST_STORES];
  uint32_t addresses[MOST_STORES][GV_CUDA_LANES];
} run_t;

// Choosing ----------------------------------------------------------------------------------------

static unsigned cost_of(const run_t* run) {
  unsigned cycles = 0;
  for (size_t i = 0; i < run->count; i++)
    cycles += gv_banks_cycles(run->addresses[i], GV_CUDA_LANES, GV_BANK_SIZE);
  return cycles;
}

// Doing this twice undoes it.
static void exchange_samples(run_t* run, exchange_t exchange) {
  for (size_t i = 0; i < run->count; i++) {
    for (unsigned lane = 0; (i & exchange.distance) && lane < GV_CUDA_LANES; lane++) {
      if (!(lane & exchange.lane_bit)) continue;
      uint32_t address = run->addresses[i][lane];
      run->addresses[i][lane] = run->addresses[i - exchange.distance][lane];
      run->addresses[i - exchange.distance][lane] = address;
    }
  }
}

// An exchange must save a cycle for each store, to pay for its selects.
static bool choose_exchange(run_t* run, exchange_t* out_best) {
  unsigned before = cost_of(run), least = before;
  for (unsigned distance = 1; distance < run->count && least > run->count; distance *= 2) {
    for (unsigned lane_bit = 1; lane_bit < GV_CUDA_LANES; lane_bit *= 2) {
      exchange_t exchange = {distance, lane_bit};
      exchange_samples(run, exchange);
      unsigned cost = cost_of(run);
      exchange_samples(run, exchange);
      if (cost >= least) continue;
      least = cost;
      *out_best = exchange;
    }
  }
  return least + run->count <= before;
}

// Writing -----------------------------------------------------------------------------------------

static void swap_if(gv_ir_t* ir, LLVMValueRef condition, LLVMValueRef* a, LLVMValueRef* b) {
  LLVMValueRef first = LLVMBuildSelect(ir->b, condition, *b, *a, "");
  *b = LLVMBuildSelect(ir->b, condition, *a, *b, "");
  *a = first;
}

// The offsets of the stores from one base, or false if they have none.
static bool find_offsets(gv_ir_t* ir, const run_t* run, LLVMValueRef* out_base, int64_t* offsets) {
  for (size_t i = 0; i < run->count; i++) {
    LLVMValueRef base =
        gv_llvm_strip_offsets(gv_ir_address(run->stores[i]), ir->module, &offsets[i]);
    if (i > 0 && base != *out_base) return false;
    *out_base = base;
  }
  return true;
}

// With one base, only the distances between stores that change places are chosen for each lane, and
// the stores share the few registers that hold those.
static void write_run(gv_ir_t* ir, const run_t* run, const exchange_t* exchanges, size_t count) {
  LLVMValueRef last = run->stores[run->count - 1], values[MOST_STORES], places[MOST_STORES];
  LLVMValueRef rises = gv_ir_constant(ir->i1, 1), base = NULL;
  int64_t offsets[MOST_STORES];
  bool has_base = find_offsets(ir, run, &base, offsets);
  size_t moving = 0;
  for (size_t i = 0; i < count; i++) moving |= exchanges[i].distance;
  gv_ir_before(ir, last);
  for (size_t i = 0; i < run->count; i++) {
    values[i] = LLVMGetOperand(run->stores[i], 0);
    places[i] = has_base ? gv_ir_i32(ir, offsets[i] - offsets[i & ~moving])
                         : LLVMBuildPtrToInt(ir->b, gv_ir_address(run->stores[i]), ir->i32, "");
    if (i == 0 || has_base) continue;
    rises = LLVMBuildAnd(ir->b, rises,
                         LLVMBuildICmp(ir->b, LLVMIntULT, places[i - 1], places[i], ""), "");
  }
  for (const exchange_t* it = exchanges; it < exchanges + count; it++) {
    LLVMValueRef bit = gv_ir_apply(ir, LLVMAnd, gv_cuda_register(ir, "laneid"), it->lane_bit);
    LLVMValueRef swaps = LLVMBuildAnd(ir->b, rises, gv_ir_compare(ir, LLVMIntNE, bit, 0), "");
    for (size_t i = 0; i < run->count; i++) {
      if (!(i & it->distance)) continue;
      swap_if(ir, swaps, &values[i - it->distance], &values[i]);
      swap_if(ir, swaps, &places[i - it->distance], &places[i]);
    }
  }
  for (size_t i = 0; i < run->count; i++) {
    LLVMValueRef address =
        has_base ? gv_ir_offset(ir, gv_ir_offset(ir, base, places[i]),
                                gv_ir_i64(ir, offsets[i & ~moving]))
                 : LLVMBuildIntToPtr(ir->b, places[i], LLVMTypeOf(gv_ir_address(last)), "");
    LLVMSetAlignment(LLVMBuildStore(ir->b, values[i], address),
                     gv_ir_size(ir, LLVMTypeOf(values[i])));
  }
  for (size_t i = 0; i < run->count; i++) gv_ir_replace(run->stores[i], NULL);
}

// Finding runs ------------------------------------------------------------------------------------

static void finish_run(gv_ir_t* ir, run_t* run) {
  exchange_t exchanges[MOST_EXCHANGES];
  size_t count = 0;
  while (run->count >= FEWEST_STORES && count < MOST_EXCHANGES &&
         choose_exchange(run, &exchanges[count])) {
    exchange_samples(run, exchanges[count++]);
  }
  if (count > 0) write_run(ir, run, exchanges, count);
  run->count = 0;
}

static bool is_narrow_store(const gv_ir_t* ir, LLVMValueRef value) {
  if (!LLVMIsAStoreInst(value) || LLVMGetVolatile(value) || LLVMIsAtomic(value)) return false;
  uint64_t size = gv_ir_size(ir, gv_ir_accessed_type(value));
  return gv_ir_space(gv_ir_address(value)) == GV_IR_THREADGROUP && size <= GV_BANK_SIZE &&
         (size & (size - 1)) == 0 && LLVMGetAlignment(value) >= size;
}

// Stores that touch are left apart, to be made into one.
static bool continues(const gv_ir_t* ir, const run_t* run, LLVMValueRef store, uint32_t address) {
  LLVMTypeRef type = gv_ir_accessed_type(store);
  return run->count > 0 && run->count < MOST_STORES &&
         type == gv_ir_accessed_type(run->stores[0]) &&
         address > run->addresses[run->count - 1][0] + gv_ir_size(ir, type);
}

void gv_cuda_spread_stores(gv_ir_kernel_t* kernel) {
  gv_ir_t* ir = gv_ir_open(kernel->module);
  gv_samples_t samples = {ir->module};
  run_t run = {0};
  GV_EACH (value, gv_ir_all_instructions(ir->module)) {
    const uint32_t* lanes =
        is_narrow_store(ir, value) ? gv_sample(&samples, gv_ir_address(value)) : NULL;
    if (lanes) {
      if (!continues(ir, &run, value, lanes[0])) finish_run(ir, &run);
      for (int lane = 0; lane < GV_CUDA_LANES; lane++) run.addresses[run.count][lane] = lanes[lane];
      run.stores[run.count++] = value;
    } else if (gv_cuda_is_obstacle(value, GV_IR_THREADGROUP, true)) {
      finish_run(ir, &run);
    }
  }
}
