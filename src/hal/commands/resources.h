// A dispatch's textures and samplers. Backends never see a slot for one: a kernel is built for the
// formats that it gets, so each submission makes its own copy of a command that has such slots.
#ifndef GALVAN_HAL_COMMANDS_RESOURCES_H
#define GALVAN_HAL_COMMANDS_RESOURCES_H

#include "hal/commands/command.h"

// An argument that each submission's tables give.
typedef struct gv_resource_slot_t {
  const galvan_parameter_t* parameter;
  size_t position;
  galvan_argument_t argument;
} gv_resource_slot_t;

// Each array has room for every argument and use.
typedef struct gv_resources_t {
  galvan_backend_texture_use_t* textures;  // The dispatch has their count.
  galvan_sampler_t** samplers;
  size_t sampler_count;
  gv_resource_slot_t* slots;
  size_t slot_count;
  uint64_t* traits;  // By position, if the backend has plain textures.
  size_t capacity;
} gv_resources_t;

typedef struct gv_resource_tables_t {
  galvan_texture_t* const* textures;
  size_t texture_count;
  galvan_sampler_t* const* samplers;
  size_t sampler_count;
} gv_resource_tables_t;

// Makes room for `capacity` arguments and uses, unless there is room already.
galvan_status_t gv_resources_begin(gv_recorder_t recorder, gv_command_t* command, size_t capacity);

// Binds the dispatch's argument at `position`. `parameter` is NULL for a kernel without reflection.
galvan_status_t gv_resources_bind(gv_recorder_t recorder, gv_command_t* command,
                                  const galvan_parameter_t* parameter, size_t position,
                                  const galvan_argument_t* argument);
galvan_status_t gv_resources_use(gv_recorder_t recorder, gv_command_t* command,
                                 const galvan_texture_use_t* use);

static inline bool gv_has_resource_slots(const gv_command_t* command) {
  return command->resources && command->resources->slot_count;
}

// Chooses the kernel's variant, unless that must wait for slots.
galvan_status_t gv_command_select_variant(gv_command_t* command);

// Copies a list of commands, with their slots filled from the tables. The copy retains nothing.
galvan_status_t gv_resources_fill_slots(gv_recorder_t recorder, const gv_command_t* first,
                                        const gv_resource_tables_t* tables,
                                        gv_command_t** out_first);

#endif  // GALVAN_HAL_COMMANDS_RESOURCES_H
