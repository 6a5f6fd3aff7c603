// What the cuda driver and a compiled kernel agree on. The compiler includes this too.
//
// A kernel's code is a gv_cuda_description_t, its slots, its assumptions, and then PTX that ends in
// a NUL. The PTX has one entry point, whose only parameter is a gv_cuda_header_t and the arguments.
#ifndef GALVAN_DRIVERS_CUDA_ABI_H
#define GALVAN_DRIVERS_CUDA_ABI_H

#include "galvan/base.h"

enum {
  GV_CUDA_LANES = 32,
  GV_CUDA_MAX_THREADS = 1024,
  GV_CUDA_MAX_PARAMETER_SIZE = 4096,
  GV_CUDA_VALUE_ALIGNMENT = 16,  // Of bytes that are passed by value.
  GV_CUDA_BLOCK_ALIGNMENT = 32,  // Of staged bytes, and of each `threadgroup` argument.
  GV_CUDA_LINE_SIZE = 128,       // The `threadgroup` arguments together take whole lines.
  GV_CUDA_RECIPROCAL_BITS = 20,
  GV_CUDA_SYMBOL_SIZE = 128,
};

// Variants ----------------------------------------------------------------------------------------

// A variant has two bits for each of the first parameters, which say how it is passed.
typedef enum gv_cuda_passing_t {
  GV_CUDA_PASS_NATURALLY,  // A small `constant` reference by value, and all else by address.
  GV_CUDA_PASS_ADDRESS,
  GV_CUDA_PASS_SMALL_VALUE,
  GV_CUDA_PASS_LARGE_VALUE,
} gv_cuda_passing_t;

enum {
  GV_CUDA_PASSING_COUNT = 24,
  GV_CUDA_SMALL_VALUE_SIZE = 128,
  GV_CUDA_LARGE_VALUE_SIZE = 1024,
  GV_CUDA_BOUND_STEP = 128,
};

#define GV_CUDA_VARIANT_FLAT (UINT64_C(1) << 48)       // Runs a grid of any shape.
#define GV_CUDA_VARIANT_ADDRESSES (UINT64_C(1) << 49)  // Passes nothing by value.
// Leaves registers for this many times GV_CUDA_BOUND_STEP threads in a block.
#define GV_CUDA_VARIANT_BOUND(steps) ((uint64_t)(steps) << 50)
#define GV_CUDA_BOUND_OF(variant) ((uint32_t)((variant) >> 50 & 15) * GV_CUDA_BOUND_STEP)
#define GV_CUDA_VARIANT_PAIRED (UINT64_C(1) << 54)  // And for two such blocks at once.
// A threadgroup can be partial, or end in a partial SIMD-group. Only GV_CUDA_JOINS_LANES needs it.
#define GV_CUDA_VARIANT_RAGGED (UINT64_C(1) << 55)
// Every threadgroup is whole, and one row of exactly the bound.
#define GV_CUDA_VARIANT_EXACT (UINT64_C(1) << 56)
// Makes no assumptions, as a flat variant does not. Any other makes those of variant 0.
#define GV_CUDA_VARIANT_CAREFUL (UINT64_C(1) << 57)

// The description ---------------------------------------------------------------------------------

enum {
  GV_CUDA_IS_FLAT = 1,       // Blocks are numbered in one dimension.
  GV_CUDA_IS_LINEAR = 2,     // A block's threads are numbered in one dimension, in whole warps.
  GV_CUDA_LOOPS = 4,         // A block runs one threadgroup after another, so any launch will do.
  GV_CUDA_SEES_LANES = 8,    // It can tell which threads share a SIMD-group.
  GV_CUDA_JOINS_LANES = 16,  // It needs to know which lanes are active.
  GV_CUDA_REPORTS = 32,      // It asserts, logs or traps.
  GV_CUDA_CALLS = 64,        // It has functions that are not inlined, so it may recurse.
};

typedef struct gv_cuda_description_t {
  char symbol[GV_CUDA_SYMBOL_SIZE];  // The entry point's, which profilers show.
  uint32_t traits;
  uint32_t parameter_size;
  uint32_t slot_count;
  uint32_t assumption_count;
  uint64_t stack_size;    // For its variables, with a few levels of recursion.
  uint64_t scratch_size;  // Of threadgroup memory, after that of the arguments.
} gv_cuda_description_t;

// Where an argument lies in the entry point's parameter.
typedef struct gv_cuda_slot_t {
  uint32_t offset;
  uint32_t capacity;  // Of bytes passed by value, or 0 for an address or a threadgroup offset.
} gv_cuda_slot_t;

#define GV_CUDA_ITS_ADDRESS UINT32_MAX

// The kernel's accesses are aligned if each of these numbers is a multiple of its `alignment`.
typedef struct gv_cuda_assumption_t {
  uint32_t argument;
  uint32_t offset;  // Of the number's low byte in the argument's bytes, or GV_CUDA_ITS_ADDRESS.
  uint32_t alignment;
} gv_cuda_assumption_t;

// A launch ----------------------------------------------------------------------------------------

typedef struct gv_cuda_header_t {
  galvan_size_t threads;
  galvan_size_t groups;
  galvan_size_t group_size;
  uint32_t x_reciprocal;  // 2^GV_CUDA_RECIPROCAL_BITS over `group_size.x`, rounded up.
  uint32_t y_reciprocal;
  uint32_t has_edges;
  uint64_t counts;   // Where an indirect grid's size is, or 0.
  uint64_t reports;  // A gv_cuda_report_block_t.
  uint64_t command;
} gv_cuda_header_t;

// Entries follow: a size, a command's index and the record, in whole words. A size of 0 ends them.
typedef struct gv_cuda_report_block_t {
  uint32_t capacity;
  uint32_t used;
  uint32_t dropped;
  uint32_t trapped;  // One more than the first command that trapped.
} gv_cuda_report_block_t;

#endif  // GALVAN_DRIVERS_CUDA_ABI_H
