// What the host and a compiled kernel agree on. stdlib/cuda has the kernel's side.
#ifndef GALVAN_DRIVERS_CUDA_ABI_H
#define GALVAN_DRIVERS_CUDA_ABI_H

#include "galvan/base.h"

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
  GV_CUDA_MAX_PARAMETER_SIZE = 4096,
  GV_CUDA_BOUND_STEP = 128,
};

#define GV_CUDA_VARIANT_FLAT (UINT64_C(1) << 48)       // Runs a grid of any shape.
#define GV_CUDA_VARIANT_ADDRESSES (UINT64_C(1) << 49)  // Passes nothing by value.
// Leaves registers for this many times GV_CUDA_BOUND_STEP threads in a block.
#define GV_CUDA_VARIANT_BOUND(steps) ((uint64_t)(steps) << 50)
#define GV_CUDA_VARIANT_PAIRED (UINT64_C(1) << 54)  // And for two such blocks at once.
// Keeps the active lanes in threadgroup memory. Only compile.c sets this.
#define GV_CUDA_VARIANT_CALLS (UINT64_C(1) << 55)
// Every threadgroup is whole, and one row of exactly the bound.
#define GV_CUDA_VARIANT_EXACT (UINT64_C(1) << 56)

// The start of a kernel's parameters.
typedef struct gv_cuda_header_t {
  galvan_size_t threads;
  galvan_size_t groups;
  galvan_size_t group_size;
  uint32_t x_reciprocal;
  uint32_t y_reciprocal;
  uint32_t has_edges;
  uint64_t counts;
  uint64_t reports;
  uint64_t command;
} gv_cuda_header_t;

typedef struct gv_cuda_slot_t {
  uint32_t offset;
  uint32_t capacity;  // Of bytes passed by value, or 0 for an address or a threadgroup offset.
} gv_cuda_slot_t;

// In a binary this follows GV_CUDA_SIGNATURE_MAGIC, and its slots follow it.
typedef struct gv_cuda_signature_t {
  uint32_t is_flat;
  uint32_t is_linear;
  uint32_t loops;
  uint32_t parameter_size;
  uint32_t slot_count;
} gv_cuda_signature_t;

#define GV_CUDA_SIGNATURE_MAGIC \
  { UINT64_C(0x9f3c61d2a7e4b805), UINT64_C(0x5b17c8e06d92f4a3) }

// Entries follow: a size, a command's index and the record, in whole words.
typedef struct gv_cuda_report_block_t {
  uint32_t capacity;
  uint32_t used;
  uint32_t dropped;
  uint32_t trapped;  // One more than the first command that trapped.
} gv_cuda_report_block_t;

#endif  // GALVAN_DRIVERS_CUDA_ABI_H
