// add-cuda-entry: wraps the kernel in a CUDA entry point, for one variant.
//
//   void @kernel(ptr %x, ptr %n)  ->  ptx_kernel void @galvan_NAME(ptr byval %parameters) {
//                                       find the arguments and the thread's place;
//                                       if (the thread is in the grid) the kernel's body
//                                     }
//
// A flat variant numbers its blocks in one dimension, which fits any grid. If it can, it also runs
// one threadgroup after another, so that a launch of any size covers an indirect grid.
#include <ctype.h>
#include <llvm-c/DebugInfo.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "cuda/machine.h"
#include "cuda/place.h"
#include "ir/loop.h"
#include "llvm/bridge.h"

enum { FIRST_THAT_STARTS_EARLY = 90, PTX_KERNEL = 71, THREADGROUP_OFFSETS = 0xffe0 };

typedef struct entry_t {
  gv_ir_t* ir;
  gv_cuda_build_t* build;
  LLVMValueRef kernel, function, parameters;
  gv_place_t place;
} entry_t;

// Parameters --------------------------------------------------------------------------------------

static uint32_t capacity_of(const entry_t* entry, uint32_t index) {
  uint32_t natural = gv_cuda_natural_capacity(entry->kernel, index);
  uint32_t capacities[] = {natural, 0, GV_CUDA_SMALL_VALUE_SIZE, GV_CUDA_LARGE_VALUE_SIZE};
  uint64_t variant = entry->build->variant;
  if (variant & GV_CUDA_VARIANT_ADDRESSES) return 0;
  return index < GV_CUDA_PASSING_COUNT ? capacities[variant >> 2 * index & 3] : natural;
}

static void lay_out_parameters(const entry_t* entry) {
  gv_cuda_description_t* description = &entry->build->description;
  description->slot_count = LLVMCountParams(entry->kernel);
  entry->build->slots = gv_ir_allocate(description->slot_count + 1, sizeof(gv_cuda_slot_t));
  uint64_t size = sizeof(gv_cuda_header_t);
  for (uint32_t i = 0; i < description->slot_count; i++) {
    uint32_t capacity = capacity_of(entry, i);
    if (capacity) size = gv_align_up(size, GV_CUDA_VALUE_ALIGNMENT);
    entry->build->slots[i] = (gv_cuda_slot_t){(uint32_t)size, capacity};
    size += capacity ? capacity : sizeof(uint64_t);
  }
  description->parameter_size = (uint32_t)gv_align_up(size, GV_CUDA_VALUE_ALIGNMENT);
}

static LLVMValueRef find_argument(const entry_t* entry, uint32_t index) {
  gv_ir_t* ir = entry->ir;
  gv_cuda_slot_t slot = entry->build->slots[index];
  LLVMValueRef parameter = LLVMGetParam(entry->kernel, index);
  if (gv_ir_space(parameter) == GV_IR_THREADGROUP) {
    uint32_t first = 0;
    while (gv_ir_space(LLVMGetParam(entry->kernel, first)) != GV_IR_THREADGROUP) first++;
    if (index == first) return gv_cuda_threadgroup_block(ir);
    // The mask shows the assembler how the block is aligned.
    LLVMValueRef offset = gv_cuda_load(ir, ir->i32, entry->parameters, slot.offset, 8);
    return gv_ir_offset(ir, gv_cuda_threadgroup_block(ir),
                        gv_ir_apply(ir, LLVMAnd, offset, THREADGROUP_OFFSETS));
  }
  LLVMValueRef pointer =
      slot.capacity ? gv_ir_offset(ir, entry->parameters, gv_ir_i64(ir, slot.offset))
                    : gv_cuda_device_pointer(
                          ir, gv_cuda_load(ir, ir->i64, entry->parameters, slot.offset, 8));
  if (LLVMTypeOf(pointer) == LLVMTypeOf(parameter)) return pointer;
  // move-constants undoes these casts.
  if (!slot.capacity) pointer = LLVMBuildAddrSpaceCast(ir->b, pointer, ir->pointer, "");
  return LLVMBuildAddrSpaceCast(ir->b, pointer, LLVMTypeOf(parameter), "");
}

