// join-accesses: makes one access of those that a thread makes side by side.
//
//   a = load p;  b = load p + 4;  c = load p + 8   ->   v = load <3 x i32> p;  a = v[0];  ...
//
// Where the lanes' addresses lie apart, each lane then moves all its bytes at once. Nothing between
// the accesses may write that memory, or for stores read it.
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "cpu/lanes/plan.h"
#include "cpu/passes.h"
#include "llvm/bridge.h"
#include "passes/passes.h"

enum { WORD = 4, MOST_BYTES = 64, WIDEST_GAP = 8, MOST_OPEN = 256 };

typedef struct member_t {
  LLVMValueRef access;
  int64_t start, end;  // From the base that it shares with the others.
  size_t base, order;  // Each is a number, in the order of first appearance.
  int64_t room;        // How long a joined access can be.
} member_t;

// The loads, or the stores, that nothing has come between.
typedef struct window_t {
  member_t members[MOST_OPEN];
  size_t count;
  gv_values_t bases;
} window_t;

typedef struct group_t {
  struct group_t* next;
  member_t* members;  // By address.
  size_t count;
  int64_t size;
} group_t;

typedef struct joiner_t {
  gv_ir_t* ir;
  group_t* groups;
  const gv_lane_plan_t* plan;
  window_t windows[2]
                  [2];  // By whether the memory is the thread's own, and whether they are stores.
} joiner_t;

static bool can_join(const joiner_t* j, LLVMValueRef access) {
  bool is_lock_step_load = LLVMIsALoadInst(access) && gv_ir_has_flag(access, GV_LOCK_STEP_FLAG);
  if (LLVMIsAtomic(access) || (LLVMGetVolatile(access) && !is_lock_step_load)) return false;
  uint64_t bits = gv_llvm_plain_bits(gv_ir_accessed_type(access));
  uint64_t scalar_bits = gv_llvm_plain_bits(gv_ir_scalar_type(gv_ir_accessed_type(access)));
  return bits && scalar_bits % 8 == 0 && bits <= 8 * MOST_BYTES / 2 &&
         gv_lane_plan_shape(j->plan, gv_ir_address(access)).kind != GV_UNIFORM;
}

// Lanes whose bytes would overlap are better served one access at a time.
static int64_t room_of_a_lane(const joiner_t* j, LLVMValueRef address) {
  gv_shape_t shape = gv_lane_plan_shape(j->plan, address);
  uint64_t room = MOST_BYTES;
  for (int a = 0; shape.kind == GV_LINEAR && a < GV_RUN; a++) {
    for (int b = 0; b < GV_RUN; b++) {
      uint64_t distance = (uint64_t)shape.offsets[a] - (uint64_t)shape.offsets[b];
      if (distance) room = GV_MIN(room, distance);
    }
  }
  return (int64_t)room;
}

// The widest unit that divides the whole, and that no member lies across.
static int64_t unit_size_of(const member_t* members, size_t count, int64_t size) {
  int64_t unit = (size | WORD) & -(size | WORD);
  for (size_t i = 0; i < count; i++) {
    int64_t from = members[i].start - members[0].start, length = members[i].end - members[i].start;
    while (from % unit + length > unit && (from | length) % unit) unit /= 2;
  }
  return unit;
}

static LLVMValueRef take(gv_ir_t* ir, LLVMValueRef whole, int64_t from, LLVMTypeRef type) {
  int64_t unit = (int64_t)gv_ir_size(ir, LLVMGetElementType(LLVMTypeOf(whole)));
  int64_t length = (int64_t)gv_ir_size(ir, type);
  if (length > unit) {
    int indices[MOST_BYTES];
    for (int64_t i = 0; i < length / unit; i++) indices[i] = (int)(from / unit + i);
    return LLVMBuildBitCast(ir->b, gv_ir_shuffle(ir, whole, NULL, indices, length / unit), type,
                            "");
  }
  LLVMValueRef bits = LLVMBuildExtractElement(ir->b, whole, gv_ir_i64(ir, from / unit), "");
  if (from % unit) bits = gv_ir_apply(ir, LLVMLShr, bits, from % unit * 8);
  bits = LLVMBuildTrunc(ir->b, bits, LLVMIntTypeInContext(ir->context, 8 * length), "");
  return LLVMBuildBitCast(ir->b, bits, type, "");
}

