// Accesses to linear addresses, as one wide access for each run of lanes.
//
//   x[base + lane]              a masked load
//   x[base + lane / 2]          a load and a shuffle, if all lanes are active
//   ((float4*)x)[base + lane]   a load and four shuffles, likewise
//
// With all lanes active, the bytes between their addresses belong to the same buffer.
#include "base/memory.h"
#include "cpu/lanes/access.h"

enum { MOST_UNITS = 512 };

typedef struct span_t {
  int64_t start;       // Bytes from the run's base.
  unsigned length;     // In units.
  int places[GV_RUN];  // Of each lane's first unit.
  bool is_in_order;    // Lane by lane, one unit each.
  bool has_gaps;
} span_t;

static bool measure(const gv_program_t* p, const gv_lane_access_t* access, unsigned run,
                    span_t* out) {
  const int64_t* offsets =
      gv_lane_plan_shape(p->plan, access->address).offsets + (size_t)run * GV_RUN;
  int64_t least, greatest;
  gv_offset_bounds(offsets, GV_RUN, &least, &greatest);
  uint64_t length = ((uint64_t)greatest - (uint64_t)least) / access->unit_size;
  uint64_t longest = GV_MAX(256 / access->unit_size, 2 * GV_RUN * access->count);
  if (length >= longest || length + access->count > MOST_UNITS) return false;
  *out = (span_t){least + (int64_t)access->start, (unsigned)length + access->count,
                  .is_in_order = access->count == 1};
  bool is_used[MOST_UNITS] = {0};
  for (int lane = 0; lane < GV_RUN; lane++) {
    if ((offsets[lane] - least) % access->unit_size) return false;
    out->places[lane] = (int)((offsets[lane] - least) / access->unit_size);
    out->is_in_order &= out->places[lane] == lane;
    for (unsigned i = 0; i < access->count; i++) is_used[out->places[lane] + i] = true;
  }
  for (unsigned i = 0; i < out->length; i++) out->has_gaps |= !is_used[i];
  return true;
}

static bool can_mask(const gv_program_t* p, const gv_lane_access_t* access) {
  return p->has_avx512 || (p->has_avx2 && access->unit_size >= 4);
}

LLVMValueRef gv_spans_apply(gv_program_t* p, const gv_lane_access_t* access) {
  if (gv_lane_plan_shape(p->plan, access->address).kind != GV_LINEAR) return NULL;
  bool needs_all_lanes = !can_mask(p, access);
  for (unsigned run = 0; run < GV_RUNS; run++) {
    span_t span;
    if (!measure(p, access, run, &span)) return NULL;
    if (access->stored.count && span.has_gaps && !can_mask(p, access)) return NULL;
    needs_all_lanes |= !span.is_in_order;
  }
  LLVMValueRef holds = gv_line(p, access->address).holds;
  if (!needs_all_lanes) return holds;
  return gv_both(p, holds, gv_ir_compare(p->ir, LLVMIntEQ, gv_mask_bits(p, p->mask), -1));
}

// AMD's processors see no stream in masked loads, but do in prefetches of the same addresses.
static void prefetch(gv_program_t* p, LLVMValueRef address) {
  gv_ir_t* ir = p->ir;
  if (gv_ir_space(address) != GV_IR_DEVICE) return;
  gv_ir_intrinsic(ir, "llvm.prefetch", ir->none,
                  GV_VALUES(address, gv_ir_i32(ir, 0), gv_ir_i32(ir, 3), gv_ir_i32(ir, 1)));
}

static LLVMValueRef read_span(gv_program_t* p, const gv_lane_access_t* access, const span_t* span,
                              LLVMValueRef address, unsigned run) {
  LLVMTypeRef type = LLVMVectorType(access->unit, span->length);
  if (span->is_in_order && can_mask(p, access)) {
    prefetch(p, address);
    return gv_ir_intrinsic(p->ir, "llvm.masked.load", type,
                           GV_VALUES(address, gv_run_of(p, p->mask, run), LLVMConstNull(type)));
  }
  LLVMValueRef load = LLVMBuildLoad2(p->ir->b, type, address, "");
  LLVMSetAlignment(load, 1);
  return load;
}