// The function ------------------------------------------------------------------------------------

static void name_symbol(const char* name, char out_symbol[GV_CUDA_SYMBOL_SIZE]) {
  (void)snprintf(out_symbol, GV_CUDA_SYMBOL_SIZE, "galvan_%s", name ? name : GV_IR_ENTRY_NAME);
  for (char* at = out_symbol; *at; at++) {
    if (!isalnum((unsigned char)*at)) *at = '_';
  }
}

// The most threads that a block may have caps the registers of each.
static void bound_registers(const entry_t* entry, uint32_t declared_threads) {
  uint32_t bound = GV_CUDA_BOUND_OF(entry->build->variant);
  uint32_t declared = (uint32_t)gv_align_up(declared_threads, GV_CUDA_LANES);
  uint32_t threads = declared && declared < GV_CUDA_MAX_THREADS ? declared : 0;
  if (bound) threads = threads ? GV_MIN(threads, bound) : bound;
  if (threads) gv_cuda_set_attribute(entry->function, "nvvm.maxntid", gv_ir_format("%u", threads));
  // Left to itself, the assembler spills a kernel's matrices sooner than give up a second block.
  if (entry->build->variant & GV_CUDA_VARIANT_PAIRED) {
    gv_cuda_set_attribute(entry->function, "nvvm.minctasm", "2");
  } else if (bound && entry->build->has_matrices) {
    gv_cuda_set_attribute(entry->function, "nvvm.minctasm", "1");
  }
}

static void declare(entry_t* entry, const galvan_kernel_info_t* info) {
  static const char read_only[] = "nvvm.grid_constant";
  gv_ir_t* ir = entry->ir;
  gv_cuda_description_t* description = &entry->build->description;
  name_symbol(info->name, description->symbol);
  LLVMValueRef namesake = LLVMGetNamedFunction(ir->module, description->symbol);
  if (!namesake) namesake = LLVMGetNamedGlobal(ir->module, description->symbol);
  if (namesake) LLVMSetValueName2(namesake, "namesake", strlen("namesake"));
  entry->function = LLVMAddFunction(ir->module, description->symbol,
                                    LLVMFunctionType(ir->none, &ir->pointer, 1, false));
  LLVMSetFunctionCallConv(entry->function, PTX_KERNEL);
  gv_cuda_describe_function(entry->function);
  bound_registers(entry, info->max_threads_per_threadgroup);
  entry->parameters = LLVMGetParam(entry->function, 0);
  LLVMSetParamAlignment(entry->parameters, GV_CUDA_VALUE_ALIGNMENT);
  LLVMAddAttributeAtIndex(
      entry->function, 1,
      LLVMCreateTypeAttribute(ir->context,
                              LLVMGetEnumAttributeKindForName("byval", strlen("byval")),
                              LLVMArrayType2(ir->i8, description->parameter_size)));
  LLVMAddAttributeAtIndex(
      entry->function, 1,
      LLVMCreateStringAttribute(ir->context, read_only, strlen(read_only), "", 0));
}

