// lower-warpgroups: turns the operations behind a threadgroup's matmul2d into Hopper's
// instructions.
//
//   metal.warpgroup.copy       ->  cp.async
//   metal.warpgroup.multiply   ->  wgmma.mma_async, on the sums that its pointer leads to
//   metal.warpgroup.scratch    ->  the end of the block's dynamic memory
//
// LLVM later unrolls the library's loops, and then keeps the sums in registers.
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "cuda/machine.h"

#define PREFIX "metal.warpgroup."

enum { PANEL_BYTES = 8192, EIGHT_ROWS_BYTES = 1024 };

static const struct {
  const char *operation, *text;
} plain_forms[] = {
    {"end_copies", "cp.async.commit_group;"},
    {"start_products", "wgmma.fence.sync.aligned;"},
    {"end_products", "wgmma.commit_group.sync.aligned;"},
    {"wait_for_products", "wgmma.wait_group.sync.aligned 1;"},
};

static unsigned number_at(LLVMValueRef call, unsigned index) {
  return (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(call, index));
}

static LLVMValueRef shared_address(gv_ir_t* ir, LLVMValueRef pointer) {
  return LLVMBuildPtrToInt(ir->b, pointer, ir->i32, "");
}

// Each field counts 16 bytes: the start, the way to the next panel, and that to the next eight
// rows. The top bits choose the order of chunks that stdlib/tensors/by_warpgroups.h describes.
static LLVMValueRef describe_panels(gv_ir_t* ir, LLVMValueRef start) {
  LLVMValueRef field =
      gv_ir_apply(ir, LLVMLShr, gv_ir_apply(ir, LLVMAnd, shared_address(ir, start), 0x3ffff), 4);
  int64_t rest = (int64_t)PANEL_BYTES / 16 << 16 | (int64_t)EIGHT_ROWS_BYTES / 16 << 32 | 1L << 62;
  return gv_ir_apply(ir, LLVMOr, LLVMBuildZExt(ir->b, field, ir->i64, ""), rest);
}

// Runs PTX whose first operands are the sums that the call's first two arguments give.
static void update_sums(gv_ir_t* ir, LLVMValueRef call, const char* text, gv_values_t descriptors) {
  unsigned count = number_at(call, 1);
  gv_text_t constraints = {0};
  gv_values_t operands = {0};
  for (unsigned i = 0; i < count; i++) gv_text_string(&constraints, "=f,");
  GV_EACH (descriptor, descriptors) {
    gv_text_string(&constraints, "l,");
    gv_values_add(&operands, descriptor);
  }
  for (unsigned i = 0; i < count; i++) {
    gv_text_format(&constraints, "%u,", i);
    gv_values_add(&operands, gv_cuda_load(ir, ir->f32, LLVMGetOperand(call, 0), 4L * i, 4));
  }
  gv_text_string(&constraints, "~{memory}");
  LLVMValueRef sums = gv_cuda_ptx(ir, text, gv_text_get(&constraints), GV_CUDA_STAYS,
                                  gv_cuda_tuple(ir->f32, count), operands);
  for (unsigned i = 0; i < count; i++) {
    LLVMBuildStore(ir->b, gv_cuda_member(ir, sums, i),
                   gv_ir_offset(ir, LLVMGetOperand(call, 0), gv_ir_i64(ir, 4L * i)));
  }
}

static void lower_product(gv_ir_t* ir, LLVMValueRef call) {
  unsigned count = number_at(call, 1);
  const char* type = number_at(call, 6) ? "bf16" : "f16";
  gv_text_t text = {0};
  gv_text_format(&text, "wgmma.mma_async.sync.aligned.m64n%uk16.f32.%s.%s ", 2 * count, type, type);
  for (unsigned i = 0; i < count; i++) gv_text_format(&text, "%s$%u", i ? ", " : "{", i);
  gv_text_format(&text, "}, $%u, $%u, 1, 1, 1, %d, %d;", count, count + 1, !number_at(call, 4),
                 !number_at(call, 5));
  LLVMValueRef left = describe_panels(ir, LLVMGetOperand(call, 2));
  update_sums(ir, call, gv_text_get(&text),
              GV_VALUES(left, describe_panels(ir, LLVMGetOperand(call, 3))));
}

static LLVMValueRef find_scratch(gv_ir_t* ir, uint32_t size) {
  LLVMValueRef block = gv_cuda_threadgroup_block(ir), start = shared_address(ir, block);
  LLVMValueRef end = LLVMBuildAdd(ir->b, start, gv_cuda_register(ir, "dynamic_smem_size"), "");
  LLVMValueRef aligned =
      gv_ir_apply(ir, LLVMAnd, gv_ir_apply(ir, LLVMSub, end, size), -EIGHT_ROWS_BYTES);
  return gv_ir_offset(ir, block, LLVMBuildSub(ir->b, aligned, start, ""));
}

static void lower(gv_ir_t* ir, LLVMValueRef call, const char* name) {
  const char* text = NULL;
  for (size_t i = 0; i < GV_COUNT(plain_forms); i++) {
    if (strcmp(name, plain_forms[i].operation) == 0) text = plain_forms[i].text;
  }
  if (strcmp(name, "wait_for_copies") == 0) {
    // The fence lets the products see what was copied or stored.
    text =
        gv_ir_format("cp.async.wait_group %u; fence.proxy.async.shared::cta;", number_at(call, 0));
  }
  if (text) {
    gv_cuda_ptx(ir, text, "~{memory}", GV_CUDA_STAYS, ir->none, GV_NO_VALUES);
  } else if (strcmp(name, "copy") == 0) {
    gv_values_t operands = gv_ir_operands(call);
    operands.items[0] = shared_address(ir, operands.items[0]);
    gv_cuda_ptx(ir, "cp.async.cg.shared.global [$0], [$1], 16, $2;", "r,l,r,~{memory}",
                GV_CUDA_STAYS, ir->none, operands);
  } else if (strcmp(name, "multiply") == 0) {
    lower_product(ir, call);
  } else {
    update_sums(ir, call, "wgmma.wait_group.sync.aligned 0;", GV_NO_VALUES);
  }
}

void gv_cuda_lower_warpgroups(gv_ir_kernel_t* kernel) {
  gv_ir_t* ir = gv_ir_open(kernel->module);
  gv_values_t places = gv_ir_calls(ir->module, PREFIX "scratch");
  if (!places.count) return;
  uint32_t size = 0;
  GV_EACH (call, places) size = GV_MAX(size, number_at(call, 0));
  gv_cuda_build(kernel)->description.scratch_size = size + EIGHT_ROWS_BYTES;
  GV_EACH (call, places) {
    gv_ir_before(ir, call);
    gv_ir_replace(call, find_scratch(ir, size));
  }
  GV_EACH (call, gv_ir_calls(ir->module, PREFIX)) {
    gv_ir_before(ir, call);
    lower(ir, call, gv_ir_called(call, PREFIX));
    gv_ir_replace(call, NULL);
  }
}
