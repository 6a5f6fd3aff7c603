// relax-spins: makes a loop that waits for another thread let that thread run.
//
//   while (!load(flag)) {}                    ->  while (!load(flag)) yield;
//   while (exchange(lock, 1)) {} work; unlock  ->  do { if (!exchange(lock, 1)) { work; unlock; } }
//                                                  while (it did not)
//
// The first lets other SIMD-groups run. The second is for a lock that a lane of the same SIMD-group
// holds, which would wait at the loop's end for the lanes that wait for it. So those lanes go round
// by way of the place where the lock is released.
#include "cpu/passes.h"
#include "ir/loop.h"
#include "llvm/bridge.h"
#include "passes/passes.h"

typedef struct spin_t spin_t;
struct spin_t {
  LLVMValueRef read;
  LLVMBasicBlockRef header;
  LLVMValueRef meeting;  // The instruction before which the lanes that spin wait, or NULL.
  gv_values_t jumps;     // Back to the header.
  spin_t* next;
};

// Finding spins -----------------------------------------------------------------------------------

static bool in_loop(const gv_flow_t* flow, LLVMBasicBlockRef header, LLVMValueRef value) {
  return LLVMIsAInstruction(value) &&
         gv_flow_in_loop(flow, header, LLVMGetInstructionParent(value));
}

// A compare-and-exchange that tries again with what it found waits for no one.
static bool polls(const gv_flow_t* flow, LLVMBasicBlockRef header, LLVMValueRef instruction) {
  if (!gv_ir_address(instruction) || LLVMIsAStoreInst(instruction)) return false;
  if (LLVMIsAAtomicCmpXchgInst(instruction)) {
    return !in_loop(flow, header, LLVMGetOperand(instruction, 1));
  }
  return LLVMIsAtomic(instruction) ||
         (LLVMGetVolatile(instruction) && !gv_ir_has_flag(instruction, GV_LOCK_STEP_FLAG));
}

static bool decides_a_branch(const gv_flow_t* flow, LLVMBasicBlockRef header, LLVMValueRef read) {
  gv_values_t reached = {0};
  gv_map_t seen = {0};
  gv_values_add(&reached, read);
  for (size_t i = 0; i < reached.count; i++) {
    if (LLVMIsATerminatorInst(reached.items[i])) return true;
    GV_EACH (user, gv_ir_users(reached.items[i])) {
      if (in_loop(flow, header, user) && gv_table_mark(&seen, user)) gv_values_add(&reached, user);
    }
  }
  return false;
}

static const spin_t* find(const spin_t* spins, LLVMBasicBlockRef header, LLVMValueRef read) {
  while (spins && spins->header != header && spins->read != read) spins = spins->next;
  return spins;
}

static spin_t* find_spins(const gv_flow_t* flow, LLVMValueRef function) {
  spin_t* spins = NULL;
  GV_EACH (read, gv_ir_instructions(function)) {
    for (LLVMBasicBlockRef loop = gv_flow_loop(flow, LLVMGetInstructionParent(read)); loop;
         loop = gv_flow_outer_loop(flow, loop)) {
      if (!polls(flow, loop, read) || !decides_a_branch(flow, loop, read)) continue;
      if (find(spins, loop, NULL)) break;
      spin_t* spin = gv_ir_allocate(1, sizeof *spin);
      *spin = (spin_t){read, loop, .next = spins};
      GV_EACH (jump, gv_ir_users(LLVMBasicBlockAsValue(loop))) {
        if (in_loop(flow, loop, jump)) gv_values_add(&spin->jumps, jump);
      }
      spins = spin;
      break;
    }
  }
  return spins;
}

// Finding releases --------------------------------------------------------------------------------

typedef struct search_t {
  const gv_flow_t* flow;
  const spin_t *spins, *spin;
  bool needs_same_address;
} search_t;

static bool releases(const search_t* search, LLVMValueRef instruction) {
  LLVMValueRef address = gv_ir_address(instruction), lock = gv_ir_address(search->spin->read);
  if (!address || LLVMIsALoadInst(instruction) || find(search->spins, NULL, instruction) ||
      in_loop(search->flow, search->spin->header, instruction)) {
    return false;
  }
  if (search->needs_same_address) return address == lock;
  return (LLVMIsAtomic(instruction) || LLVMGetVolatile(instruction)) &&
         gv_llvm_object(address) == gv_llvm_object(lock);
}

// The last release in a block. Sets `*out_is_joint` if the lanes must be together before that.
static LLVMValueRef last_release(const search_t* search, LLVMBasicBlockRef block,
                                 bool* out_is_joint) {
  LLVMValueRef found = NULL;
  GV_EACH (instruction, gv_ir_block_instructions(block)) {
    if (gv_ir_joins_lanes(instruction) || gv_ir_called(instruction, "metal.barrier")) {
      *out_is_joint |= !found && !in_loop(search->flow, search->spin->header, instruction);
      break;
    }
    if (releases(search, instruction)) found = instruction;
  }
  return found;
}

