// swizzle: shuffles the 16-byte chunks of threadgroup memory, so that tiles' rows use all banks.
//
//   access variable + offset   ->   access variable + (offset ^ hash(offset / 128) * 16)
//
// Kernels for Apple's GPUs keep tiles in rows whose length is a power of two, and here such rows
// share their banks. Any hash gives the right results if all of a variable's accesses use it, and
// none crosses a chunk. The pass picks the one that is fastest on sample addresses.
#include <string.h>

#include "base/memory.h"
#include "cuda/banks.h"
#include "cuda/machine.h"
#include "cuda/samples.h"
#include "llvm/bridge.h"

enum { CHUNK = 16, CHUNKS = 8, FIRST_BIT = 7, BITS = 8, TURNS_OF_A_LOOP = 16, MOST_WEIGHT = 4096 };

// For each bit of an offset from FIRST_BIT on, the bits that it flips.
typedef struct hash_t {
  uint32_t flips[BITS];
} hash_t;

typedef struct access_t {
  LLVMValueRef instruction, variable;
  unsigned operand;  // Its address.
  unsigned size, lanes, weight;
  const uint32_t* sample;
} access_t;

typedef struct swizzler_t {
  gv_ir_t* ir;
  access_t* accesses;
  size_t count;
  gv_map_t unfit;  // Variables.
} swizzler_t;

// Accesses ----------------------------------------------------------------------------------------

// False if the variable's accesses cannot all be found and moved.
static bool describe(gv_ir_t* ir, access_t* access) {
  LLVMValueRef instruction = access->instruction;
  const char* tiles = gv_ir_called(instruction, "llvm.nvvm.ldmatrix.sync.aligned.m8n8.x");
  if (tiles) {
    access->size = CHUNK;
    access->lanes = 8 * (unsigned)(*tiles - '0');
    return true;
  }
  if (!gv_ir_address(instruction) || access->operand != (LLVMIsAStoreInst(instruction) != NULL)) {
    return false;
  }
  access->size = (unsigned)gv_ir_size(ir, gv_ir_accessed_type(instruction));
  access->lanes = GV_CUDA_LANES;
  return access->size <= GV_MIN(LLVMGetAlignment(instruction), CHUNK) &&
         !(access->size & (access->size - 1));
}

static bool only_computes(LLVMValueRef user) {
  return LLVMIsAGetElementPtrInst(user) || LLVMIsAPHINode(user) || LLVMIsASelectInst(user) ||
         LLVMIsAICmpInst(user) || LLVMIsAPtrToIntInst(user) || gv_ir_called(user, "llvm.ptrmask");
}

static unsigned weight_of(const gv_flow_t* flow, LLVMValueRef instruction) {
  unsigned weight = 1;
  for (LLVMBasicBlockRef loop = gv_flow_loop(flow, LLVMGetInstructionParent(instruction));
       loop && weight < MOST_WEIGHT; loop = gv_flow_outer_loop(flow, loop)) {
    weight *= TURNS_OF_A_LOOP;
  }
  return weight;
}

// False if one could be to any variable.
static bool find_accesses(swizzler_t* swizzler, LLVMValueRef function) {
  gv_values_t instructions = gv_ir_instructions(function);
  gv_samples_t samples = {swizzler->ir->module};
  gv_flow_t* flow = gv_flow_analyze(function);
  swizzler->accesses = gv_ir_allocate(instructions.count, sizeof(access_t));
  GV_EACH (instruction, instructions) {
    gv_values_t operands = only_computes(instruction) ? GV_NO_VALUES : gv_ir_operands(instruction);
    for (unsigned i = 0; i < operands.count; i++) {
      LLVMValueRef address = operands.items[i];
      if (!gv_ir_is(LLVMTypeOf(address), LLVMPointerTypeKind) ||
          gv_ir_space(address) != GV_IR_THREADGROUP) {
        continue;
      }
      access_t access = {instruction, gv_llvm_object(address), i,
                         .weight = weight_of(flow, instruction),
                         .sample = gv_sample(&samples, address)};
      if (!LLVMIsAGlobalVariable(access.variable)) return false;
      if (describe(swizzler->ir, &access)) {
        swizzler->accesses[swizzler->count++] = access;
      } else {
        gv_table_mark(&swizzler->unfit, access.variable);
      }
    }
  }
  return true;
}

// Choosing ----------------------------------------------------------------------------------------

static uint32_t flips_of(const hash_t* hash, uint32_t offset) {
  uint32_t flips = 0;
  for (int i = 0; i < BITS; i++) flips ^= (offset >> (FIRST_BIT + i) & 1) * hash->flips[i];
  return flips;
}

