#include "cuda/place.h"

#include <stddef.h>
#include <string.h>

#include "cuda/machine.h"
#include "ir/loop.h"

#define FRAME "cuda.frame"

static const char* const operations[GV_PLACE_FACT_COUNT] = {
    [GV_PLACE_POSITION] = "metal.input.thread_position_in_grid",
    [GV_PLACE_LOCAL] = "metal.input.thread_position_in_threadgroup",
    [GV_PLACE_GROUP] = "metal.input.threadgroup_position_in_grid",
    [GV_PLACE_THREADS] = "metal.input.threads_per_grid",
    [GV_PLACE_EXTENT] = "metal.input.threads_per_threadgroup",
    [GV_PLACE_GROUP_SIZE] = "metal.input.dispatch_threads_per_threadgroup",
    [GV_PLACE_GROUPS] = "metal.input.threadgroups_per_grid",
    [GV_PLACE_INDEX] = "metal.input.thread_index_in_threadgroup",
    [GV_PLACE_LANE] = "metal.input.thread_index_in_simdgroup",
    [GV_PLACE_ALL_LANES] = "cuda.all_lanes",
    [GV_PLACE_REPORTS] = "cuda.reports",
    [GV_PLACE_COMMAND] = "cuda.command",
};

#define READ(ir, header, type, name, axis) \
  gv_cuda_load(ir, (ir)->type, header, offsetof(gv_cuda_header_t, name) + 4L * (axis), 4)

void gv_place_read_header(gv_ir_t* ir, LLVMValueRef header, gv_place_t* place) {
  for (int axis = 0; axis < 3; axis++) {
    place->facts[GV_PLACE_THREADS][axis] = READ(ir, header, i32, threads, axis);
    place->facts[GV_PLACE_GROUPS][axis] = READ(ir, header, i32, groups, axis);
    place->facts[GV_PLACE_GROUP_SIZE][axis] = READ(ir, header, i32, group_size, axis);
  }
  place->facts[GV_PLACE_REPORTS][0] = READ(ir, header, i64, reports, 0);
  place->facts[GV_PLACE_COMMAND][0] = READ(ir, header, i64, command, 0);
}

// Placing a thread --------------------------------------------------------------------------------

static LLVMValueRef multiply_add(gv_ir_t* ir, LLVMValueRef a, LLVMValueRef b, LLVMValueRef c) {
  return LLVMBuildAdd(ir->b, LLVMBuildMul(ir->b, a, b, ""), c, "");
}

// Exact for numbers up to 1,024.
static LLVMValueRef divide_quickly(gv_ir_t* ir, LLVMValueRef number, LLVMValueRef reciprocal) {
  return gv_ir_apply(ir, LLVMLShr, LLVMBuildMul(ir->b, number, reciprocal, ""),
                     GV_CUDA_RECIPROCAL_BITS);
}

static LLVMValueRef remainder_of(gv_ir_t* ir, LLVMValueRef number, LLVMValueRef quotient,
                                 LLVMValueRef divisor) {
  return LLVMBuildSub(ir->b, number, LLVMBuildMul(ir->b, quotient, divisor, ""), "");
}

static void place_in_linear_block(gv_ir_t* ir, LLVMValueRef header, bool can_be_partial,
                                  gv_place_t* place) {
  LLVMBuilderRef b = ir->b;
  LLVMValueRef* extent = place->facts[GV_PLACE_EXTENT];
  LLVMValueRef index = place->facts[GV_PLACE_INDEX][0];
  LLVMValueRef row = can_be_partial
                         ? LLVMBuildUDiv(b, index, extent[0], "")
                         : divide_quickly(ir, index, READ(ir, header, i32, x_reciprocal, 0));
  LLVMValueRef plane = can_be_partial
                           ? LLVMBuildUDiv(b, row, extent[1], "")
                           : divide_quickly(ir, row, READ(ir, header, i32, y_reciprocal, 0));
  place->facts[GV_PLACE_LOCAL][0] = remainder_of(ir, index, row, extent[0]);
  place->facts[GV_PLACE_LOCAL][1] = remainder_of(ir, row, plane, extent[1]);
  place->facts[GV_PLACE_LOCAL][2] = plane;
  LLVMValueRef count = LLVMBuildMul(b, LLVMBuildMul(b, extent[0], extent[1], ""), extent[2], "");
  place->exists = LLVMBuildICmp(b, LLVMIntULT, index, count, "");
}

