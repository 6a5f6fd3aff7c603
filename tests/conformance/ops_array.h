// Random strided arrays for the tests of the built-in operations, each with a copy on the host.
#ifndef GALVAN_TESTS_CONFORMANCE_OPS_ARRAY_H
#define GALVAN_TESTS_CONFORMANCE_OPS_ARRAY_H

#include "conformance/fixture.h"

typedef struct shape_t {
  uint32_t rank;
  uint64_t sizes[GALVAN_MAX_RANK];
} shape_t;

#define SHAPE(...) ((shape_t){sizeof((uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t), {__VA_ARGS__}})

typedef struct array_t {
  galvan_tensor_t tensor;
  unsigned char* bytes;  // The whole buffer, with the gaps between elements and a margin.
  size_t size;
} array_t;

extern uint64_t ops_seed;
extern galvan_ops_t* ops;

static inline uint32_t pick(uint32_t bound) { return random_below(&ops_seed, bound); }

// Random bytes on the host only. If `is_scrambled`, dimensions are permuted, spread and reversed.
array_t* new_array(galvan_scalar_t scalar, shape_t shape, bool is_scrambled);

// Gives the array its buffer, once the host's copy is ready.
const galvan_tensor_t* upload(array_t* array);

uint64_t count_of(shape_t shape);
shape_t shape_of(const array_t* array);

// The position of element `number` in row-major order.
shape_t position_of(shape_t shape, uint64_t number);

// The host's element at `position`, which can have more dimensions, as in broadcasting.
void* element_at(const array_t* array, shape_t position);

// Sets every element to a whole number from `low` to `high`.
void fill_whole(array_t* array, int low, int high);

// The buffer must equal the host's copy, gaps and margin included.
void assert_matches(const array_t* array);

int run_aliasing_cases(void);
int run_indexing_cases(void);
int run_matmul_cases(void);

#endif  // GALVAN_TESTS_CONFORMANCE_OPS_ARRAY_H
