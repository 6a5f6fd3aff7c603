// What the cuda driver's tests share. Each helper fails the test on an error.
#ifndef GALVAN_TESTS_CUDA_SUPPORT_H
#define GALVAN_TESTS_CUDA_SUPPORT_H

#include "base/memory.h"
#include "support/check.h"

extern galvan_device_t* device;

// Opens `device`, or says why there is no GPU and returns false.
bool open_gpu(void);

// A kernel of tests/cuda/kernels.metal.
galvan_kernel_t* make_kernel(galvan_device_t* owner, const char* name);

// A buffer of `count` zero words, and the words that one holds, which the caller frees.
galvan_buffer_t* make_words(galvan_device_t* owner, size_t count);
uint32_t* read_words(galvan_buffer_t* buffer);

#define ARGUMENTS(...)                             \
  .arguments = (galvan_argument_t[]){__VA_ARGS__}, \
  .argument_count = GV_COUNT(((galvan_argument_t[]){__VA_ARGS__}))
#define DISPATCH(...) GALVAN_OPTIONS(galvan_dispatch_t, __VA_ARGS__)

// Runs one dispatch on its device's queue, and waits.
galvan_status_t run(const galvan_dispatch_t* dispatch);

int run_launch_tests(void);
int run_memory_tests(void);

#endif  // GALVAN_TESTS_CUDA_SUPPORT_H
