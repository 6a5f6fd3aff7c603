// vectorize: turns each function of one thread into a function of a SIMD-group.
//
//   float f(float x)  ->  {<32 x float>} f(ptr shared, i32 simdgroup, i32 lanes, <32 x float> x)
//
// A value becomes a vector with an element for each lane, unless plan.c finds that all lanes agree.
// A branch that lanes take differently becomes masks. So lanes run in step, and rejoin wherever
// their paths do.
#include <llvm-c/DebugInfo.h>

#include "cpu/lanes/program.h"
#include "cpu/passes.h"
#include "llvm/bridge.h"

enum { SHARED, SIMDGROUP, LANES, FIRST_ARGUMENT };

static bool is_kernel(const gv_program_t* p, LLVMValueRef function) {
  return function == LLVMGetNamedFunction(p->ir->module, GV_IR_ENTRY_NAME);
}

// The kernel's own parameters have no uses left.
static gv_values_t parameters_of(const gv_program_t* p, LLVMValueRef function) {
  gv_values_t parameters = {0};
  for (unsigned i = 0; !is_kernel(p, function) && i < LLVMCountParams(function); i++) {
    gv_values_add(&parameters, LLVMGetParam(function, i));
  }
  return parameters;
}

static LLVMValueRef declare(gv_program_t* p, LLVMValueRef function) {
  gv_ir_t* ir = p->ir;
  gv_values_t samples = {0};
  GV_EACH (sample, GV_VALUES(LLVMConstNull(ir->pointer), gv_ir_i32(ir, 0), gv_ir_i32(ir, 0))) {
    gv_values_add(&samples, sample);
  }
  GV_EACH (parameter, parameters_of(p, function)) {
    GV_EACH (part, gv_wide_parts(p, LLVMGetUndef(LLVMTypeOf(parameter)))) {
      gv_values_add(&samples, part);
    }
  }
  LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
  if (result != ir->none) {
    gv_types_t types = gv_part_types(p, result);
    for (size_t i = 0; i < types.count; i++) types.items[i] = gv_wide_type(types.items[i]);
    result = LLVMStructTypeInContext(ir->context, types.items, types.count, false);
  }
  const char* name = gv_ir_format("%s.lanes", gv_ir_name(function));
  LLVMValueRef wide = LLVMAddFunction(ir->module, name, gv_ir_function_type(result, samples));
  if (!is_kernel(p, function)) LLVMSetLinkage(wide, LLVMInternalLinkage);
  return wide;
}

static void define(gv_program_t* p, LLVMValueRef function) {
  gv_ir_t* ir = p->ir;
  p->plan = gv_lane_plan_function(ir, function);
  if (!p->kernel->options.debug && !p->kernel->options.is_checked) gv_lane_plan_long_code(p->plan);
  p->function = gv_table_get(p->functions, function);
  p->shared = LLVMGetParam(p->function, SHARED);
  p->scratch[0] = p->scratch[1] = NULL;
  if (LLVMGetSubprogram(function)) LLVMSetSubprogram(p->function, LLVMGetSubprogram(function));
  LLVMPositionBuilderAtEnd(ir->b, LLVMAppendBasicBlockInContext(ir->context, p->function, ""));
  LLVMSetCurrentDebugLocation2(ir->b, NULL);
  p->simdgroup = gv_ir_apply(ir, LLVMAnd, LLVMGetParam(p->function, SIMDGROUP),
                             GV_CPU_MAX_THREADS / GV_LANES - 1);
  p->mask = gv_mask_of(p, LLVMGetParam(p->function, LANES));
  unsigned next = FIRST_ARGUMENT;
  GV_EACH (parameter, parameters_of(p, function)) {
    for (size_t i = 0; i < gv_part_types(p, LLVMTypeOf(parameter)).count; i++) {
      gv_values_add(&gv_written(p, parameter)->parts, LLVMGetParam(p->function, next++));
    }
  }
  gv_write_blocks(p);
  gv_llvm_repair_dominance(p->function);
}

void gv_cpu_vectorize(gv_ir_kernel_t* kernel) {
  gv_map_t functions = {0};
  gv_program_t program = {kernel,
                          gv_ir_open(kernel->module),
                          &functions,
                          .has_avx2 = gv_cpu_has(kernel, "+avx2"),
                          .has_avx512 = gv_cpu_register_size(kernel) == 64,
                          .register_size = gv_cpu_register_size(kernel),
                          .has_half = gv_cpu_has_half(kernel),
                          .plan = &(gv_lane_plan_t){0}};
  gv_values_t sources = {0};
  GV_EACH (function, gv_ir_functions(kernel->module)) {
    if (!gv_cpu_is_serial(function)) gv_values_add(&sources, function);
  }
  GV_EACH (function, sources) gv_table_put(&functions, function, declare(&program, function));
  GV_EACH (function, sources) define(&program, function);
  GV_EACH (function, sources) {
    LLVMReplaceAllUsesWith(function, gv_table_get(&functions, function));
    LLVMDeleteFunction(function);
  }
}
