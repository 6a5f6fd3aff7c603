// lower-textures: turns the operations on textures into plain code, for the traits that the driver
// has promised.
//
//   %t = load i64, ptr %image                      ->  the traits of the parameter %image
//   metal.texture.read(%image, %t, USE, 0, %at)    ->  a copy of it for those constants, inlined
//
// stdlib/texture/ writes each operation for any format and sampler. Until here `inline` leaves
// them alone, so that a kernel with fifty samples folds that code once and not fifty times.
#include <string.h>

#include "ir/build.h"
#include "llvm/bridge.h"
#include "passes/passes.h"
#include "stdlib/texture/layout.h"

enum { USE = 2, FIRST_KEY = 1, KEY_COUNT = 3 };

#define FOLD \
  "sroa<preserve-cfg>,sccp,simplifycfg,early-cse,instcombine<no-verify-fixpoint>,simplifycfg"
#define UNROLL "loop(loop-rotate),loop(loop-unroll-full)"
#define SIMPLIFY FOLD "," UNROLL "," FOLD "," UNROLL ",scalarizer," FOLD ",adce"

// An operation, and the constants among its keys.
typedef struct form_t {
  LLVMValueRef operation, constants[KEY_COUNT];
} form_t;

static bool is_entry_parameter(LLVMValueRef value) {
  return LLVMIsAArgument(value) &&
         strcmp(gv_ir_name(LLVMGetParamParent(value)), GV_IR_ENTRY_NAME) == 0;
}

// A texture that comes from a buffer can be null.
static void find_layout(gv_ir_t* ir, LLVMValueRef call) {
  static const char name[] = "null_texture";
  LLVMValueRef handle = LLVMGetOperand(call, 0);
  if (is_entry_parameter(handle)) {
    gv_ir_replace(call, handle);
    return;
  }
  LLVMValueRef zeros = LLVMGetNamedGlobal(ir->module, name);
  if (!zeros) {
    LLVMTypeRef type = LLVMArrayType2(ir->i64, sizeof(gv_texture_layout_t) / sizeof(uint64_t));
    zeros = LLVMAddGlobalInAddressSpace(ir->module, type, name, GV_IR_CONSTANT);
    LLVMSetInitializer(zeros, LLVMConstNull(type));
    LLVMSetGlobalConstant(zeros, true);
    LLVMSetLinkage(zeros, LLVMInternalLinkage);
  }
  gv_ir_before(ir, call);
  gv_ir_replace(call,
                LLVMBuildSelect(ir->b, LLVMBuildIsNull(ir->b, handle, ""), zeros, handle, ""));
}

// The traits come first in both a texture's layout and a sampler.
static void promise_traits(gv_ir_kernel_t* kernel) {
  LLVMValueRef entry = LLVMGetNamedFunction(kernel->module, GV_IR_ENTRY_NAME);
  for (uint32_t i = 0; kernel->promised_count && i < kernel->info.parameter_count; i++) {
    if (kernel->info.parameters[i]->space < GALVAN_SPACE_TEXTURE) continue;
    int64_t traits = i < kernel->promised_count ? (int64_t)kernel->promised[i] : 0;
    GV_EACH (user, gv_ir_users(LLVMGetParam(entry, i))) {
      if (LLVMIsALoadInst(user)) gv_ir_replace(user, gv_ir_constant(LLVMTypeOf(user), traits));
    }
  }
}

// Inlines all that a function calls.
static void flatten(gv_map_t* done, LLVMValueRef function) {
  if (!gv_table_mark(done, function)) return;
  gv_values_t instructions = gv_ir_instructions(function);
  while (instructions.count) {
    LLVMValueRef call = instructions.items[--instructions.count], callee = gv_ir_callee(call);
    if (!callee || LLVMIsDeclaration(callee)) continue;
    flatten(done, callee);
    gv_llvm_inline(call);
  }
}

static LLVMValueRef specialize(gv_ir_kernel_t* kernel, const form_t* form) {
  LLVMValueRef copy = gv_llvm_clone(form->operation);
  LLVMSetValueName2(copy, "texture", strlen("texture"));
  for (unsigned i = 0; i < KEY_COUNT; i++) {
    if (form->constants[i])
      LLVMReplaceAllUsesWith(LLVMGetParam(copy, FIRST_KEY + i), form->constants[i]);
  }
  gv_ir_run_llvm_on(kernel, copy, SIMPLIFY);
  GV_EACH (access, gv_ir_instructions(copy)) {
    LLVMValueRef address = gv_ir_address(access);
    if (address && gv_ir_space(address) == GV_IR_DEVICE) gv_ir_set_flag(access, GV_TEXEL_FLAG);
  }
  return copy;
}

static gv_values_t operation_calls(LLVMModuleRef module) {
  gv_values_t calls = {0};
  GV_EACH (function, gv_ir_functions(module)) {
    if (!gv_is_texture_operation(function)) continue;
    GV_EACH (call, gv_ir_users(function)) gv_values_add(&calls, call);
  }
  return calls;
}

static void specialize_calls(gv_ir_kernel_t* kernel, gv_ir_t* ir) {
  gv_map_t copies = {0}, flat = {0};
  GV_EACH (call, operation_calls(ir->module)) {
    gv_ir_before(ir, call);
    if (kernel->options.is_checked) {
      LLVMSetOperand(call, USE, gv_ir_apply(ir, LLVMOr, LLVMGetOperand(call, USE), GV_USE_CHECKED));
    }
    form_t* form = gv_ir_allocate(1, sizeof *form);
    form->operation = gv_ir_callee(call);
    for (unsigned i = 0; i < KEY_COUNT; i++) {
      form->constants[i] = LLVMIsAConstantInt(LLVMGetOperand(call, FIRST_KEY + i));
    }
    flatten(&flat, form->operation);
    LLVMValueRef copy = gv_map_get(&copies, form, sizeof *form);
    if (!copy) gv_map_put(&copies, form, sizeof *form, copy = specialize(kernel, form));
    LLVMSetOperand(call, LLVMGetNumArgOperands(call), copy);
  }
}

static void drop_calls(LLVMModuleRef module, const char* name) {
  GV_EACH (call, gv_ir_calls(module, name)) {
    gv_ir_replace(call, LLVMGetFirstUse(call) ? LLVMConstNull(LLVMTypeOf(call)) : NULL);
  }
}

void gv_pass_lower_textures(gv_ir_kernel_t* kernel) {
  gv_ir_t* ir = gv_ir_open(kernel->module);
  gv_values_t handles = gv_ir_calls(ir->module, "metal.texture_layout");
  if (!handles.count) return;
  kernel->has_lowered_textures = true;
  GV_EACH (call, handles) find_layout(ir, call);
  promise_traits(kernel);
  if (!kernel->options.debug) gv_ir_run_llvm(kernel, "function(instsimplify)");
  if (!kernel->has_texture_units) drop_calls(ir->module, "metal.texture_unit");
  if (!kernel->options.is_checked) drop_calls(ir->module, "metal.texture_misfit");
  specialize_calls(kernel, ir);
  gv_pass_inline(kernel);
  gv_ir_run_llvm(kernel, "globaldce");
}
