// lower-reports: hands logs and failures to the host, in a block of its memory.
//
//   metal.report(record, size)  ->  reserve an entry in the gv_cuda_report_block_t, and fill it
//   metal.trap()                ->  note the command there, and end the thread
//
// The hardware's own trap would take down the context.
#include <stddef.h>

#include "cuda/machine.h"
#include "ir/loop.h"

enum { WORD = 4, ENTRY_HEADER_SIZE = 2 * WORD };

#define MEMBER(ir, block, name) \
  gv_ir_offset(ir, block, gv_ir_i64(ir, offsetof(gv_cuda_report_block_t, name)))

static LLVMValueRef find_block(gv_ir_t* ir) {
  return gv_cuda_device_pointer(ir, gv_ir_call(ir, "cuda.reports", ir->i64, GV_NO_VALUES));
}

static LLVMValueRef find_command(gv_ir_t* ir) {
  return LLVMBuildTrunc(ir->b, gv_ir_call(ir, "cuda.command", ir->i64, GV_NO_VALUES), ir->i32, "");
}

static LLVMValueRef read_fresh(gv_ir_t* ir, LLVMValueRef address) {
  LLVMValueRef load = gv_cuda_load(ir, ir->i32, address, 0, WORD);
  LLVMSetVolatile(load, true);
  return load;
}

static void write_entry(gv_ir_t* ir, LLVMValueRef call, LLVMValueRef entry, LLVMValueRef place) {
  LLVMValueRef record = LLVMGetOperand(call, 0), size = LLVMGetOperand(call, 1);
  LLVMBuildStore(ir->b, size, entry);
  LLVMBuildStore(ir->b, find_command(ir), gv_ir_offset(ir, entry, gv_ir_i64(ir, WORD)));
  LLVMValueRef bytes = gv_ir_offset(ir, entry, gv_ir_i64(ir, ENTRY_HEADER_SIZE));
  LLVMValueRef index = gv_ir_loop_before(ir, place, size, 1);
  gv_cuda_keep_loop(ir, LLVMGetBasicBlockTerminator(LLVMGetInsertBlock(ir->b)));
  LLVMValueRef byte = LLVMBuildLoad2(ir->b, ir->i8, gv_ir_offset(ir, record, index), "");
  LLVMBuildStore(ir->b, byte, gv_ir_offset(ir, bytes, index));
}

static void lower_report(gv_ir_t* ir, LLVMValueRef call) {
  LLVMBuilderRef b = ir->b;
  LLVMValueRef block = find_block(ir), capacity = read_fresh(ir, MEMBER(ir, block, capacity));
  LLVMValueRef padded =
      gv_ir_apply(ir, LLVMAdd, LLVMGetOperand(call, 1), ENTRY_HEADER_SIZE + WORD - 1);
  LLVMValueRef size = gv_ir_apply(ir, LLVMAnd, padded, -WORD);
  LLVMValueRef used = MEMBER(ir, block, used), dropped = MEMBER(ir, block, dropped);

  // A full block is not added to, so its count cannot wrap.
  LLVMValueRef is_open = LLVMBuildICmp(b, LLVMIntULT, read_fresh(ir, used), capacity, "");
  LLVMValueRef when_closed = gv_cuda_branch_before(ir, call, is_open);
  LLVMValueRef when_open = LLVMGetBasicBlockTerminator(LLVMGetInsertBlock(b));
  LLVMValueRef start =
      LLVMBuildAtomicRMW(b, LLVMAtomicRMWBinOpAdd, used, size, LLVMAtomicOrderingMonotonic, false);
  LLVMValueRef entries = gv_ir_offset(ir, block, gv_ir_i64(ir, sizeof(gv_cuda_report_block_t)));
  LLVMValueRef entry = gv_ir_offset(ir, entries, gv_ir_apply(ir, LLVMAnd, start, -WORD));
  LLVMValueRef fits = LLVMBuildICmp(b, LLVMIntULE, LLVMBuildAdd(b, start, size, ""), capacity, "");
  LLVMValueRef when_short = gv_cuda_branch_before(ir, when_open, fits);
  write_entry(ir, call, entry, LLVMGetBasicBlockTerminator(LLVMGetInsertBlock(b)));

  GV_EACH (place, GV_VALUES(when_closed, when_short)) {
    gv_ir_before(ir, place);
    LLVMBuildStore(b, gv_ir_i32(ir, 1), dropped);
  }
  gv_ir_if_before(ir, when_short, LLVMBuildICmp(b, LLVMIntULT, start, capacity, ""));
  LLVMBuildStore(b, gv_ir_i32(ir, 0), entry);
}

static void lower_trap(gv_ir_t* ir, LLVMValueRef call) {
  LLVMValueRef block = find_block(ir), trapped = MEMBER(ir, block, trapped);
  gv_ir_if_before(ir, call, gv_ir_compare(ir, LLVMIntEQ, read_fresh(ir, trapped), 0));
  LLVMBuildAtomicCmpXchg(ir->b, trapped, gv_ir_i32(ir, 0),
                         gv_ir_apply(ir, LLVMAdd, find_command(ir), 1), LLVMAtomicOrderingMonotonic,
                         LLVMAtomicOrderingMonotonic, false);
  gv_ir_before(ir, call);
  gv_cuda_end_thread(ir);
}

void gv_cuda_lower_reports(gv_ir_kernel_t* kernel) {
  gv_ir_t* ir = gv_ir_open(kernel->module);
  GV_EACH (call, gv_ir_calls(kernel->module, "metal.")) {
    bool is_trap = gv_ir_called(call, "metal.trap");
    if (!is_trap && !gv_ir_called(call, "metal.report")) continue;
    gv_ir_before(ir, call);
    (is_trap ? lower_trap : lower_report)(ir, call);
    gv_ir_replace(call, NULL);
    gv_cuda_build(kernel)->description.traits |= GV_CUDA_REPORTS;
  }
}
