#include "metal_standin/harness.h"

#include <dlfcn.h>
#include <stdlib.h>

galvan_device_t* device;

static galvan_library_t* library;
static galvan_buffer_t* buffers[128];
static size_t buffer_count;

const standin_controls_t* standin(void) {
  galvan_blob_t path;
  assert_ok(gv_objc_system_path(GV_METAL_PATH, &path));
  void* handle = dlopen(path.data, RTLD_NOW);
  galvan_blob_free(&path);
  assert_non_null(handle);
  return dlsym(handle, "standin_controls");
}

bool is_machine(const char* name) {
  const char* machine = getenv("GALVAN_STANDIN_MACHINE");
  return machine && strcmp(machine, name) == 0;
}

int open_device(void** state) {
  (void)state;
  assert_ok(galvan_device_open("metal", NULL, &device));
  return 0;
}

int close_device(void** state) {
  (void)state;
  while (buffer_count) galvan_buffer_release(buffers[--buffer_count]);
  galvan_library_release(library);
  galvan_device_release(device);
  library = NULL;
  device = NULL;
  standin()->pause(false);
  assert_int_equal(standin()->held_references(), 0);
  return 0;
}

galvan_kernel_t* kernel_named(const char* name) {
  if (!library) {
    assert_ok(
        galvan_library_load(device, "tests/metal_standin/fixtures/kernels.metal", NULL, &library));
  }
  galvan_kernel_t* kernel;
  assert_ok(galvan_kernel_create(library, name, NULL, &kernel));
  galvan_kernel_release(kernel);  // Its library keeps it.
  return kernel;
}

galvan_buffer_t* make_buffer(galvan_storage_t storage, const void* contents, size_t size) {
  assert_true(buffer_count < COUNT(buffers));
  void* zeros = calloc(1, size);
  galvan_buffer_options_t options = {.storage = storage, .contents = contents ? contents : zeros};
  galvan_status_t status = galvan_buffer_create(device, size, &options, &buffers[buffer_count]);
  free(zeros);
  assert_ok(status);
  return buffers[buffer_count++];
}

const galvan_dispatch_t* axpy(axpy_t* storage, galvan_range_t x, galvan_range_t y, int32_t factor,
                              uint32_t count) {
  *storage = (axpy_t){{.kernel = kernel_named("axpy"),
                       .arguments = storage->arguments,
                       .argument_count = 3,
                       .grid = galvan_threads(count, 1, 1)},
                      {galvan_range_argument("x", x), galvan_range_argument("y", y),
                       galvan_bytes_argument("factor", &storage->factor, sizeof factor)},
                      factor};
  return &storage->dispatch;
}

void submit(galvan_command_buffer_t* commands) {
  assert_ok(galvan_queue_submit(galvan_device_queue(device),
                                &(galvan_submission_t){.commands = commands}));
}

void finish(void) { assert_ok(galvan_queue_finish(galvan_device_queue(device), GALVAN_FOREVER)); }

void check_buffer(galvan_buffer_t* buffer, const void* expected, size_t size) {
  void* actual = test_malloc(size);
  assert_ok(galvan_buffer_read(buffer, 0, actual, size));
  assert_memory_equal(actual, expected, size);
  test_free(actual);
}
