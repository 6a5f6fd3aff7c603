#include "ops/tensor.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/memory.h"
#include "ops/aliasing.h"

#define LARGEST_REACH (UINT64_C(1) << 56)

gv_shape_text_t gv_shape_text(uint32_t rank, const uint64_t* shape) {
  gv_shape_text_t result = {"("};
  size_t size = 1;
  for (uint32_t i = 0; i < rank; i++) {
    size += (size_t)snprintf(result.text + size, sizeof result.text - size, "%s%" PRIu64,
                             i ? ", " : "", shape[i]);
  }
  result.text[size] = ')';
  return result;
}

uint64_t gv_shape_count(uint32_t rank, const uint64_t* shape) {
  uint64_t count = 1;
  bool overflows = false;
  for (uint32_t i = 0; i < rank; i++) {
    if (shape[i] == 0) return 0;
    overflows |= __builtin_mul_overflow(count, shape[i], &count);
  }
  return overflows ? UINT64_MAX : count;
}

// How many elements the tensor reaches before and after its start. False if that is absurdly many.
static bool find_reach(const galvan_tensor_t* tensor, uint64_t* out_before, uint64_t* out_after) {
  *out_before = *out_after = 0;
  for (uint32_t i = 0; i < tensor->rank; i++) {
    int64_t stride = tensor->strides[i];
    uint64_t distance = stride < 0 ? -(uint64_t)stride : (uint64_t)stride;
    if (tensor->shape[i] > LARGEST_REACH ||
        __builtin_mul_overflow(distance, GV_MAX(tensor->shape[i], 1) - 1, &distance) ||
        distance > LARGEST_REACH) {
      return false;
    }
    *(stride < 0 ? out_before : out_after) += distance;
  }
  return tensor->start <= LARGEST_REACH && *out_before + *out_after <= LARGEST_REACH;
}

galvan_status_t gv_tensor_check(const galvan_tensor_t* tensor, const char* name, bool is_written) {
  if (!tensor) return galvan_status_create(GALVAN_INVALID_ARGUMENT, "%s is NULL", name);
  if (!galvan_scalar_size(tensor->scalar)) {
    return galvan_status_create(GALVAN_INVALID_ARGUMENT, "%s has no element type", name);
  }
  if (tensor->rank > GALVAN_MAX_RANK) {
    return galvan_status_create(GALVAN_OUT_OF_RANGE, "%s has %u dimensions; the limit is %d", name,
                                tensor->rank, GALVAN_MAX_RANK);
  }
  uint64_t before = 0;
  uint64_t after = 0;
  if (!find_reach(tensor, &before, &after)) {
    return galvan_status_create(GALVAN_OUT_OF_RANGE, "%s spans more than 2^56 elements", name);
  }
  if (gv_shape_count(tensor->rank, tensor->shape) == 0) return NULL;
  if (before > tensor->start) {
    return galvan_status_create(GALVAN_OUT_OF_RANGE,
                                "%s reaches before its range: its negative strides need a start of "
                                "at least %" PRIu64,
                                name, before);
  }
  return is_written ? gv_aliasing_check_target(tensor, name) : NULL;
}

galvan_status_t gv_tensor_check_type(const galvan_tensor_t* tensor, const char* name,
                                     const galvan_tensor_t* model, const char* model_name) {
  if (tensor->scalar == model->scalar) return NULL;
  return galvan_status_create(
      GALVAN_INVALID_ARGUMENT, "%s holds %s but %s holds %s; convert one with a copy", name,
      galvan_scalar_name(tensor->scalar), model_name, galvan_scalar_name(model->scalar));
}

galvan_status_t gv_tensor_range(const galvan_tensor_t* tensor, const char* name,
                                galvan_range_t* out_range) {
  galvan_range_t range = tensor->range;
  uint64_t before = 0;
  uint64_t after = 0;
  find_reach(tensor, &before, &after);
  uint64_t needed = (tensor->start + after + 1) * galvan_scalar_size(tensor->scalar);
  if (gv_shape_count(tensor->rank, tensor->shape) == 0) needed = 0;
  if (!range.buffer && !range.slot) {
    return galvan_status_create(GALVAN_INVALID_ARGUMENT, "%s has no buffer", name);
  }
  if (range.buffer) {
    uint64_t size = galvan_buffer_size(range.buffer);
    range.length = GV_MIN(range.length, size - GV_MIN(range.offset, size));
  }
  if (needed > range.length) {
    return galvan_status_create(
        GALVAN_OUT_OF_RANGE, "%s, of shape %s, needs %" PRIu64 " bytes but its range has %" PRIu64,
        name, gv_shape_text(tensor->rank, tensor->shape).text, needed, range.length);
  }
  range.length = needed;
  *out_range = range;
  return NULL;
}
