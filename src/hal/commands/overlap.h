// Decides which neighbouring commands may run at the same time.
//
// Commands gather into groups in which no write meets another command's access. Different slots
// are taken to be different memory, and to miss every fixed buffer; the ranges for which that
// mattered are kept, so that each submission can test it. Both sets have a fixed size, which makes
// the work for each command constant: a command that does not fit starts a new group.
#ifndef GALVAN_HAL_COMMANDS_OVERLAP_H
#define GALVAN_HAL_COMMANDS_OVERLAP_H

#include "hal/commands/command.h"

enum { GV_OVERLAP_CAPACITY = 128 };

// Bytes of a slot, or of the device's memory if `slot` is 0.
typedef struct gv_extent_t {
  uint64_t begin;
  uint64_t end;
  uint32_t slot;
  bool is_written;
} gv_extent_t;

typedef struct gv_extents_t {
  size_t count;
  gv_extent_t items[GV_OVERLAP_CAPACITY];
} gv_extents_t;

// All zeros is the state before the first command.
typedef struct gv_overlap_t {
  bool is_open;     // The next command can join `group`.
  bool has_joined;  // The last command did.
  bool has_slots;
  size_t assumed_count;  // How many of `group` are covered by `assumed`.
  gv_extents_t group;
  gv_extents_t assumed;
} gv_overlap_t;

// Returns the `may_overlap` of the next command.
bool gv_overlap_add(gv_overlap_t* overlap, const gv_command_t* command);

// Whether the flags hold with this table, against which the commands have been checked.
bool gv_overlap_holds(const gv_overlap_t* overlap, gv_bindings_t bindings);

#endif  // GALVAN_HAL_COMMANDS_OVERLAP_H