static uint64_t cost_of(const swizzler_t* swizzler, LLVMValueRef variable, const hash_t* hash) {
  uint64_t cost = 0;
  for (const access_t* it = swizzler->accesses; it < swizzler->accesses + swizzler->count; it++) {
    if (it->variable != variable || !it->sample) continue;
    uint32_t moved[GV_CUDA_LANES];
    for (unsigned i = 0; i < it->lanes; i++)
      moved[i] = it->sample[i] ^ flips_of(hash, it->sample[i]);
    cost += (uint64_t)it->weight * gv_banks_cycles(moved, it->lanes, it->size);
  }
  return cost;
}

// The addresses take registers, so a hash must save a fifth of the cycles.
static bool choose_hash(const swizzler_t* swizzler, LLVMValueRef variable, hash_t* hash) {
  uint64_t plain = cost_of(swizzler, variable, hash), least = plain;
  for (uint64_t before = least + 1; least < before;) {
    before = least;
    hash_t start = *hash;
    for (unsigned i = 0; i < BITS * CHUNKS; i++) {
      hash_t tried = start;
      tried.flips[i / CHUNKS] = i % CHUNKS * CHUNK;
      uint64_t cost = cost_of(swizzler, variable, &tried);
      if (cost >= least) continue;
      least = cost;
      *hash = tried;
    }
  }
  return 5 * least < 4 * plain;
}

// Writing -----------------------------------------------------------------------------------------

static LLVMValueRef offset_in(gv_ir_t* ir, LLVMValueRef variable, LLVMValueRef address) {
  if (address == variable) return gv_ir_i32(ir, 0);
  if (!LLVMIsAGetElementPtrInst(address)) {
    return LLVMBuildSub(ir->b, LLVMBuildPtrToInt(ir->b, address, ir->i32, ""),
                        LLVMBuildPtrToInt(ir->b, variable, ir->i32, ""), "");
  }
  LLVMValueRef own = LLVMBuildTrunc(ir->b, gv_llvm_offset(ir->b, address), ir->i32, "");
  return LLVMBuildAdd(ir->b, offset_in(ir, variable, LLVMGetOperand(address, 0)), own, "");
}

static LLVMValueRef apply_hash(gv_ir_t* ir, const hash_t* hash, LLVMValueRef offset) {
  LLVMValueRef result = offset;
  for (int i = 0; i < BITS; i++) {
    if (!hash->flips[i]) continue;
    LLVMValueRef bit =
        gv_ir_apply(ir, LLVMAnd, gv_ir_apply(ir, LLVMLShr, offset, FIRST_BIT + i), 1);
    result = LLVMBuildXor(ir->b, result, gv_ir_apply(ir, LLVMMul, bit, hash->flips[i]), "");
  }
  return result;
}

// As much of a constant offset as causes no carry stays a constant, so accesses share registers.
static void move_access(gv_ir_t* ir, const hash_t* hash, const access_t* access) {
  enum { CHUNK_BITS = (CHUNKS - 1) * CHUNK };
  int64_t constant;
  LLVMValueRef base = gv_llvm_strip_offsets(LLVMGetOperand(access->instruction, access->operand),
                                            ir->module, &constant);
  gv_ir_before(ir, access->instruction);
  LLVMValueRef offset = offset_in(ir, access->variable, base), start = offset;
  uint32_t kept = (uint32_t)constant;
  for (uint32_t clashes; (clashes = kept & ~gv_llvm_known_zeros(start, ir->module));) {
    kept &= ~clashes;
    start = gv_ir_apply(ir, LLVMAdd, offset, constant - kept);
  }
  LLVMValueRef moved = gv_ir_apply(ir, LLVMXor, apply_hash(ir, hash, start),
                                   (kept & CHUNK_BITS) ^ flips_of(hash, kept));
  LLVMValueRef address = gv_ir_offset(ir, access->variable, moved);
  LLVMSetOperand(access->instruction, access->operand,
                 gv_ir_offset(ir, address, gv_ir_i32(ir, kept & ~CHUNK_BITS)));
  if (gv_ir_address(access->instruction)) LLVMSetAlignment(access->instruction, access->size);
}

void gv_cuda_swizzle(gv_ir_kernel_t* kernel) {
  gv_values_t functions = gv_ir_functions(kernel->module);
  if (!gv_cuda_build(kernel)->has_matrices || functions.count > 1) return;
  gv_ir_run_llvm(kernel, "function(load-store-vectorizer)");
  swizzler_t swizzler = {gv_ir_open(kernel->module)};
  if (!find_accesses(&swizzler, functions.items[0])) return;
  GV_EACH (variable, gv_ir_globals(kernel->module)) {
    hash_t hash = {0};
    if (gv_ir_size(swizzler.ir, LLVMGlobalGetValueType(variable)) % GV_CUDA_LINE_SIZE ||
        gv_table_get(&swizzler.unfit, variable) || !choose_hash(&swizzler, variable, &hash)) {
      continue;
    }
    for (size_t i = 0; i < swizzler.count; i++) {
      const access_t* access = &swizzler.accesses[i];
      if (access->variable == variable) move_access(swizzler.ir, &hash, access);
    }
  }
  gv_ir_run_llvm(kernel, "function(early-cse)");
}
