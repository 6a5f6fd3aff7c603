// Giving way to another SIMD-group. The driver chooses which, and the kernel itself changes stacks:
// a routine that did so would return to another place than the processor expects.
#include <string.h>

#include "cpu/lanes/program.h"
#include "cpu/passes.h"
#include "llvm/bridge.h"

// Each takes the two contexts and `shared`, and leaves no other register as it was.
typedef struct switch_t {
  const char *code, *operands, *clobbers;
  struct {
    const char* prefix;
    int first, last;
  } banks[3];
} switch_t;

static const switch_t x86 = {
    "leaq 1f(%rip), %rax; movq %rsp, (%rdx); movq %rax, 8(%rdx); movq %rbp, 16(%rdx);"
    "movq (%rsi), %rsp; movq 16(%rsi), %rbp; jmpq *8(%rsi); 1:",
    "={rdx},={rsi},={rdi}",
    "~{rax},~{rbx},~{rcx},~{flags}",
    {{"r", 8, 15}, {"xmm", 0, 31}, {"k", 0, 7}},
};

static const switch_t arm64 = {
    "mov x3, sp\n adr x4, 1f\n stp x3, x4, [x1]\n str x29, [x1, 16]\n"
    "ldp x3, x16, [x2]\n ldr x29, [x2, 16]\n mov sp, x3\n br x16\n 1:",
    "={x1},={x2},={x0}",
    "~{lr},~{cc}",
    {{"x", 3, 28}, {"v", 0, 31}},
};

void gv_give_way(gv_program_t* p, size_t field) {
  gv_ir_t* ir = p->ir;
  const switch_t* way = gv_cpu_is_x86(p->kernel) ? &x86 : &arm64;
  const char* rules = gv_ir_format("%s,0,1,2,~{memory},%s", way->operands, way->clobbers);
  for (int i = 0; i < 3 && way->banks[i].prefix; i++) {
    for (int number = way->banks[i].first; number <= way->banks[i].last; number++) {
      rules = gv_ir_format("%s,~{%s%d}", rules, way->banks[i].prefix, number);
    }
  }
  LLVMTypeRef pointers[] = {ir->pointer, ir->pointer, ir->pointer};
  LLVMTypeRef chooser = LLVMFunctionType(LLVMStructTypeInContext(ir->context, pointers, 2, false),
                                         pointers, 1, false);
  LLVMValueRef turn = LLVMBuildCall2(ir->b, chooser, gv_cpu_read(ir, p->shared, field, ir->pointer),
                                     &p->shared, 1, "");
  gv_values_t operands = gv_unpack(p, turn, 2);
  gv_values_add(&operands, p->shared);
  LLVMTypeRef type =
      gv_ir_function_type(LLVMStructTypeInContext(ir->context, pointers, 3, false), operands);
  LLVMValueRef code = LLVMGetInlineAsm(type, way->code, strlen(way->code), rules, strlen(rules),
                                       true, false, LLVMInlineAsmDialectATT, false);
  LLVMBuildCall2(ir->b, type, code, operands.items, operands.count, "");
}
