// Built-in operations on strided arrays: copying, indexing and matrix products (docs/ops.md).
//
// Each call checks its shapes and types, compiles what it needs unless that was done before, and
// records commands that order and replay like any others. With NULL `commands` it only checks and
// compiles, and ignores the tensors' ranges: that prepares an operation ahead of time.
//
// An operation can be several commands, and running out of memory can leave some of them recorded.
// One that writes an element that it also reads is INVALID_ARGUMENT, from the submission if a slot
// makes it so; only a copy can be in place. Threads can share a galvan_ops_t.
#ifndef GALVAN_OPS_H
#define GALVAN_OPS_H

#include "galvan/command_buffer.h"

#define GALVAN_MAX_RANK 8

// An array within a range, which may be a slot. The element at (i, j, ...) lies
// `start + i * strides[0] + j * strides[1] + ...` elements into the range. Strides can be negative.
// Only in a tensor that is read can they put two positions at one element, as zero does.
typedef struct galvan_tensor_t {
  galvan_range_t range;
  galvan_scalar_t scalar;
  uint32_t rank;
  uint64_t shape[GALVAN_MAX_RANK];
  int64_t strides[GALVAN_MAX_RANK];
  uint64_t start;
} galvan_tensor_t;

// A row-major tensor without gaps.
static inline galvan_tensor_t galvan_tensor(galvan_range_t range, galvan_scalar_t scalar,
                                            uint32_t rank, const uint64_t* shape) {
  galvan_tensor_t tensor = {range, scalar, rank, {0}, {0}, 0};
  uint64_t stride = 1;
  for (uint32_t i = rank <= GALVAN_MAX_RANK ? rank : 0; i-- > 0; stride *= shape[i]) {
    tensor.shape[i] = shape[i];
    tensor.strides[i] = (int64_t)stride;
  }
  return tensor;
}

// The built-in kernels of one device. Keep it for as long as the device is in use.
typedef struct galvan_ops_t galvan_ops_t;

typedef struct galvan_ops_options_t {
  size_t struct_size;
  bool no_vendor_library;  // Multiply with Galvan's own kernels, never MPS, cuBLAS or a CBLAS.
} galvan_ops_options_t;

// Compiles nothing yet.
GALVAN_API galvan_status_t galvan_ops_create(galvan_device_t* device,
                                             const galvan_ops_options_t* options,
                                             galvan_ops_t** out_ops);

GALVAN_API void galvan_ops_retain(galvan_ops_t* ops);
GALVAN_API void galvan_ops_release(galvan_ops_t* ops);

// target[...] = source, broadcast as in NumPy and converted to the target's type. Integers wrap,
// floats round to nearest even, and a float becomes the integer towards zero, clamped, with 0 for
// NaN.
GALVAN_API galvan_status_t galvan_ops_copy(galvan_ops_t* ops, galvan_command_buffer_t* commands,
                                           const galvan_tensor_t* source,
                                           const galvan_tensor_t* target);

// The next three follow NumPy's advanced indexing. `indices[i]` indexes dimension i, and is NULL
// for `:`, as are those past `index_count`. Indices are 32- or 64-bit integers, broadcast against
// each other, and count from the end if negative. One that is out of range touches no memory, and
// fails the submission with OUT_OF_RANGE, naming the index and the dimension.

// Gives a row-major tensor, with no range, of the type and shape of source[indices].
GALVAN_API galvan_status_t galvan_ops_gather_result(const galvan_tensor_t* source,
                                                    const galvan_tensor_t* const* indices,
                                                    size_t index_count,
                                                    galvan_tensor_t* out_result);

// result[...] = source[indices]
GALVAN_API galvan_status_t galvan_ops_gather(galvan_ops_t* ops, galvan_command_buffer_t* commands,
                                             const galvan_tensor_t* source,
                                             const galvan_tensor_t* const* indices,
                                             size_t index_count, const galvan_tensor_t* result);

// target[indices] = values, which have the target's type and are broadcast. Of several values for
// one element, any one stays. With `accumulate` they are all added to it, in any order.
GALVAN_API galvan_status_t galvan_ops_index_put(galvan_ops_t* ops,
                                                galvan_command_buffer_t* commands,
                                                const galvan_tensor_t* target,
                                                const galvan_tensor_t* const* indices,
                                                size_t index_count, const galvan_tensor_t* values,
                                                bool accumulate);

// c = alpha * a @ b + beta * c, for shapes (..., M, K), (..., K, N) and (..., M, N) of one type:
// float, half or bfloat. Strides express transposes and leading dimensions, and the batch
// dimensions of `a` and `b` are broadcast to those of `c`. If `beta` is 0, `c` is not read.
GALVAN_API galvan_status_t galvan_ops_matmul(galvan_ops_t* ops, galvan_command_buffer_t* commands,
                                             float alpha, const galvan_tensor_t* a,
                                             const galvan_tensor_t* b, float beta,
                                             const galvan_tensor_t* c);

#endif  // GALVAN_OPS_H
