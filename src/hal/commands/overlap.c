#include "hal/commands/overlap.h"

#include "base/memory.h"
#include "hal/commands/resources.h"

static gv_extent_t extent_of(const gv_operand_t* operand) {
  galvan_range_t range = operand->range;
  uint64_t begin = range.offset + (range.buffer ? range.buffer->origin : 0);
  uint64_t end = range.length > UINT64_MAX - begin ? UINT64_MAX : begin + range.length;
  return (gv_extent_t){begin, end, range.slot, (operand->access & GALVAN_ACCESS_WRITE) != 0};
}

static bool conflict(gv_extent_t a, gv_extent_t b) {
  return (a.is_written || b.is_written) && a.slot == b.slot && a.begin < b.end && b.begin < a.end;
}

static bool is_declared(const gv_command_t* command) {
  for (size_t i = 0; i < command->operand_count; i++) {
    if (command->operands[i].access == GALVAN_ACCESS_UNDECLARED) return false;
  }
  return !gv_has_resource_slots(command);
}

static bool fits_group(const gv_extents_t* group, const gv_command_t* command) {
  if (group->count + command->operand_count > GV_OVERLAP_CAPACITY) return false;
  for (size_t i = 0; i < command->operand_count; i++) {
    gv_extent_t extent = extent_of(&command->operands[i]);
    for (size_t j = 0; j < group->count; j++) {
      if (conflict(extent, group->items[j])) return false;
    }
  }
  return true;
}

// Returns false if there is no room. A slot has one entry, which covers all that is used of it.
static bool assume(gv_extents_t* assumed, gv_extent_t extent) {
  for (size_t i = 0; i < assumed->count; i++) {
    gv_extent_t* known = &assumed->items[i];
    bool is_same = known->begin == extent.begin && known->end == extent.end;
    if (known->slot != extent.slot || !(extent.slot || is_same)) continue;
    known->begin = GV_MIN(known->begin, extent.begin);
    known->end = GV_MAX(known->end, extent.end);
    known->is_written |= extent.is_written;
    return true;
  }
  if (assumed->count == GV_OVERLAP_CAPACITY) return false;
  assumed->items[assumed->count++] = extent;
  return true;
}

static bool assume_group(gv_overlap_t* overlap, const gv_command_t* command) {
  for (; overlap->assumed_count < overlap->group.count; overlap->assumed_count++) {
    if (!assume(&overlap->assumed, overlap->group.items[overlap->assumed_count])) return false;
  }
  for (size_t i = 0; i < command->operand_count; i++) {
    if (!assume(&overlap->assumed, extent_of(&command->operands[i]))) return false;
  }
  return true;
}

bool gv_overlap_add(gv_overlap_t* overlap, const gv_command_t* command) {
  // The caller's word covers only the command before, and not a group that this had joined.
  if (command->base.is_concurrent) {
    bool is_covered = !overlap->has_joined;
    overlap->is_open = overlap->has_joined = false;
    return is_covered;
  }
  bool can_share = is_declared(command) && command->operand_count <= GV_OVERLAP_CAPACITY;
  bool joins = can_share && overlap->is_open && fits_group(&overlap->group, command);
  if (joins && (overlap->has_slots || command->has_slots)) joins = assume_group(overlap, command);
  if (!joins) {
    overlap->group.count = overlap->assumed_count = 0;
    overlap->has_slots = false;
  }
  overlap->is_open = can_share;
  overlap->has_joined = joins;
  overlap->has_slots |= command->has_slots;
  for (size_t i = 0; can_share && i < command->operand_count; i++) {
    overlap->group.items[overlap->group.count++] = extent_of(&command->operands[i]);
  }
  return joins;
}

static gv_extent_t resolve(gv_extent_t extent, gv_bindings_t bindings) {
  if (extent.slot == 0) return extent;
  galvan_range_t bound = bindings.ranges[extent.slot - 1];
  uint64_t base = bound.buffer->origin + bound.offset;
  return (gv_extent_t){base + extent.begin, base + GV_MIN(extent.end, bound.length), 0,
                       extent.is_written};
}

bool gv_overlap_holds(const gv_overlap_t* overlap, gv_bindings_t bindings) {
  const gv_extents_t* assumed = &overlap->assumed;
  gv_extent_t resolved[GV_OVERLAP_CAPACITY];
  for (size_t i = 0; i < assumed->count; i++) {
    resolved[i] = resolve(assumed->items[i], bindings);
    for (size_t j = 0; j < i; j++) {
      bool was_assumed = assumed->items[i].slot || assumed->items[j].slot;
      if (was_assumed && conflict(resolved[i], resolved[j])) return false;
    }
  }
  return true;
}
