// order-lanes: keeps the lanes of a SIMD-group in step where they can talk through memory.
//
//   s[i] += s[i + 16];  s[i] += s[i + 8];   ->  the same, with cuda.order() after each statement
//   if (i == 0) s[0] = x;  y = s[0];        ->  the same, with metal.simd_barrier before the load
//
// LLVM and the assembler see one thread, for which s[i + 8] does not depend on the store to s[i].
// And after a branch the hardware may leave lanes apart. So something must come between two
// accesses of one buffer or threadgroup variable, one of which writes, if no barrier does.
//
// keep-lock-step would make them all volatile, which forbids wide accesses and bypasses the cache.
#include <string.h>

#include "cuda/divergence.h"
#include "cuda/machine.h"
#include "passes/passes.h"

enum { READS = 1, WRITES = 2, UPDATES = 4 };

// Variables are sorted into a few classes for each space, which only makes some seem to overlap.
enum { CLASSES_PER_SPACE = 16, CLASSES = 2 * CLASSES_PER_SPACE, WHOLE_SPACE = 0xffff };

typedef struct access_t {
  unsigned kind;
  uint32_t classes;
  LLVMValueRef own_address;  // If each lane has its own. Accesses at that one need no order.
} access_t;

typedef struct history_t {
  uint8_t kinds[CLASSES];
  LLVMValueRef address[CLASSES];  // That of all those accesses, or NULL.
} history_t;

typedef struct state_t {
  history_t unordered;  // Since lanes were last ordered.
  history_t unmet;      // Since the last threadgroup barrier.
  history_t scattered;  // Made before lanes joined, which have not waited for each other since.
  uint64_t are_apart;
} state_t;

typedef struct orderer_t {
  gv_ir_t* ir;
  gv_map_t classes;  // Of variables.
  history_t all;     // Of the whole kernel.
  bool has_calls;    // Which lanes may start and end apart.
  bool has_added;

  gv_divergence_t divergence;
  bool may_wait;
  gv_map_t starts, ends;  // Each block's states.
  gv_map_t loops;         // The history of each loop that has no barrier.
} orderer_t;

// Accesses ----------------------------------------------------------------------------------------

static uint32_t classes_of(orderer_t* orderer, LLVMValueRef pointer) {
  unsigned space = gv_ir_space(pointer);
  if (space != GV_IR_DEVICE && space != GV_IR_THREADGROUP) return 0;
  unsigned first = space == GV_IR_DEVICE ? 0 : CLASSES_PER_SPACE;
  LLVMValueRef object = gv_llvm_object_unless_null(pointer);
  bool is_argument = LLVMIsAArgument(object) &&
                     strcmp(gv_ir_name(LLVMGetParamParent(object)), GV_IR_ENTRY_NAME) == 0;
  if (!is_argument && !LLVMIsAGlobalVariable(object)) return (uint32_t)WHOLE_SPACE << first;
  uint32_t* class = gv_table_get(&orderer->classes, object);
  if (!class) {
    gv_table_put(&orderer->classes, object, class = gv_ir_allocate(1, sizeof *class));
    *class = UINT32_C(1) << (first + orderer->classes.count % CLASSES_PER_SPACE);
  }
  return *class;
}

static access_t find_access(orderer_t* orderer, LLVMValueRef value) {
  LLVMValueRef address = gv_ir_address(value);
  if (address && !gv_ir_has_flag(value, GV_TEXEL_FLAG)) {
    unsigned kind = LLVMIsALoadInst(value) ? READS : LLVMIsAStoreInst(value) ? WRITES : UPDATES;
    return (access_t){kind, classes_of(orderer, address),
                      gv_varies(&orderer->divergence, address) ? address : NULL};
  }
  if (gv_ir_called(value, "metal.matrix.load")) {
    return (access_t){READS, classes_of(orderer, LLVMGetOperand(value, 0))};
  }
  if (gv_ir_called(value, "metal.matrix.store")) {
    return (access_t){WRITES, classes_of(orderer, LLVMGetOperand(value, 1))};
  }
  return (access_t){0};
}

