// Checks on tensors. `name` is what the caller knows the tensor as, for messages.
#ifndef GALVAN_OPS_TENSOR_H
#define GALVAN_OPS_TENSOR_H

#include "galvan/ops.h"

typedef struct gv_shape_text_t {
  char text[GALVAN_MAX_RANK * 22 + 4];
} gv_shape_text_t;

// "(2, 3)".
gv_shape_text_t gv_shape_text(uint32_t rank, const uint64_t* shape);

// The product of the extents, or UINT64_MAX if that overflows.
uint64_t gv_shape_count(uint32_t rank, const uint64_t* shape);

// Checks all but the range. Once this has passed, no offset within the tensor overflows.
galvan_status_t gv_tensor_check(const galvan_tensor_t* tensor, const char* name, bool is_written);

galvan_status_t gv_tensor_check_type(const galvan_tensor_t* tensor, const char* name,
                                     const galvan_tensor_t* model, const char* model_name);

// Gives the tensor's range, cut after its last element, and refuses one that is too short.
galvan_status_t gv_tensor_range(const galvan_tensor_t* tensor, const char* name,
                                galvan_range_t* out_range);

#endif  // GALVAN_OPS_TENSOR_H
