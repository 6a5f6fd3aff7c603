#include "cuda/machine.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

#include "ir/loop.h"
#include "llvm/bridge.h"

LLVMValueRef gv_cuda_register(gv_ir_t* ir, const char* name) {
  return gv_ir_call(ir, gv_ir_format("llvm.nvvm.read.ptx.sreg.%s", name), ir->i32, GV_NO_VALUES);
}

static void describe_call(gv_ir_t* ir, LLVMValueRef call, const char* name, uint64_t value) {
  unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
  LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex,
                           LLVMCreateEnumAttribute(ir->context, kind, value));
}

LLVMValueRef gv_cuda_ptx(gv_ir_t* ir, const char* text, const char* constraints,
                         gv_cuda_effect_t effect, LLVMTypeRef result, gv_values_t arguments) {
  LLVMTypeRef* types = gv_ir_allocate(arguments.count + 1, sizeof *types);
  for (size_t i = 0; i < arguments.count; i++) types[i] = LLVMTypeOf(arguments.items[i]);
  LLVMTypeRef type = LLVMFunctionType(result, types, arguments.count, false);
  LLVMValueRef code =
      LLVMGetInlineAsm(type, text, strlen(text), constraints, strlen(constraints),
                       effect >= GV_CUDA_READS, false, LLVMInlineAsmDialectATT, false);
  LLVMValueRef call = LLVMBuildCall2(ir->b, type, code, arguments.items, arguments.count, "");
  describe_call(ir, call, "nounwind", 0);
  if (effect == GV_CUDA_JOINS || effect == GV_CUDA_STAYS) describe_call(ir, call, "convergent", 0);
  if (effect == GV_CUDA_STAYS) return call;
  static const uint64_t memory[] = {
      [GV_CUDA_READS] = GV_CUDA_READS_ARGUMENTS, [GV_CUDA_WRITES] = GV_CUDA_WRITES_ARGUMENTS};
  describe_call(ir, call, "willreturn", 0);
  describe_call(ir, call, "memory", memory[effect]);
  return call;
}

LLVMTypeRef gv_cuda_tuple(LLVMTypeRef type, unsigned count) {
  if (count == 1) return type;
  LLVMTypeRef* members = gv_ir_allocate(count, sizeof *members);
  for (unsigned i = 0; i < count; i++) members[i] = type;
  return LLVMStructTypeInContext(LLVMGetTypeContext(type), members, count, false);
}

LLVMValueRef gv_cuda_member(gv_ir_t* ir, LLVMValueRef tuple, unsigned index) {
  if (!gv_ir_is(LLVMTypeOf(tuple), LLVMStructTypeKind)) return tuple;
  return LLVMBuildExtractValue(ir->b, tuple, index, "");
}

LLVMValueRef gv_cuda_pair(gv_ir_t* ir, LLVMValueRef first, LLVMValueRef second) {
  LLVMValueRef pair = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(first), 2));
  pair = LLVMBuildInsertElement(ir->b, pair, first, gv_ir_i32(ir, 0), "");
  return LLVMBuildInsertElement(ir->b, pair, second, gv_ir_i32(ir, 1), "");
}

const char* gv_cuda_element_name(LLVMTypeRef type) {
  LLVMTypeKind kind = LLVMGetTypeKind(gv_ir_scalar_type(type));
  return kind == LLVMHalfTypeKind ? "f16" : kind == LLVMBFloatTypeKind ? "bf16" : "f32";
}

LLVMValueRef gv_cuda_multiply(gv_ir_t* ir, const char* type, unsigned depth, gv_values_t operands) {
  enum { SHORT_FORM = 7 };
  bool is_short = operands.count == SHORT_FORM;
  const char* text = gv_ir_format(
      "mma.sync.aligned.m16n8k%u.row.col.f32.%s.%s.f32 {$0, $1, $2, $3}, %s;", depth, type, type,
      is_short ? "{$4, $5}, {$6}, {$7, $8, $9, $10}"
               : "{$4, $5, $6, $7}, {$8, $9}, {$10, $11, $12, $13}");
  return gv_cuda_ptx(ir, text,
                     is_short ? "=f,=f,=f,=f,r,r,r,f,f,f,f" : "=f,=f,=f,=f,r,r,r,r,r,r,f,f,f,f",
                     GV_CUDA_JOINS, gv_cuda_tuple(ir->f32, 4), operands);
}

