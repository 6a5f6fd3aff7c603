// A command buffer, as a submission sees it.
#ifndef GALVAN_HAL_COMMANDS_COMMAND_BUFFER_H
#define GALVAN_HAL_COMMANDS_COMMAND_BUFFER_H

#include "hal/commands/checks.h"
#include "hal/commands/overlap.h"
#include "hal/commands/resources.h"

// The commands in the form that a backend gets.
typedef struct gv_command_list_t {
  gv_command_t* first;
  void* lowered;
} gv_command_list_t;

typedef struct gv_rule_t {
  const struct gv_rule_t* next;
  gv_rule_fn_t* check;
  const void* user_data;
  size_t index;  // Of the command.
} gv_rule_t;

struct galvan_command_buffer_t {
  gv_refcount_t references;
  galvan_device_t* device;
  gv_arena_t arena;
  gv_command_list_t list;
  gv_command_t* last;
  size_t count;
  bool has_slots;
  bool has_resource_slots;
  const gv_rule_t* rules;
  gv_checks_t checks;
  gv_overlap_t overlap;

  pthread_mutex_t mutex;  // Guards sealing, and then each list's `lowered`.
  atomic_bool is_sealed;
  // A copy in which nothing overlaps, for tables that break what `overlap` assumed.
  gv_command_list_t serial_list;

  // The device's `free_count` when the buffers were last seen whole. Under the timeline lock.
  uint64_t checked_free_count;
};

// Recording a command starts and ends with these.
galvan_status_t gv_command_buffer_begin(galvan_command_buffer_t* commands,
                                        gv_recorder_t* out_recorder);
galvan_status_t gv_command_buffer_append(galvan_command_buffer_t* commands, gv_command_t* command);

// As galvan_command_buffer_copy_to_texture, but the texture can be read-only.
galvan_status_t gv_command_buffer_upload(galvan_command_buffer_t* commands, galvan_range_t source,
                                         uint64_t row_pitch, galvan_region_t target);

// Checks a table against the commands, ends recording, and gives the list to run with that table.
galvan_status_t gv_command_buffer_prepare(galvan_command_buffer_t* commands, gv_bindings_t bindings,
                                          gv_command_list_t** out_list);

// Refuses commands that name a buffer whose memory was freed. Needs the timeline lock.
galvan_status_t gv_command_buffer_check_memory(galvan_command_buffer_t* commands);

#endif  // GALVAN_HAL_COMMANDS_COMMAND_BUFFER_H
