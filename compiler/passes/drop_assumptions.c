// drop-assumptions: removes what Clang tells LLVM about a correct C++ program.
//
//   add nsw, getelementptr inbounds, !tbaa, !range, noundef, nonnull, mustprogress  ->  nothing
//   llvm.assume, lifetime markers                                                   ->  nothing
//   call f(ptr byval %p)                                                            ->  a copy
//   unreachable, llvm.trap                                                          ->  metal.trap
//
// Kernels that ship overflow integers, pun types, read a little past arrays and pass variables that
// some lanes never set. They work on a GPU, so they must work here.
#include <llvm-c/DebugInfo.h>
#include <string.h>

#include "base/memory.h"
#include "ir/build.h"
#include "llvm/bridge.h"
#include "passes/passes.h"
#include "sanitize/taints.h"

static bool is_hint(LLVMValueRef instruction) {
  static const char* const hints[] = {"llvm.assume", "llvm.lifetime.", "llvm.invariant.",
                                      "llvm.experimental.noalias"};
  for (size_t i = 0; i < GV_COUNT(hints); i++) {
    if (gv_ir_called(instruction, hints[i])) return !LLVMGetFirstUse(instruction);
  }
  return false;
}

static void copy_byval_arguments(gv_ir_t* ir, LLVMValueRef call) {
  unsigned byval = LLVMGetEnumAttributeKindForName("byval", strlen("byval"));
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
    LLVMAttributeRef attribute = LLVMGetCallSiteEnumAttribute(call, i + 1, byval);
    if (!attribute) continue;
    LLVMTypeRef type = LLVMGetTypeAttributeValue(attribute);
    LLVMValueRef copy = gv_ir_variable(ir, type);
    unsigned alignment = LLVMGetAlignment(copy);
    LLVMBuildMemCpy(ir->b, copy, alignment, LLVMGetOperand(call, i), alignment,
                    gv_ir_i64(ir, (int64_t)LLVMABISizeOfType(ir->layout, type)));
    LLVMSetOperand(call, i, copy);
  }
}

static void add_trap(gv_ir_t* ir) { gv_ir_call(ir, "metal.trap", ir->none, GV_NO_VALUES); }

static void return_after_trap(gv_ir_t* ir, LLVMValueRef end) {
  LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(gv_ir_function_of(end)));
  add_trap(ir);
  LLVMBuildRet(ir->b, type == ir->none ? NULL : LLVMConstNull(type));
  gv_ir_replace(end, NULL);
}

// Clang gives the type `char` to every access that may alias anything.
static bool has_strict_type(LLVMValueRef instruction) {
  LLVMValueRef tag = LLVMGetMetadata(instruction, gv_ir_metadata_kind(instruction, "tbaa"));
  if (!tag || !gv_ir_address(instruction) || !LLVMInstructionGetDebugLoc(instruction)) return false;
  unsigned length;
  const char* name = LLVMGetMDString(LLVMGetOperand(LLVMGetOperand(tag, 1), 0), &length);
  return name && strncmp(name, "omnipotent char", length) != 0;
}

static void clean(gv_ir_t* ir, LLVMValueRef instruction) {
  gv_ir_before(ir, instruction);
  if (is_hint(instruction)) {
    gv_ir_replace(instruction, NULL);
  } else if (gv_ir_called(instruction, "llvm.trap") ||
             gv_ir_called(instruction, "llvm.debugtrap")) {
    add_trap(ir);
    gv_ir_replace(instruction, NULL);
  } else if (gv_ir_called(instruction, "llvm.expect.")) {
    gv_ir_replace(instruction, LLVMGetOperand(instruction, 0));
  } else if (LLVMIsAUnreachableInst(instruction)) {
    return_after_trap(ir, instruction);
  } else if (!gv_ir_called(instruction, "llvm.mem") &&
             !gv_ir_has_flag(instruction, GV_BIT_FIELD_FLAG)) {
    if (LLVMIsACallInst(instruction)) {
      copy_byval_arguments(ir, instruction);
      gv_llvm_clear_attributes(instruction);
      LLVMSetInstructionCallConv(instruction, LLVMCCallConv);
    }
    bool is_strict = has_strict_type(instruction);
    gv_llvm_drop_poison_flags(instruction);
    if (is_strict) gv_ir_set_flag(instruction, GV_STRICT_FLAG);
  }
}

void gv_pass_drop_assumptions(gv_ir_kernel_t* kernel) {
  gv_ir_t* ir = gv_ir_open(kernel->module);
  GV_EACH (instruction, gv_ir_all_instructions(kernel->module)) clean(ir, instruction);
  for (LLVMValueRef function = LLVMGetFirstFunction(kernel->module); function;
       function = LLVMGetNextFunction(function)) {
    if (LLVMGetIntrinsicID(function)) continue;
    gv_llvm_clear_attributes(function);
    LLVMSetFunctionCallConv(function, LLVMCCallConv);
    gv_ir_add_attribute(function, "convergent", 0);
    gv_ir_add_attribute(function, "nounwind", 0);
    gv_ir_add_attribute(function, "null_pointer_is_valid", 0);
    LLVMAddTargetDependentFunctionAttr(function, "denormal-fp-math-f32",
                                       "preserve-sign,preserve-sign");
  }
}