// A function that was not inlined may do whatever the kernel does.
static history_t history_of(orderer_t* orderer, LLVMValueRef value) {
  if (gv_cuda_is_call(value)) return orderer->all;
  access_t access = find_access(orderer, value);
  history_t history = {0};
  for (uint32_t left = access.classes; left; left &= left - 1) {
    history.kinds[__builtin_ctz(left)] = (uint8_t)access.kind;
    history.address[__builtin_ctz(left)] = access.own_address;
  }
  return history;
}

static void add_history(history_t* to, const history_t* more) {
  for (int i = 0; i < CLASSES; i++) {
    if (!more->kinds[i]) continue;
    to->address[i] = !to->kinds[i] || to->address[i] == more->address[i] ? more->address[i] : NULL;
    to->kinds[i] |= more->kinds[i];
  }
}

// Lanes that are together make their stores in order, and stores that nothing reads need none.
static bool conflicts(const orderer_t* orderer, const history_t* earlier, const history_t* later,
                      bool are_apart) {
  for (int i = 0; i < CLASSES; i++) {
    unsigned both = earlier->kinds[i] | later->kinds[i];
    if (!earlier->kinds[i] || !later->kinds[i]) continue;
    if (earlier->address[i] && earlier->address[i] == later->address[i]) continue;
    if (both & (both - 1)) return true;
    if (both == WRITES && are_apart && orderer->all.kinds[i] != WRITES) return true;
  }
  return false;
}

// Ordering ----------------------------------------------------------------------------------------

// Lanes that come apart to a SIMD-group barrier may leave it apart.
static void follow_order(state_t* state, LLVMValueRef value) {
  if (gv_ir_called(value, "metal.barrier")) *state = (state_t){0};
  if (gv_ir_called(value, "metal.simd_barrier"))
    state->unordered = state->scattered = (history_t){0};
  if (gv_ir_called(value, "cuda.order")) state->unordered = (history_t){0};
}

static void order_before(orderer_t* orderer, state_t* state, LLVMValueRef place,
                         const history_t* coming) {
  gv_ir_t* ir = orderer->ir;
  bool needs_order = conflicts(orderer, &state->unordered, coming, false);
  bool needs_wait = (needs_order && (state->are_apart || orderer->has_calls)) ||
                    conflicts(orderer, &state->scattered, coming, true);
  if (!needs_order && !(needs_wait && orderer->may_wait)) return;
  gv_ir_before(ir, place);
  follow_order(state,
               needs_wait && orderer->may_wait
                   ? gv_ir_call(ir, "metal.simd_barrier", ir->none, GV_VALUES(gv_ir_i32(ir, 0)))
                   : gv_ir_call(ir, "cuda.order", ir->none, GV_NO_VALUES));
  orderer->has_added = true;
}

static state_t* state_in(gv_map_t* states, const void* block) {
  state_t* state = gv_table_get(states, block);
  if (!state) gv_table_put(states, block, state = gv_ir_allocate(1, sizeof *state));
  return state;
}

static state_t start_of(orderer_t* orderer, LLVMBasicBlockRef block) {
  state_t* state = state_in(&orderer->starts, block);
  GV_EACH (from, gv_ir_predecessors(block)) {
    const state_t* end = state_in(&orderer->ends, from);
    add_history(&state->unordered, &end->unordered);
    add_history(&state->unmet, &end->unmet);
    add_history(&state->scattered, &end->scattered);
    state->are_apart |= end->are_apart;
  }
  if (gv_table_get(&orderer->divergence.joins, block)) {
    add_history(&state->scattered, &state->unmet);
    state->are_apart = true;
  }
  return *state;
}

// Tells whether the state at the block's end has changed.
static bool order_block(orderer_t* orderer, LLVMBasicBlockRef block) {
  state_t state = start_of(orderer, block);
  GV_EACH (value, gv_ir_block_instructions(block)) {
    follow_order(&state, value);
    if (!find_access(orderer, value).classes && !gv_cuda_is_call(value)) continue;
    history_t coming = history_of(orderer, value);
    order_before(orderer, &state, value, &coming);
    add_history(&state.unordered, &coming);
    add_history(&state.unmet, &coming);
  }
  // What a loop must wait for, it waits for once, before it starts.
  LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
  LLVMBasicBlockRef next = LLVMGetNumSuccessors(last) == 1 ? LLVMGetSuccessor(last, 0) : NULL;
  const history_t* loop = gv_table_get(&orderer->loops, next);
  if (loop && !gv_flow_in_loop(orderer->divergence.flow, next, block)) {
    order_before(orderer, &state, last, loop);
  }
  state_t* end = state_in(&orderer->ends, block);
  bool has_changed = memcmp(end, &state, sizeof state) != 0;
  *end = state;
  return has_changed;
}