// Runs the thread if it exists. The kernel's blocks move here, with their source positions.
static void run_thread(entry_t* entry, LLVMValueRef next) {
  gv_ir_t* ir = entry->ir;
  gv_place_thread(ir, entry->build, entry->parameters, &entry->place);
  for (uint32_t i = 0; i < LLVMCountParams(entry->kernel); i++) {
    LLVMReplaceAllUsesWith(LLVMGetParam(entry->kernel, i), find_argument(entry, i));
  }
  gv_ir_if_before(ir, next, entry->place.exists);
  LLVMValueRef jump = LLVMGetBasicBlockTerminator(LLVMGetInsertBlock(ir->b));
  LLVMSetSuccessor(jump, 0, LLVMGetEntryBasicBlock(entry->kernel));
  GV_EACH (instruction, gv_ir_instructions(entry->kernel)) {
    if (LLVMIsAAllocaInst(instruction)) {
      LLVMInstructionRemoveFromParent(instruction);
      LLVMPositionBuilderBefore(ir->b,
                                LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(entry->function)));
      LLVMInsertIntoBuilder(ir->b, instruction);
    } else if (LLVMIsAReturnInst(instruction)) {
      gv_ir_before(ir, instruction);
      LLVMBuildBr(ir->b, LLVMGetInstructionParent(next));
      gv_ir_replace(instruction, NULL);
    }
  }
  LLVMSetSubprogram(entry->function, LLVMGetSubprogram(entry->kernel));
  gv_llvm_move_body(entry->kernel, entry->function);
  LLVMDeleteFunction(entry->kernel);
  gv_ir_before(ir, jump);
  gv_place_answer(ir, entry->function, &entry->place);
}

// Flat grids --------------------------------------------------------------------------------------

static LLVMValueRef widen(gv_ir_t* ir, LLVMValueRef value) {
  return LLVMBuildZExt(ir->b, value, ir->i64, "");
}

static void read_indirect_grid(entry_t* entry, LLVMValueRef next) {
  gv_ir_t* ir = entry->ir;
  LLVMValueRef(*facts)[3] = entry->place.facts;
  LLVMValueRef counts =
      gv_cuda_load(ir, ir->i64, entry->parameters, offsetof(gv_cuda_header_t, counts), 8);
  LLVMValueRef is_indirect = gv_ir_compare(ir, LLVMIntNE, counts, 0);
  for (int axis = 0; axis < 3; axis++) {
    LLVMValueRef variable = gv_ir_variable(ir, ir->i32);
    LLVMBuildStore(ir->b, facts[GV_PLACE_GROUPS][axis], variable);
    gv_ir_if_before(ir, next, is_indirect);
    LLVMValueRef count =
        gv_cuda_load(ir, ir->i32, gv_cuda_device_pointer(ir, counts), 4L * axis, 4);
    LLVMBuildStore(ir->b, count, variable);
    gv_ir_before(ir, next);
    facts[GV_PLACE_GROUPS][axis] = LLVMBuildLoad2(ir->b, ir->i32, variable, "");
    LLVMValueRef threads =
        LLVMBuildMul(ir->b, facts[GV_PLACE_GROUPS][axis], facts[GV_PLACE_GROUP_SIZE][axis], "");
    facts[GV_PLACE_THREADS][axis] =
        LLVMBuildSelect(ir->b, is_indirect, threads, facts[GV_PLACE_THREADS][axis], "");
  }
}

static void unflatten(entry_t* entry, LLVMValueRef index) {
  gv_ir_t* ir = entry->ir;
  for (int axis = 0; axis < 3; axis++) {
    LLVMValueRef count = widen(ir, entry->place.facts[GV_PLACE_GROUPS][axis]);
    LLVMValueRef own = axis < 2 ? LLVMBuildURem(ir->b, index, count, "") : index;
    entry->place.facts[GV_PLACE_GROUP][axis] = LLVMBuildTrunc(ir->b, own, ir->i32, "");
    index = LLVMBuildUDiv(ir->b, index, count, "");
  }
}

// Waits until every thread has returned, and goes on to the block's next threadgroup.
static void close_loop(gv_ir_t* ir, LLVMValueRef index, LLVMValueRef step, LLVMValueRef jump) {
  LLVMBasicBlockRef wait = gv_llvm_split_before(jump);
  gv_ir_before(ir, jump);
  LLVMValueRef next = LLVMBuildAdd(ir->b, index, step, "");
  LLVMBuildCondBr(ir->b, gv_cuda_meet_block(ir, false), wait, LLVMGetInstructionParent(index));
  gv_ir_replace(jump, NULL);
  LLVMAddIncoming(index, &next, &wait, 1);
}

