// What Galvan reads of a SPIR-V module itself: enough to refuse it by name, and to give its entry
// points an interface. It accepts any bytes.
#ifndef GALVAN_SPIRV_MODULE_H
#define GALVAN_SPIRV_MODULE_H

#include "base/arena.h"
#include "galvan/reflection.h"
#include "galvan/target_env.h"
#include "spirv/notes.h"
#include "spirv/tools.h"

typedef struct gv_spirv_entry_t {
  struct gv_spirv_entry_t* next;
  const char* name;
  uint32_t model;  // The execution model.
  uint32_t function;
  gv_noted_axis_t group_size[3];
} gv_spirv_entry_t;

// A storage or uniform buffer, an image, a sampler, an array of these, or push constants.
typedef struct gv_spirv_resource_t {
  struct gv_spirv_resource_t* next;
  uint32_t id;
  bool is_push_constants;
  bool has[GV_SPIRV_TABLE_COUNT];  // A combined image and sampler is in two tables.
  uint32_t set, binding;
  uint32_t count;    // 1 unless it is an array.
  const char* name;  // The variable's, or else that of its block's only member; or NULL.
} gv_spirv_resource_t;

typedef struct gv_spirv_constant_t {
  struct gv_spirv_constant_t* next;
  uint32_t spec_id;
  galvan_scalar_t scalar;
  const char* name;  // Or NULL.
} gv_spirv_constant_t;

// The lists are in the module's order.
typedef struct gv_spirv_module_t {
  const uint32_t* words;  // In the host's byte order.
  size_t word_count;
  gv_spirv_entry_t* entries;
  size_t entry_count;
  gv_spirv_resource_t* resources;
  gv_spirv_constant_t* constants;
} gv_spirv_module_t;

// Whether the bytes begin as SPIR-V does, in either byte order.
bool gv_spirv_is_module(const void* data, size_t size);

// The result lives in `arena`. Refuses a module that needs anything outside `env`, which is that of
// `owner`.
galvan_status_t gv_spirv_read(gv_arena_t* arena, const void* data, size_t size,
                              const galvan_target_env_t* env, const char* owner,
                              gv_spirv_module_t* out_module);

// The specification's name for a capability or an execution model, or NULL.
const char* gv_spirv_capability_name(uint32_t capability);
const char* gv_spirv_model_name(uint32_t model);

#endif  // GALVAN_SPIRV_MODULE_H