static LLVMValueRef put(gv_ir_t* ir, LLVMValueRef whole, int64_t from, LLVMValueRef value) {
  LLVMBuilderRef b = ir->b;
  LLVMTypeRef type = LLVMGetElementType(LLVMTypeOf(whole));
  int64_t unit = (int64_t)gv_ir_size(ir, type), length = (int64_t)gv_ir_size(ir, LLVMTypeOf(value));
  if (length >= unit) {
    value = LLVMBuildBitCast(b, value, LLVMVectorType(type, length / unit), "");
    for (int64_t i = 0; i < length / unit; i++) {
      LLVMValueRef part = LLVMBuildExtractElement(b, value, gv_ir_i64(ir, i), "");
      whole = LLVMBuildInsertElement(b, whole, part, gv_ir_i64(ir, from / unit + i), "");
    }
    return whole;
  }
  value = LLVMBuildBitCast(b, value, LLVMIntTypeInContext(ir->context, 8 * length), "");
  value = gv_ir_apply(ir, LLVMShl, LLVMBuildZExt(b, value, type, ""), from % unit * 8);
  LLVMValueRef index = gv_ir_i64(ir, from / unit);
  value = LLVMBuildOr(b, LLVMBuildExtractElement(b, whole, index, ""), value, "");
  return LLVMBuildInsertElement(b, whole, value, index, "");
}

// A joined load stands where the first did, and a joined store where the last did.
static void join(gv_ir_t* ir, const member_t* members, size_t count, int64_t size) {
  bool is_store = LLVMIsAStoreInst(members->access);
  const member_t* anchor = members;
  for (size_t i = 1; i < count; i++) {
    if ((members[i].order > anchor->order) == is_store) anchor = &members[i];
  }
  gv_ir_before(ir, anchor->access);
  int64_t unit = unit_size_of(members, count, size);
  LLVMTypeRef type = LLVMVectorType(LLVMIntTypeInContext(ir->context, 8 * unit), size / unit);
  LLVMValueRef address = gv_ir_offset(ir, gv_ir_address(anchor->access),
                                      gv_ir_i64(ir, members->start - anchor->start));
  LLVMValueRef whole = is_store ? LLVMConstNull(type) : LLVMBuildLoad2(ir->b, type, address, "");
  for (size_t i = 0; i < count; i++) {
    LLVMValueRef access = members[i].access;
    int64_t from = members[i].start - members->start;
    if (is_store) {
      whole = put(ir, whole, from, LLVMGetOperand(access, 0));
    } else {
      LLVMReplaceAllUsesWith(access, take(ir, whole, from, LLVMTypeOf(access)));
    }
  }
  LLVMValueRef joined = is_store ? LLVMBuildStore(ir->b, whole, address) : whole;
  LLVMSetAlignment(joined, 1);
  for (size_t i = 0; i < count; i++) {
    if (!gv_ir_has_flag(members[i].access, GV_LOCK_STEP_FLAG)) continue;
    LLVMSetVolatile(joined, true);
    gv_ir_set_flag(joined, GV_LOCK_STEP_FLAG);
  }
  for (size_t i = 0; i < count; i++) gv_ir_replace(members[i].access, NULL);
}

static int by_address(const void* left, const void* right) {
  const member_t *a = left, *b = right;
  if (a->base != b->base) return a->base < b->base ? -1 : 1;
  if (a->start != b->start) return a->start < b->start ? -1 : 1;
  return a->order < b->order ? -1 : 1;
}