// The first place that every lane passes after it has released the lock.
static LLVMValueRef find_meeting(const search_t* search) {
  LLVMBasicBlockRef meeting = search->spin->header;
  bool has_release = false;
  gv_values_t reached = {0};
  gv_map_t seen = {0};
  gv_values_add(&reached, LLVMBasicBlockAsValue(meeting));
  for (size_t i = 0; i < reached.count && meeting; i++) {
    LLVMBasicBlockRef block = LLVMValueAsBasicBlock(reached.items[i]);
    bool is_joint = false;
    if (last_release(search, block, &is_joint)) {
      meeting = gv_flow_common_postdominator(search->flow, meeting, block);
      has_release = true;
      if (search->needs_same_address) continue;
    }
    GV_EACH (next, is_joint ? GV_NO_VALUES : gv_ir_successors(block)) {
      if (gv_table_mark(&seen, next)) gv_values_add(&reached, next);
    }
  }
  if (!has_release || !meeting) return NULL;
  LLVMValueRef last = last_release(search, meeting, &(bool){false});
  LLVMValueRef place = last ? LLVMGetNextInstruction(last) : LLVMGetFirstInstruction(meeting);
  while (LLVMIsAPHINode(place)) place = LLVMGetNextInstruction(place);
  return place;
}

// Changing them -----------------------------------------------------------------------------------

static void add_yields(gv_ir_t* ir, spin_t* spin) {
  for (size_t i = 0; i < spin->jumps.count; i++) {
    LLVMBasicBlockRef from = LLVMGetInstructionParent(spin->jumps.items[i]);
    spin->jumps.items[i] = LLVMGetBasicBlockTerminator(gv_llvm_split_edge(from, spin->header));
    gv_ir_before(ir, spin->jumps.items[i]);
    gv_ir_call(ir, GV_CPU_YIELD, ir->none, GV_NO_VALUES);
  }
}

// No value lives across blocks here, so edges can move freely.
static void reroute(gv_ir_t* ir, const spin_t* spin) {
  LLVMBasicBlockRef before = LLVMGetInstructionParent(spin->meeting);
  LLVMBasicBlockRef meeting = LLVMGetSuccessor(spin->meeting, 0);
  gv_ir_at_start(ir, meeting);
  LLVMValueRef retries = LLVMBuildPhi(ir->b, ir->i1, "");
  LLVMAddIncoming(retries, &(LLVMValueRef){gv_ir_constant(ir->i1, 0)}, &before, 1);
  GV_EACH (jump, spin->jumps) {
    LLVMSetSuccessor(jump, 0, meeting);
    LLVMAddIncoming(retries, &(LLVMValueRef){gv_ir_constant(ir->i1, 1)},
                    &(LLVMBasicBlockRef){LLVMGetInstructionParent(jump)}, 1);
  }
  gv_ir_if_before(ir, LLVMGetNextInstruction(retries), retries);
  LLVMSetSuccessor(LLVMGetBasicBlockTerminator(LLVMGetInsertBlock(ir->b)), 0, spin->header);
}

static void relax(gv_ir_kernel_t* kernel, gv_ir_t* ir, LLVMValueRef function) {
  gv_flow_t* flow = gv_flow_analyze(function);
  spin_t* spins = find_spins(flow, function);
  bool has_locks = false;
  for (spin_t* spin = spins; spin; spin = spin->next) {
    spin->meeting = find_meeting(&(search_t){flow, spins, spin, true});
    if (!spin->meeting) spin->meeting = find_meeting(&(search_t){flow, spins, spin, false});
    has_locks |= spin->meeting != NULL;
  }
  gv_flow_free(flow);
  for (spin_t* spin = spins; spin; spin = spin->next) add_yields(ir, spin);
  if (!has_locks) return;

  for (spin_t* spin = spins; spin; spin = spin->next) {
    if (!spin->meeting) continue;
    LLVMBasicBlockRef before = LLVMGetInstructionParent(spin->meeting);
    gv_llvm_split_before(spin->meeting);
    spin->meeting = LLVMGetBasicBlockTerminator(before);
  }
  gv_ir_run_llvm(kernel, "function(reg2mem)");
  for (spin_t* spin = spins; spin; spin = spin->next) {
    if (spin->meeting) reroute(ir, spin);
  }
  gv_ir_run_llvm(kernel, "function(mem2reg)");
}

void gv_cpu_relax_spins(gv_ir_kernel_t* kernel) {
  gv_ir_t* ir = gv_ir_open(kernel->module);
  GV_EACH (function, gv_ir_functions(kernel->module)) relax(kernel, ir, function);
}
