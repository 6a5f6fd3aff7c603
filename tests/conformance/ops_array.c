#include "conformance/ops_array.h"

uint64_t ops_seed;
galvan_ops_t* ops;

// Lays the dimensions out, innermost first. Returns how many elements they span.
static uint64_t lay_out(galvan_tensor_t* tensor, bool is_scrambled) {
  uint32_t order[GALVAN_MAX_RANK];
  for (uint32_t i = 0; i < tensor->rank; i++) {
    uint32_t other = is_scrambled && pick(2) ? pick(i + 1) : i;
    order[i] = tensor->rank - 1 - i;
    order[i] = order[other];
    order[other] = tensor->rank - 1 - i;
  }
  uint64_t span = 1;
  for (uint32_t i = 0; i < tensor->rank; i++) {
    uint64_t size = tensor->shape[order[i]] ? tensor->shape[order[i]] : 1;
    if (is_scrambled && pick(4) == 0) span += 1 + pick(2);
    bool is_reversed = is_scrambled && pick(6) == 0;
    tensor->strides[order[i]] = is_reversed ? -(int64_t)span : (int64_t)span;
    if (is_reversed) tensor->start += span * (size - 1);
    span *= size;
  }
  return span;
}

array_t* new_array(galvan_scalar_t scalar, shape_t shape, bool is_scrambled) {
  array_t* array = new_memory(sizeof *array);
  size_t element_size = galvan_scalar_size(scalar);
  array->tensor = galvan_tensor(galvan_whole(NULL), scalar, shape.rank, shape.sizes);
  uint64_t span = lay_out(&array->tensor, is_scrambled);
  uint64_t lead = is_scrambled ? pick(3) : 0;
  array->tensor.start += lead;
  array->tensor.range.offset = is_scrambled ? pick(3) * element_size : 16;
  array->size = array->tensor.range.offset + (lead + span) * element_size + 32;
  array->bytes = new_memory(array->size);
  for (size_t i = 0; i < array->size; i++) {
    array->bytes[i] = (unsigned char)pick(scalar == GALVAN_SCALAR_BOOL ? 2 : 256);
  }
  return array;
}

const galvan_tensor_t* upload(array_t* array) {
  array->tensor.range.buffer = new_buffer(the.device, array->size, array->bytes);
  return &array->tensor;
}

uint64_t count_of(shape_t shape) {
  uint64_t count = 1;
  for (uint32_t i = 0; i < shape.rank; i++) count *= shape.sizes[i];
  return count;
}

shape_t shape_of(const array_t* array) {
  shape_t shape = {array->tensor.rank};
  for (uint32_t i = 0; i < shape.rank; i++) shape.sizes[i] = array->tensor.shape[i];
  return shape;
}

shape_t position_of(shape_t shape, uint64_t number) {
  shape_t position = {shape.rank};
  for (uint32_t i = shape.rank; i-- > 0; number /= shape.sizes[i]) {
    position.sizes[i] = number % shape.sizes[i];
  }
  return position;
}

void* element_at(const array_t* array, shape_t position) {
  const galvan_tensor_t* tensor = &array->tensor;
  int64_t at = (int64_t)tensor->start;
  for (uint32_t i = 0; i < tensor->rank; i++) {
    if (tensor->shape[i] == 1) continue;
    at += (int64_t)position.sizes[position.rank - tensor->rank + i] * tensor->strides[i];
  }
  return array->bytes + tensor->range.offset + at * (int64_t)galvan_scalar_size(tensor->scalar);
}

void fill_whole(array_t* array, int low, int high) {
  shape_t shape = shape_of(array);
  for (uint64_t i = 0; i < count_of(shape); i++) {
    int value = low + (int)pick((uint32_t)(high - low + 1));
    assert_ok(
        galvan_scalar_store(array->tensor.scalar, value, element_at(array, position_of(shape, i))));
  }
}

void assert_matches(const array_t* array) {
  unsigned char* actual = new_memory(array->size);
  assert_ok(galvan_buffer_read(array->tensor.range.buffer, 0, actual, array->size));
  for (size_t i = 0; i < array->size; i++) {
    if (actual[i] == array->bytes[i]) continue;
    fail_msg("byte %zu of a %s array is %#x, not %#x", i, galvan_scalar_name(array->tensor.scalar),
             actual[i], array->bytes[i]);
  }
}