// A lane that has taken a lock must not wait for the lanes that are still asking for it.
static bool may_take_lock(const gv_flow_t* flow, LLVMValueRef value) {
  LLVMOpcode opcode = gv_ir_opcode(value);
  bool asks = opcode == LLVMAtomicCmpXchg || opcode == LLVMAtomicRMW ||
              (opcode == LLVMLoad && LLVMIsAtomic(value));
  return asks && LLVMGetFirstUse(value) && gv_flow_loop(flow, LLVMGetInstructionParent(value));
}

// The assembler would move a lock's release past a later wait, for lanes that still want the lock.
static void keep_releases(gv_ir_t* ir, LLVMValueRef function) {
  gv_flow_t* flow = gv_flow_analyze(function);
  gv_values_t instructions = gv_ir_instructions(function);
  bool takes_locks = false, waits = false;
  GV_EACH (value, instructions) {
    takes_locks |= may_take_lock(flow, value);
    waits |= gv_ir_joins_lanes(value) || gv_cuda_is_call(value);
  }
  GV_EACH (value, takes_locks && waits ? instructions : GV_NO_VALUES) {
    if (!gv_ir_address(value) || !LLVMIsAtomic(value) || LLVMIsALoadInst(value)) continue;
    gv_ir_after(ir, value);
    gv_ir_call(ir, "cuda.order", ir->none, GV_NO_VALUES);
  }
  gv_flow_free(flow);
}

static void survey_loops(orderer_t* orderer, LLVMValueRef function) {
  const gv_flow_t* flow = orderer->divergence.flow;
  gv_map_t with_barriers = {0};
  GV_EACH (value, gv_ir_instructions(function)) {
    orderer->may_wait &= !may_take_lock(flow, value);
    bool is_barrier = gv_ir_called(value, "metal.barrier");
    if (!is_barrier && !find_access(orderer, value).classes) continue;
    history_t own = history_of(orderer, value);
    for (LLVMBasicBlockRef loop = gv_flow_loop(flow, LLVMGetInstructionParent(value)); loop;
         loop = gv_flow_outer_loop(flow, loop)) {
      history_t* history = gv_table_get(&orderer->loops, loop);
      if (!history) gv_table_put(&orderer->loops, loop, history = gv_ir_allocate(1, sizeof own));
      if (is_barrier && gv_table_mark(&with_barriers, loop)) *history = (history_t){0};
      if (!gv_table_get(&with_barriers, loop)) add_history(history, &own);
    }
  }
}

static void order_function(orderer_t* orderer, LLVMValueRef function) {
  orderer->divergence = gv_divergence_analyze(function);
  orderer->may_wait = true;
  survey_loops(orderer, function);
  for (bool has_changed = true; has_changed;) {
    has_changed = false;
    LLVMBasicBlockRef block;
    for (size_t i = 0; (block = gv_flow_block(orderer->divergence.flow, i)); i++) {
      has_changed |= order_block(orderer, block);
    }
  }
}

void gv_cuda_order_lanes(gv_ir_kernel_t* kernel) {
  orderer_t orderer = {gv_ir_open(kernel->module)};
  orderer.has_calls = gv_ir_functions(kernel->module).count > 1;
  GV_EACH (value, gv_ir_all_instructions(kernel->module)) {
    if (!find_access(&orderer, value).classes) continue;
    history_t own = history_of(&orderer, value);
    add_history(&orderer.all, &own);
  }
  GV_EACH (function, gv_ir_functions(kernel->module)) keep_releases(orderer.ir, function);
  if (!conflicts(&orderer, &orderer.all, &orderer.all, false)) return;
  GV_EACH (function, gv_ir_functions(kernel->module)) order_function(&orderer, function);
  if (orderer.has_added) gv_cuda_build(kernel)->description.traits |= GV_CUDA_SEES_LANES;
}