static LLVMValueRef threads_left(gv_ir_t* ir, const gv_place_t* place, int axis) {
  return remainder_of(ir, place->facts[GV_PLACE_THREADS][axis], place->facts[GV_PLACE_GROUP][axis],
                      place->facts[GV_PLACE_GROUP_SIZE][axis]);
}

static void cut_extent(gv_ir_t* ir, gv_place_t* place) {
  for (int axis = 0; axis < 3; axis++) {
    LLVMValueRef* extent = &place->facts[GV_PLACE_EXTENT][axis];
    *extent = gv_ir_intrinsic(ir, "llvm.umin", ir->i32,
                              GV_VALUES(threads_left(ir, place, axis), *extent));
  }
}

static LLVMValueRef is_inside(gv_ir_t* ir, const gv_place_t* place) {
  LLVMValueRef all = gv_ir_constant(ir->i1, 1);
  for (int axis = 0; axis < 3; axis++) {
    LLVMValueRef fits = LLVMBuildICmp(ir->b, LLVMIntULT, place->facts[GV_PLACE_LOCAL][axis],
                                      place->facts[GV_PLACE_EXTENT][axis], "");
    all = LLVMBuildAnd(ir->b, all, fits, "");
  }
  return all;
}

// All of this is behind a branch, because it would slow a short kernel by a tenth.
static void end_threads_outside(gv_ir_t* ir, LLVMValueRef header, gv_place_t* place) {
  LLVMValueRef has_edges = gv_ir_compare(ir, LLVMIntNE, READ(ir, header, i32, has_edges, 0), 0);
  LLVMValueRef *extent = place->facts[GV_PLACE_EXTENT], kept[3], found[3];
  for (int axis = 0; axis < 3; axis++) {
    LLVMBuildStore(ir->b, extent[axis], kept[axis] = gv_ir_variable(ir, ir->i32));
  }
  for (int axis = 0; axis < 3; axis++) found[axis] = LLVMBuildLoad2(ir->b, ir->i32, kept[axis], "");
  gv_ir_if_before(ir, found[0], has_edges);
  LLVMValueRef last = LLVMGetBasicBlockTerminator(LLVMGetInsertBlock(ir->b));
  cut_extent(ir, place);
  for (int axis = 0; axis < 3; axis++) LLVMBuildStore(ir->b, extent[axis], kept[axis]);
  gv_ir_if_before(ir, last, LLVMBuildNot(ir->b, is_inside(ir, place), ""));
  gv_cuda_end_thread(ir);
  gv_ir_after(ir, found[2]);
  memcpy(extent, found, sizeof found);
}

static void place_in_shaped_block(gv_ir_t* ir, const gv_cuda_build_t* build, LLVMValueRef header,
                                  bool is_whole, gv_place_t* place) {
  LLVMValueRef *local = place->facts[GV_PLACE_LOCAL], *extent = place->facts[GV_PLACE_EXTENT];
  for (int axis = 0; axis < 3; axis++) {
    local[axis] = gv_cuda_register(ir, gv_ir_format("tid.%c", 'x' + axis));
  }
  place->exists = gv_ir_constant(ir->i1, 1);
  if (!is_whole && (build->description.traits & GV_CUDA_JOINS_LANES)) {
    cut_extent(ir, place);
    place->exists = is_inside(ir, place);
  } else if (!is_whole) {
    end_threads_outside(ir, header, place);
  }
  place->facts[GV_PLACE_INDEX][0] =
      multiply_add(ir, extent[0], multiply_add(ir, extent[1], local[2], local[1]), local[0]);
}