// One run of every unit, end to end, and then padding.
static LLVMValueRef concatenate(gv_program_t* p, gv_parts_t units, unsigned run) {
  if (units.count == 1) return gv_run_of(p, units.items[0], run);
  size_t half = 1;
  while (2 * half < units.count) half *= 2;
  LLVMValueRef first = concatenate(p, (gv_parts_t){units.items, half}, run);
  LLVMValueRef second = concatenate(p, (gv_parts_t){units.items + half, units.count - half}, run);
  int indices[2 * MOST_UNITS];
  unsigned length = half * GV_RUN, second_length = LLVMGetVectorSize(LLVMTypeOf(second));
  for (unsigned i = 0; i < 2 * length; i++) indices[i] = i < second_length ? (int)i : -1;
  if (second_length < length) second = gv_ir_shuffle(p->ir, second, NULL, indices, length);
  for (unsigned i = 0; i < 2 * length; i++) indices[i] = (int)i;
  return gv_ir_shuffle(p->ir, first, second, indices, 2 * length);
}

// Where lanes overlap, the last one wins.
static void write_span(gv_program_t* p, const gv_lane_access_t* access, const span_t* span,
                       LLVMValueRef address, unsigned run) {
  gv_ir_t* ir = p->ir;
  int sources[MOST_UNITS];
  for (unsigned i = 0; i < span->length; i++) sources[i] = -1;
  for (int lane = 0; lane < GV_RUN; lane++) {
    for (int i = 0; i < (int)access->count; i++)
      sources[span->places[lane] + i] = i * GV_RUN + lane;
  }
  LLVMValueRef value = concatenate(p, access->stored, run), mask = NULL;
  if (!span->is_in_order) value = gv_ir_shuffle(ir, value, NULL, sources, span->length);
  if (span->has_gaps) {
    LLVMValueRef flags[MOST_UNITS];
    for (unsigned i = 0; i < span->length; i++) flags[i] = gv_ir_constant(ir->i1, sources[i] >= 0);
    mask = LLVMConstVector(flags, span->length);
  } else if (span->is_in_order && can_mask(p, access)) {
    mask = gv_run_of(p, p->mask, run);
  }
  if (mask) {
    gv_ir_intrinsic(ir, "llvm.masked.store", ir->none, GV_VALUES(value, address, mask));
  } else {
    LLVMSetAlignment(LLVMBuildStore(ir->b, value, address), 1);
  }
}

gv_parts_t gv_move_spans(gv_program_t* p, const gv_lane_access_t* access) {
  gv_ir_t* ir = p->ir;
  gv_parts_t runs[GV_RUNS] = {0}, units = {0};
  for (unsigned run = 0; run < GV_RUNS; run++) {
    span_t span = {0};
    measure(p, access, run, &span);
    LLVMValueRef address =
        gv_ir_offset(ir, gv_line(p, access->address).bases[run], gv_ir_i64(ir, span.start));
    if (access->stored.count) {
      write_span(p, access, &span, address, run);
      continue;
    }
    LLVMValueRef whole = read_span(p, access, &span, address, run);
    for (unsigned i = 0; i < access->count; i++) {
      gv_values_add(&runs[run],
                    span.is_in_order ? whole : gv_ir_shuffle(ir, whole, NULL, span.places, GV_RUN));
      for (int lane = 0; lane < GV_RUN; lane++) span.places[lane]++;
    }
  }
  for (size_t i = 0; i < runs[0].count; i++) {
    gv_values_add(&units, gv_join_runs(p, runs[0].items[i], runs[1].items[i]));
  }
  return units;
}
