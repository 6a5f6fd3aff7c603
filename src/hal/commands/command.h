// Commands: checked once and laid out in an arena, for a command buffer or a single submission.
#ifndef GALVAN_HAL_COMMANDS_COMMAND_H
#define GALVAN_HAL_COMMANDS_COMMAND_H

#include "base/arena.h"
#include "hal/textures/texture.h"

enum { GV_SLOT_LIMIT = 1 << 16 };

// The table that a backend gets has the run's reports first, and then the caller's bindings.
enum { GV_REPORTS_SLOT = 1 };

// A range that a command touches, and what the command needs of it. For a slot, the needs are
// checked at each submission.
typedef struct gv_operand_t {
  galvan_range_t range;
  galvan_access_t access;
  const char* role;                     // For messages: "the copy's source".
  const galvan_parameter_t* parameter;  // If it is bound to one.
  uint64_t minimum_length;
  bool may_be_empty;          // Despite `minimum_length`.
  uint32_t alignment;         // Of its address; 0 is any.
  uint32_t offset_alignment;  // Of its offset in the buffer; 0 is any.
  uint32_t length_multiple;   // 0 is any.
  uint32_t texel_size;        // If it holds texels, its offset must be a multiple of this.
} gv_operand_t;

typedef struct gv_command_t {
  galvan_backend_command_t base;       // First, so that the list that backends walk is also ours.
  galvan_backend_dispatch_t dispatch;  // What a dispatch's `base` points to.
  galvan_kernel_t* kernel;
  gv_operand_t* operands;  // Of a copy: the source, then the target.
  size_t operand_count;
  struct gv_resources_t* resources;  // NULL unless it is a dispatch with textures or samplers.
  bool has_slots;                    // For buffers.
} gv_command_t;

static inline const gv_command_t* gv_command_next(const gv_command_t* command) {
  return (const gv_command_t*)command->base.next;
}

// Where commands are made. A command retains nothing until gv_command_retain.
typedef struct gv_recorder_t {
  galvan_device_t* device;
  gv_arena_t* arena;
} gv_recorder_t;

galvan_status_t gv_command_create(gv_recorder_t recorder, galvan_backend_command_kind_t kind,
                                  size_t operand_capacity, gv_command_t** out_command);

// Checks `operand`, adds it to the command, and gives the span that the backend sees.
galvan_status_t gv_command_add_operand(gv_recorder_t recorder, gv_command_t* command,
                                       gv_operand_t operand, galvan_backend_span_t* out_span);

galvan_status_t gv_command_fill(gv_recorder_t recorder, galvan_range_t target, const void* pattern,
                                size_t pattern_size, gv_command_t** out_command);
galvan_status_t gv_command_copy(gv_recorder_t recorder, galvan_range_t source,
                                galvan_range_t target, gv_command_t** out_command);
galvan_status_t gv_command_update(gv_recorder_t recorder, galvan_range_t target, const void* data,
                                  size_t size, gv_command_t** out_command);
galvan_status_t gv_command_dispatch(gv_recorder_t recorder, const galvan_dispatch_t* dispatch,
                                    gv_command_t** out_command);
// `ranges` are those of a, b and c, and must cover the matrices.
galvan_status_t gv_command_matmul(gv_recorder_t recorder, const galvan_backend_matmul_t* matmul,
                                  const galvan_range_t ranges[3], gv_command_t** out_command);

// Gives an argument its own copy of some bytes.
galvan_status_t gv_argument_set_bytes(gv_recorder_t recorder, galvan_backend_argument_t* argument,
                                      const void* bytes, size_t size);

// Refuses a copy of texels whose sides overlap, given the bytes of its source and its target.
galvan_status_t gv_texel_copy_check(const gv_command_t* command, const galvan_range_t ranges[2]);

void gv_command_retain(const gv_command_t* command);
void gv_command_release(const gv_command_t* command);

// The kernel's name, or the kind of command.
const char* gv_command_name(const gv_command_t* command);

// Refuses a command that names a buffer whose memory was freed.
galvan_status_t gv_command_check_memory(const gv_command_t* command);

// A binding table whose entries are valid and have explicit lengths, or have no buffer.
typedef struct gv_bindings_t {
  galvan_range_t* ranges;
  size_t count;
} gv_bindings_t;

// Checks the command's slots against a table.
galvan_status_t gv_command_check_bindings(const gv_command_t* command, gv_bindings_t bindings);

#endif  // GALVAN_HAL_COMMANDS_COMMAND_H