void gv_place_thread(gv_ir_t* ir, const gv_cuda_build_t* build, LLVMValueRef header,
                     gv_place_t* place) {
  bool is_exact = build->variant & GV_CUDA_VARIANT_EXACT;
  bool is_whole = is_exact || ((build->description.traits & GV_CUDA_JOINS_LANES) &&
                               !(build->variant & GV_CUDA_VARIANT_RAGGED));
  LLVMValueRef index = gv_cuda_from_hardware(ir, build, gv_cuda_register(ir, "tid.x"));
  place->facts[GV_PLACE_INDEX][0] = index;
  place->facts[GV_PLACE_LANE][0] = gv_cuda_from_hardware(ir, build, gv_cuda_register(ir, "laneid"));
  for (int axis = 0; is_exact && axis < 3; axis++) {
    place->facts[GV_PLACE_GROUP_SIZE][axis] =
        gv_ir_i32(ir, axis ? 1 : GV_CUDA_BOUND_OF(build->variant));
    place->facts[GV_PLACE_LOCAL][axis] = axis ? gv_ir_i32(ir, 0) : index;
  }
  memcpy(place->facts[GV_PLACE_EXTENT], place->facts[GV_PLACE_GROUP_SIZE], sizeof *place->facts);
  if (!is_exact && (build->description.traits & GV_CUDA_IS_LINEAR)) {
    if (!is_whole) cut_extent(ir, place);
    place_in_linear_block(ir, header, !is_whole, place);
  } else if (!is_exact) {
    place_in_shaped_block(ir, build, header, is_whole, place);
  }
  for (int axis = 0; axis < 3; axis++) {
    place->facts[GV_PLACE_POSITION][axis] =
        multiply_add(ir, place->facts[GV_PLACE_GROUP][axis],
                     place->facts[GV_PLACE_GROUP_SIZE][axis], place->facts[GV_PLACE_LOCAL][axis]);
  }
  LLVMValueRef* all = place->facts[GV_PLACE_ALL_LANES];
  *all = gv_ir_i32(ir, -1);
  if (is_whole) {
    place->exists = gv_ir_constant(ir->i1, 1);
  } else if (build->description.traits & GV_CUDA_JOINS_LANES) {
    *all = gv_ir_call(ir, "cuda.vote", ir->i32, GV_VALUES(*all, place->exists));
  }
}

// Answering ---------------------------------------------------------------------------------------

static int64_t offset_in_frame(int fact, uint64_t axis) { return 8 * (3L * fact + (int64_t)axis); }

// Functions that were not inlined read the facts from a variable of the entry point's.
static LLVMValueRef make_frame(gv_ir_t* ir, const gv_place_t* place) {
  LLVMValueRef frame = gv_ir_variable(ir, LLVMArrayType2(ir->i64, 3L * GV_PLACE_FACT_COUNT));
  for (int fact = 0; fact < GV_PLACE_FACT_COUNT; fact++) {
    for (uint64_t axis = 0; axis < 3 && place->facts[fact][axis]; axis++) {
      LLVMValueRef offset = gv_ir_i64(ir, offset_in_frame(fact, axis));
      LLVMBuildStore(ir->b, place->facts[fact][axis], gv_ir_offset(ir, frame, offset));
    }
  }
  return frame;
}

static bool is_asked_elsewhere(gv_ir_t* ir, LLVMValueRef entry) {
  for (int fact = 0; fact < GV_PLACE_FACT_COUNT; fact++) {
    GV_EACH (call, gv_ir_calls(ir->module, operations[fact])) {
      if (gv_ir_function_of(call) != entry) return true;
    }
  }
  return false;
}

void gv_place_answer(gv_ir_t* ir, LLVMValueRef entry, const gv_place_t* place) {
  if (is_asked_elsewhere(ir, entry)) {
    LLVMValueRef frame = make_frame(ir, place);
    gv_cuda_add_parameter(ir, entry, FRAME, ir->pointer);
    GV_EACH (call, gv_ir_calls(ir->module, FRAME)) {
      LLVMValueRef function = gv_ir_function_of(call);
      gv_ir_replace(call, function == entry ? frame : LLVMGetLastParam(function));
    }
  }
  for (int fact = 0; fact < GV_PLACE_FACT_COUNT; fact++) {
    GV_EACH (call, gv_ir_calls(ir->module, operations[fact])) {
      uint64_t axis = fact < GV_PLACE_INDEX ? LLVMConstIntGetZExtValue(LLVMGetOperand(call, 0)) : 0;
      LLVMValueRef function = gv_ir_function_of(call);
      gv_ir_before(ir, call);
      gv_ir_replace(call, function == entry
                              ? place->facts[fact][axis]
                              : gv_cuda_load(ir, LLVMTypeOf(call), LLVMGetLastParam(function),
                                             offset_in_frame(fact, axis), 8));
    }
  }
}