LLVMValueRef gv_cuda_shuffle(gv_ir_t* ir, const char* mode, LLVMValueRef mask, LLVMValueRef value,
                             LLVMValueRef lane) {
  LLVMValueRef last = gv_ir_i32(ir, strcmp(mode, "up") == 0 ? 0 : GV_CUDA_LANES - 1);
  LLVMValueRef word = LLVMBuildBitCast(ir->b, value, ir->i32, "");
  word = gv_ir_call(ir, gv_ir_format("llvm.nvvm.shfl.sync.%s.i32", mode), ir->i32,
                    GV_VALUES(mask, word, lane, last));
  return LLVMBuildBitCast(ir->b, word, LLVMTypeOf(value), "");
}

// Moves the bits `rising` up by `up`, and the other bits of 0b1110 down by `down`.
static LLVMValueRef rotate_bits(gv_ir_t* ir, LLVMValueRef index, int rising, int up, int down) {
  enum { MOVING = 14 };
  LLVMValueRef risen = gv_ir_apply(ir, LLVMShl, gv_ir_apply(ir, LLVMAnd, index, rising), up);
  LLVMValueRef fallen =
      gv_ir_apply(ir, LLVMLShr, gv_ir_apply(ir, LLVMAnd, index, MOVING & ~rising), down);
  return LLVMBuildOr(ir->b, gv_ir_apply(ir, LLVMAnd, index, ~MOVING),
                     LLVMBuildOr(ir->b, risen, fallen, ""), "");
}

// A tensor core gives lane h4 h3 h2 h1 h0 the elements that Apple gives lane h4 h1 h3 h2 h0.
LLVMValueRef gv_cuda_from_hardware(gv_ir_t* ir, const gv_cuda_build_t* build, LLVMValueRef index) {
  return build->renumbers_lanes ? rotate_bits(ir, index, 2, 2, 1) : index;
}

LLVMValueRef gv_cuda_to_hardware(gv_ir_t* ir, const gv_cuda_build_t* build, LLVMValueRef index) {
  return build->renumbers_lanes ? rotate_bits(ir, index, 6, 1, 2) : index;
}

static LLVMValueRef swap_bits(gv_ir_t* ir, LLVMValueRef mask, int64_t lower, int distance) {
  LLVMValueRef differing = gv_ir_apply(
      ir, LLVMAnd, LLVMBuildXor(ir->b, gv_ir_apply(ir, LLVMLShr, mask, distance), mask, ""), lower);
  return LLVMBuildXor(ir->b, LLVMBuildXor(ir->b, mask, differing, ""),
                      gv_ir_apply(ir, LLVMShl, differing, distance), "");
}

LLVMValueRef gv_cuda_mask_from_hardware(gv_ir_t* ir, const gv_cuda_build_t* build,
                                        LLVMValueRef mask) {
  if (!build->renumbers_lanes) return mask;
  return swap_bits(ir, swap_bits(ir, mask, 0x0c0c0c0c, 2), 0x00f000f0, 4);
}

LLVMValueRef gv_cuda_has_lane(gv_ir_t* ir, LLVMValueRef mask, LLVMValueRef lane) {
  if (mask == gv_ir_i32(ir, -1)) return gv_ir_constant(ir->i1, 1);
  return LLVMBuildTrunc(ir->b, LLVMBuildLShr(ir->b, mask, lane, ""), ir->i1, "");
}

LLVMValueRef gv_cuda_load(gv_ir_t* ir, LLVMTypeRef type, LLVMValueRef base, int64_t offset,
                          unsigned alignment) {
  LLVMValueRef load =
      LLVMBuildLoad2(ir->b, type, gv_ir_offset(ir, base, gv_ir_i64(ir, offset)), "");
  LLVMSetAlignment(load, alignment);
  return load;
}

LLVMValueRef gv_cuda_device_pointer(gv_ir_t* ir, LLVMValueRef address) {
  return LLVMBuildIntToPtr(ir->b, address, LLVMPointerTypeInContext(ir->context, GV_IR_DEVICE), "");
}

LLVMValueRef gv_cuda_threadgroup_block(gv_ir_t* ir) {
  static const char name[] = "threadgroup_arguments";
  LLVMValueRef block = LLVMGetNamedGlobal(ir->module, name);
  if (block) return block;
  block =
      LLVMAddGlobalInAddressSpace(ir->module, LLVMArrayType2(ir->i8, 0), name, GV_IR_THREADGROUP);
  LLVMSetAlignment(block, 4 * GV_CUDA_BLOCK_ALIGNMENT);
  return block;
}

bool gv_cuda_is_obstacle(LLVMValueRef instruction, unsigned space, bool for_store) {
  LLVMValueRef address = gv_ir_address(instruction);
  if (address && gv_ir_space(address) != space) return false;
  return LLVMIsATerminatorInst(instruction) || gv_llvm_writes_memory(instruction) ||
         (for_store && gv_llvm_reads_memory(instruction));
}

