#include "cuda/support.h"

#include <stdio.h>
#include <stdlib.h>

galvan_device_t* device;

bool open_gpu(void) {
  galvan_status_t status = galvan_device_open("cuda", NULL, &device);
  if (status) printf("skipped: %s\n", galvan_status_message(status));
  galvan_status_free(status);
  return device != NULL;
}

galvan_kernel_t* make_kernel(galvan_device_t* owner, const char* name) {
  galvan_library_t* library;
  galvan_kernel_t* kernel;
  assert_ok(galvan_library_load(owner, "tests/cuda/kernels.metal", NULL, &library));
  assert_ok(galvan_kernel_create(library, name, NULL, &kernel));
  galvan_library_release(library);
  return kernel;
}

galvan_buffer_t* make_words(galvan_device_t* owner, size_t count) {
  void* zeros = calloc(count, 4);
  galvan_buffer_t* buffer;
  assert_ok(galvan_buffer_create(
      owner, count * 4, GALVAN_OPTIONS(galvan_buffer_options_t, .contents = zeros), &buffer));
  free(zeros);
  return buffer;
}

uint32_t* read_words(galvan_buffer_t* buffer) {
  uint32_t* words = malloc(galvan_buffer_size(buffer));
  assert_ok(galvan_buffer_read(buffer, 0, words, galvan_buffer_size(buffer)));
  return words;
}

galvan_status_t run(const galvan_dispatch_t* dispatch) {
  galvan_queue_t* queue = galvan_device_queue(galvan_kernel_device(dispatch->kernel));
  GALVAN_TRY(galvan_queue_dispatch(queue, dispatch));
  return galvan_queue_finish(queue, GALVAN_FOREVER);
}
