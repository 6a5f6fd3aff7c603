// The description of one run of a kernel: its arguments and its grid.
#ifndef GALVAN_DISPATCH_H
#define GALVAN_DISPATCH_H

#include "galvan/texture.h"

// What a command does to a range. Galvan never infers this from `const`, which kernels cast away.
typedef enum galvan_access_t {
  GALVAN_ACCESS_UNDECLARED = 0,  // The command overlaps with no other.
  GALVAN_ACCESS_READ = 1,
  GALVAN_ACCESS_WRITE = 2,
  GALVAN_ACCESS_READ_WRITE = 3,
} galvan_access_t;

typedef enum galvan_argument_kind_t {
  GALVAN_ARGUMENT_BUFFER = 0,
  GALVAN_ARGUMENT_BYTES = 1,        // Copied when recorded; for `constant` or `const` parameters.
  GALVAN_ARGUMENT_THREADGROUP = 2,  // `size` bytes of memory for each threadgroup.
  GALVAN_ARGUMENT_NULL = 3,         // A null pointer, for a kernel that tests for one.
  GALVAN_ARGUMENT_TEXTURE = 4,      // Each of these two has its object in `bytes`, or else a slot.
  GALVAN_ARGUMENT_SAMPLER = 5,
} galvan_argument_kind_t;

// One argument. Make it with a function below, then set `access`, `scalar` or `index` as needed.
typedef struct galvan_argument_t {
  galvan_argument_kind_t kind;
  uint32_t index;    // The parameter's index, used if `name` is NULL.
  const char* name;  // The parameter's name.
  galvan_range_t range;
  const void* bytes;
  size_t size;
  galvan_access_t access;
  galvan_scalar_t scalar;  // What the data holds. If set, it must be what the parameter holds.
} galvan_argument_t;

static inline galvan_argument_t galvan_range_argument(const char* name, galvan_range_t range) {
  galvan_argument_t argument = {
      GALVAN_ARGUMENT_BUFFER, 0, name, range, NULL, 0, GALVAN_ACCESS_UNDECLARED,
      GALVAN_SCALAR_NONE};
  return argument;
}

static inline galvan_argument_t galvan_buffer_argument(const char* name, galvan_buffer_t* buffer) {
  return galvan_range_argument(name, galvan_whole(buffer));
}

static inline galvan_argument_t galvan_bytes_argument(const char* name, const void* bytes,
                                                      size_t size) {
  galvan_argument_t argument = galvan_buffer_argument(name, NULL);
  argument.kind = GALVAN_ARGUMENT_BYTES;
  argument.bytes = bytes;
  argument.size = size;
  return argument;
}

static inline galvan_argument_t galvan_threadgroup_argument(const char* name, size_t size) {
  galvan_argument_t argument = galvan_bytes_argument(name, NULL, size);
  argument.kind = GALVAN_ARGUMENT_THREADGROUP;
  return argument;
}

// As a nil buffer in Metal. Only a `device` or `constant` pointer takes it.
static inline galvan_argument_t galvan_null_argument(const char* name) {
  galvan_argument_t argument = galvan_buffer_argument(name, NULL);
  argument.kind = GALVAN_ARGUMENT_NULL;
  return argument;
}

// A NULL `texture` is a null texture. Its access is taken from the parameter's type.
static inline galvan_argument_t galvan_texture_argument(const char* name,
                                                        galvan_texture_t* texture) {
  galvan_argument_t argument = galvan_bytes_argument(name, texture, 0);
  argument.kind = GALVAN_ARGUMENT_TEXTURE;
  return argument;
}

static inline galvan_argument_t galvan_sampler_argument(const char* name,
                                                        galvan_sampler_t* sampler) {
  galvan_argument_t argument = galvan_bytes_argument(name, sampler, 0);
  argument.kind = GALVAN_ARGUMENT_SAMPLER;
  return argument;
}

// Entry `index`, counted from 0, of a submission's `textures`, and of its `samplers`.
static inline galvan_argument_t galvan_texture_slot_argument(const char* name, uint32_t index) {
  galvan_argument_t argument = galvan_texture_argument(name, NULL);
  argument.range.slot = index + 1;
  return argument;
}

static inline galvan_argument_t galvan_sampler_slot_argument(const char* name, uint32_t index) {
  galvan_argument_t argument = galvan_sampler_argument(name, NULL);
  argument.range.slot = index + 1;
  return argument;
}

// `argument`, bound by index. As in Metal, an index that the kernel does not use is ignored.
static inline galvan_argument_t galvan_argument_at(uint32_t index, galvan_argument_t argument) {
  argument.name = NULL;
  argument.index = index;
  return argument;
}

typedef enum galvan_grid_kind_t {
  GALVAN_GRID_NONE = 0,
  GALVAN_GRID_THREADS = 1,   // Exactly `size` threads: threadgroups at the edges are smaller.
  GALVAN_GRID_GROUPS = 2,    // `size` whole threadgroups.
  GALVAN_GRID_INDIRECT = 3,  // As GROUPS, from three uint32_t in `counts`, read when it runs.
} galvan_grid_kind_t;

// A grid with a zero in any dimension is empty: it runs nothing and still takes its turn.
typedef struct galvan_grid_t {
  galvan_grid_kind_t kind;
  galvan_size_t size;
  galvan_range_t counts;
} galvan_grid_t;

static inline galvan_grid_t galvan_threads(uint32_t x, uint32_t y, uint32_t z) {
  galvan_grid_t grid = {GALVAN_GRID_THREADS, {x, y, z}, {NULL, 0, 0, 0}};
  return grid;
}

static inline galvan_grid_t galvan_groups(uint32_t x, uint32_t y, uint32_t z) {
  galvan_grid_t grid = {GALVAN_GRID_GROUPS, {x, y, z}, {NULL, 0, 0, 0}};
  return grid;
}

static inline galvan_grid_t galvan_indirect(galvan_range_t counts) {
  galvan_grid_t grid = {GALVAN_GRID_INDIRECT, {0, 0, 0}, counts};
  return grid;
}

// A range that a kernel reaches through a stored address instead of an argument.
typedef struct galvan_use_t {
  galvan_range_t range;
  galvan_access_t access;
} galvan_use_t;

// A texture that a kernel reaches through an id in a buffer.
typedef struct galvan_texture_use_t {
  galvan_texture_t* texture;
  galvan_access_t access;
} galvan_texture_use_t;

// One run of a kernel, for a command buffer or a queue.
typedef struct galvan_dispatch_t {
  size_t struct_size;
  galvan_kernel_t* kernel;
  const galvan_argument_t* arguments;
  size_t argument_count;
  galvan_grid_t grid;
  // Threads in a threadgroup. All zero lets Galvan choose, for a grid of threads or a kernel that
  // fixes its size.
  galvan_size_t group_size;
  const galvan_use_t* uses;
  size_t use_count;
  const galvan_texture_use_t* texture_uses;
  size_t texture_use_count;
  // In a command buffer, it needs no barrier: it may run beside the commands back to, and
  // including, the last that is not concurrent. The sanitizer checks this promise.
  bool is_concurrent;
} galvan_dispatch_t;

#endif  // GALVAN_DISPATCH_H
