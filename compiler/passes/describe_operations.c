// describe-operations: tells LLVM what it may do with each operation of kernel IR.
//
// An input can move anywhere. A SIMD function must stay where it is, because its result depends on
// which lanes reach it, but it touches no memory. Anything else stays, and orders memory.
#include <string.h>

#include "base/memory.h"
#include "ir/build.h"
#include "passes/passes.h"

// Values of the attribute `memory`, which has two bits for each kind.
enum { NO_MEMORY = 0, HIDDEN_MEMORY = 3 << 2 };

static const struct {
  const char* prefix;
  bool is_pure;
} without_memory[] = {
    {"metal.input.", true},           {"metal.unwritten.", true}, {"metal.never", false},
    {"metal.ballot", false},          {"metal.rejoin", false},    {"metal.shuffle", false},
    {"metal.offer", false},           {"metal.reduce.", false},   {"metal.scan.", false},
    {"metal.matrix.multiply", false},
};

static void describe(LLVMValueRef function) {
  gv_ir_add_attribute(function, "nounwind", 0);
  gv_ir_add_attribute(function, "convergent", 0);
  for (size_t i = 0; i < GV_COUNT(without_memory); i++) {
    const char* prefix = without_memory[i].prefix;
    if (strncmp(gv_ir_name(function), prefix, strlen(prefix)) != 0) continue;
    gv_ir_add_attribute(function, "willreturn", 0);
    gv_ir_add_attribute(function, "memory", without_memory[i].is_pure ? NO_MEMORY : HIDDEN_MEMORY);
    if (!without_memory[i].is_pure) return;
    gv_ir_remove_attribute(function, "convergent");
    gv_ir_add_attribute(function, "speculatable", 0);
  }
}

void gv_pass_describe_operations(gv_ir_kernel_t* kernel) {
  for (LLVMValueRef function = LLVMGetFirstFunction(kernel->module); function;
       function = LLVMGetNextFunction(function)) {
    if (LLVMIsDeclaration(function) && !LLVMGetIntrinsicID(function)) describe(function);
  }
}