static void run_flat_block(entry_t* entry, LLVMValueRef end) {
  gv_ir_t* ir = entry->ir;
  LLVMBuilderRef b = ir->b;
  read_indirect_grid(entry, end);
  LLVMValueRef count = gv_ir_i64(ir, 1), width = widen(ir, gv_cuda_register(ir, "nctaid.x"));
  for (int axis = 0; axis < 3; axis++) {
    count = LLVMBuildMul(b, count, widen(ir, entry->place.facts[GV_PLACE_GROUPS][axis]), "");
  }
  LLVMValueRef step = LLVMBuildMul(b, width, widen(ir, gv_cuda_register(ir, "nctaid.y")), "");
  LLVMValueRef first = LLVMBuildMul(b, width, widen(ir, gv_cuda_register(ir, "ctaid.y")), "");
  first = LLVMBuildAdd(b, first, widen(ir, gv_cuda_register(ir, "ctaid.x")), "");
  LLVMBasicBlockRef before = LLVMGetInsertBlock(b);
  gv_ir_at_start(ir, gv_llvm_split_before(end));
  LLVMValueRef index = LLVMBuildPhi(b, ir->i64, "");
  LLVMAddIncoming(index, &first, &before, 1);
  gv_ir_if_before(ir, end, LLVMBuildICmp(b, LLVMIntULT, index, count, ""));
  LLVMValueRef jump = LLVMGetBasicBlockTerminator(LLVMGetInsertBlock(b));
  unflatten(entry, index);
  run_thread(entry, jump);
  if (entry->build->description.traits & GV_CUDA_LOOPS) close_loop(ir, index, step, jump);
}

static void choose_traits(gv_ir_t* ir, gv_cuda_build_t* build) {
  uint32_t* traits = &build->description.traits;
  if (build->variant & GV_CUDA_VARIANT_FLAT) *traits |= GV_CUDA_IS_FLAT | GV_CUDA_IS_LINEAR;
  if (gv_ir_functions(ir->module).count > 1) *traits |= GV_CUDA_CALLS;
  if (build->has_matrices) *traits |= GV_CUDA_IS_LINEAR;
  if (gv_ir_calls(ir->module, "metal.input.thread_index_in_simdgroup").count) {
    *traits |= GV_CUDA_SEES_LANES;
  }
}

void gv_cuda_add_entry(gv_ir_kernel_t* kernel) {
  gv_ir_t* ir = gv_ir_open(kernel->module);
  entry_t entry = {ir, gv_cuda_build(kernel), LLVMGetNamedFunction(ir->module, GV_IR_ENTRY_NAME)};
  choose_traits(ir, entry.build);
  lay_out_parameters(&entry);
  declare(&entry, &kernel->info);
  LLVMPositionBuilderAtEnd(ir->b, LLVMAppendBasicBlockInContext(ir->context, entry.function, ""));
  LLVMValueRef end = LLVMBuildRetVoid(ir->b);
  gv_ir_before(ir, end);
  // The block may have started before the previous kernel's writes have landed. Inviting the next
  // kernel in with `launch_dependents` gains little, and slows a grid of many small blocks by half.
  if (entry.build->capability >= FIRST_THAT_STARTS_EARLY) {
    gv_ir_call(ir, "llvm.nvvm.griddepcontrol.wait", ir->none, GV_NO_VALUES);
  }
  gv_place_read_header(ir, entry.parameters, &entry.place);
  if (entry.build->description.traits & GV_CUDA_IS_FLAT) {
    run_flat_block(&entry, end);
    return;
  }
  for (int axis = 0; axis < 3; axis++) {
    entry.place.facts[GV_PLACE_GROUP][axis] =
        gv_cuda_register(ir, gv_ir_format("ctaid.%c", 'x' + axis));
  }
  run_thread(&entry, end);
}