static void close_window(joiner_t* j, window_t* window) {
  qsort(window->members, window->count, sizeof(member_t), by_address);
  for (size_t first = 0, end; first < window->count; first = end) {
    const member_t* members = window->members;
    int64_t gap = LLVMIsAStoreInst(members[first].access) ? 0 : WIDEST_GAP;
    int64_t reach = members[first].end, limit = members[first].start + members[first].room;
    for (end = first + 1; end < window->count && members[end].base == members[first].base &&
                          members[end].start <= reach + gap && members[end].end <= limit;
         end++) {
      reach = GV_MAX(reach, members[end].end);
    }
    if (end - first < 2) continue;
    group_t* group = gv_ir_allocate(1, sizeof *group);
    *group = (group_t){j->groups, gv_ir_allocate(end - first, sizeof(member_t)), end - first,
                       reach - members[first].start};
    memcpy(group->members, members + first, group->count * sizeof(member_t));
    j->groups = group;
  }
  window->count = window->bases.count = 0;
}

// Stores change places only with those that have the same base and other bytes.
static bool must_follow(const window_t* stores, LLVMValueRef base, member_t member) {
  for (size_t i = 0; i < stores->count; i++) {
    const member_t* earlier = &stores->members[i];
    if (stores->bases.items[earlier->base] != base ||
        (earlier->start < member.end && member.start < earlier->end))
      return true;
  }
  return false;
}

static void add(joiner_t* j, window_t* window, LLVMValueRef access) {
  member_t member = {access, .room = room_of_a_lane(j, gv_ir_address(access))};
  LLVMValueRef base = gv_llvm_strip_offsets(gv_ir_address(access), j->ir->module, &member.start);
  if (member.start != (int32_t)member.start) base = gv_ir_address(access), member.start = 0;
  member.end = member.start + (int64_t)gv_ir_size(j->ir, gv_ir_accessed_type(access));
  if (window->count == MOST_OPEN ||
      (LLVMIsAStoreInst(access) && must_follow(window, base, member))) {
    close_window(j, window);
  }
  while (member.base < window->bases.count && window->bases.items[member.base] != base)
    member.base++;
  if (member.base == window->bases.count) gv_values_add(&window->bases, base);
  member.order = window->count;
  window->members[window->count++] = member;
}

static void visit(joiner_t* j, LLVMValueRef instruction) {
  bool is_store = LLVMIsAStoreInst(instruction);
  bool is_plain = (is_store || LLVMIsALoadInst(instruction)) && !LLVMIsAtomic(instruction);
  if (is_plain) {
    window_t* windows = j->windows[gv_ir_space(gv_ir_address(instruction)) == GV_IR_THREAD];
    close_window(j, &windows[!is_store]);
    if (can_join(j, instruction)) {
      add(j, &windows[is_store], instruction);
    } else if (is_store || LLVMGetVolatile(instruction)) {
      close_window(j, &windows[is_store]);
    }
  } else if (LLVMIsATerminatorInst(instruction) || gv_llvm_reads_memory(instruction) ||
             gv_llvm_writes_memory(instruction)) {
    for (int i = 0; i < 4; i++) close_window(j, &j->windows[i / 2][i % 2]);
  }
}

void gv_cpu_join_accesses(gv_ir_kernel_t* kernel) {
  joiner_t* j = gv_ir_allocate(1, sizeof *j);
  j->ir = gv_ir_open(kernel->module);
  GV_EACH (function, gv_ir_functions(kernel->module)) {
    if (gv_cpu_is_serial(function)) continue;
    j->plan = gv_lane_plan_function(j->ir, function);
    GV_EACH (instruction, gv_ir_instructions(function)) visit(j, instruction);
  }
  for (const group_t* group = j->groups; group; group = group->next) {
    join(j->ir, group->members, group->count, group->size);
  }
}
