// SPIRV-Tools and SPIRV-Cross are C++, and some systems have them only as static libraries. So they
// are linked into a module of their own, libgalvan-spirv, which Galvan loads on first use. This is
// the interface between the two.
#ifndef GALVAN_SPIRV_TOOLS_H
#define GALVAN_SPIRV_TOOLS_H

#include "galvan/status.h"

// The number changes whenever anything here does.
#define GV_SPIRV_TOOLS_SYMBOL galvan_spirv_tools_2

// Metal counts each of these apart.
enum { GV_SPIRV_BUFFERS, GV_SPIRV_TEXTURES, GV_SPIRV_SAMPLERS, GV_SPIRV_TABLE_COUNT };

typedef struct gv_spirv_placement_t {
  uint32_t id;  // Of the variable.
  bool is_push_constants;
  uint32_t set, binding;
  const char* name;  // To give it.
  uint32_t indices[GV_SPIRV_TABLE_COUNT];
} gv_spirv_placement_t;

typedef struct gv_spirv_job_t {
  const uint32_t* words;
  size_t word_count;
  const char* entry;
  const char* function_name;  // What to call it in MSL.
  const gv_spirv_placement_t* placements;
  size_t placement_count;
  uint32_t lengths_index;
  // Receives the result, or the reason for a failure.
  void (*write)(void* user_data, const char* text);
  void* user_data;
} gv_spirv_job_t;

// Each returns whether it succeeded. Validation reads only the words.
typedef struct gv_spirv_tools_t {
  bool (*validate)(const gv_spirv_job_t* job);
  bool (*translate)(const gv_spirv_job_t* job);
} gv_spirv_tools_t;

// Returns UNAVAILABLE, with what to install, if there is no such module. Thread-safe.
galvan_status_t gv_spirv_tools_load(const gv_spirv_tools_t** out_tools);

#endif  // GALVAN_SPIRV_TOOLS_H