LLVMValueRef gv_cuda_meet_block(gv_ir_t* ir, bool is_running) {
  return gv_ir_call(ir, "llvm.nvvm.barrier.cta.red.or.all", ir->i1,
                    GV_VALUES(gv_ir_i32(ir, 0), gv_ir_constant(ir->i1, is_running)));
}

void gv_cuda_end_thread(gv_ir_t* ir) {
  gv_cuda_ptx(ir, "exit;", "~{memory}", GV_CUDA_STAYS, ir->none, GV_NO_VALUES);
}

LLVMValueRef gv_cuda_branch_before(gv_ir_t* ir, LLVMValueRef instruction, LLVMValueRef condition) {
  LLVMBasicBlockRef fork = LLVMGetInstructionParent(instruction);
  gv_ir_if_before(ir, instruction, condition);
  return LLVMGetBasicBlockTerminator(
      gv_llvm_split_edge(fork, LLVMGetInstructionParent(instruction)));
}

void gv_cuda_keep_loop(gv_ir_t* ir, LLVMValueRef latch) {
  static const char hint[] = "llvm.loop.unroll.disable";
  LLVMMetadataRef name = LLVMMDStringInContext2(ir->context, hint, strlen(hint));
  LLVMMetadataRef self = LLVMTemporaryMDNode(ir->context, NULL, 0);
  LLVMMetadataRef parts[] = {self, LLVMMDNodeInContext2(ir->context, &name, 1)};
  LLVMValueRef loop = LLVMMetadataAsValue(ir->context, LLVMMDNodeInContext2(ir->context, parts, 2));
  LLVMSetMetadata(latch, gv_ir_metadata_kind(latch, "llvm.loop"), loop);
  LLVMMetadataReplaceAllUsesWith(self, LLVMValueAsMetadata(loop));
}

// A function with the body of `old`, and one more parameter.
static LLVMValueRef extend(gv_ir_t* ir, LLVMValueRef old, LLVMTypeRef type) {
  unsigned count = LLVMCountParams(old);
  LLVMTypeRef* types = gv_ir_allocate(count + 1, sizeof *types);
  LLVMGetParamTypes(LLVMGlobalGetValueType(old), types);
  types[count] = type;
  LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(old));
  const char* name = gv_ir_format("%s", gv_ir_name(old));
  LLVMSetValueName2(old, "", 0);
  LLVMValueRef function =
      LLVMAddFunction(ir->module, name, LLVMFunctionType(result, types, count + 1, false));
  LLVMSetLinkage(function, LLVMInternalLinkage);
  gv_cuda_describe_function(function);
  gv_ir_add_attribute(function, "noinline", 0);
  LLVMSetSubprogram(function, LLVMGetSubprogram(old));
  gv_llvm_move_body(old, function);
  for (unsigned i = 0; i < count; i++) {
    LLVMReplaceAllUsesWith(LLVMGetParam(old, i), LLVMGetParam(function, i));
  }
  return function;
}

void gv_cuda_add_parameter(gv_ir_t* ir, LLVMValueRef root, const char* operation,
                           LLVMTypeRef type) {
  GV_EACH (old, gv_ir_functions(ir->module)) {
    if (old == root) continue;
    LLVMValueRef function = extend(ir, old, type);
    GV_EACH (call, gv_ir_users(old)) {
      if (gv_ir_callee(call) != old) continue;
      gv_ir_before(ir, call);
      gv_values_t arguments = gv_ir_operands(call);
      gv_values_add(&arguments, gv_ir_call(ir, operation, type, GV_NO_VALUES));
      gv_ir_replace(call, LLVMBuildCall2(ir->b, LLVMGlobalGetValueType(function), function,
                                         arguments.items, arguments.count, ""));
    }
    LLVMReplaceAllUsesWith(old, function);
    LLVMDeleteFunction(old);
  }
}

void gv_cuda_set_attribute(LLVMValueRef function, const char* name, const char* value) {
  LLVMAttributeRef attribute = LLVMCreateStringAttribute(LLVMGetTypeContext(LLVMTypeOf(function)),
                                                         name, strlen(name), value, strlen(value));
  LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute);
}

void gv_cuda_describe_function(LLVMValueRef function) {
  gv_ir_add_attribute(function, "convergent", 0);
  gv_ir_add_attribute(function, "nounwind", 0);
  gv_ir_add_attribute(function, "null_pointer_is_valid", 0);
  gv_cuda_set_attribute(function, "denormal-fp-math-f32", "preserve-sign,preserve-sign");
}

bool gv_cuda_is_call(LLVMValueRef value) {
  return gv_ir_callee(value) && !LLVMIsDeclaration(gv_ir_callee(value));
}
