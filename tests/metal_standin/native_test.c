// Handles in both directions. The test plays a Metal program that adopts Galvan piece by piece.
#include "metal_standin/harness.h"

#define UNTRACKED 256  // MTLResourceHazardTrackingModeUntracked

static const char source[] =
    "kernel void twice(device int* values [[buffer(3)]]) { *values *= 2; }";

static gv_id_t metal_device(void) {
  void* handle;
  assert_ok(galvan_device_native(device, GALVAN_NATIVE_METAL_DEVICE, &handle));
  return handle;
}

// Each import keeps its own reference, so the program drops its own at once.
static galvan_buffer_t* import_new_buffer(uint64_t options) {
  gv_id_t handle = gv_send_new_buffer(metal_device(), 6, options);
  galvan_native_t native = {GALVAN_NATIVE_METAL_BUFFER, handle};
  galvan_buffer_t* buffer;
  assert_error(galvan_buffer_import(device, native, 7, NULL, &buffer), GALVAN_OUT_OF_RANGE, "of 6");
  assert_ok(galvan_buffer_import(device, native, 6, NULL, &buffer));
  gv_objc_release(handle);
  assert_ok(galvan_buffer_native(buffer, GALVAN_NATIVE_METAL_BUFFER, &native.handle));
  assert_ptr_equal(native.handle, handle);
  return buffer;
}

static gv_id_t new_library(void) {
  gv_id_t text = gv_objc_new_string(source, strlen(source));
  gv_id_t library = gv_send_new_library_of_source(metal_device(), text, NULL, NULL);
  gv_objc_release(text);
  return library;
}

static galvan_status_t dispatch_twice(galvan_queue_t* queue, galvan_kernel_t* kernel,
                                      galvan_argument_t argument) {
  return galvan_queue_dispatch(
      queue, &(galvan_dispatch_t){0, kernel, &argument, 1, galvan_threads(1, 1, 1)});
}

// Makes the same kernel from a library, from its function and from its pipeline state.
static void import_kernels(galvan_kernel_t* kernels[3]) {
  galvan_native_t native = {GALVAN_NATIVE_METAL_LIBRARY, new_library()};
  galvan_library_t* library;
  assert_ok(galvan_library_import(device, native, &library));
  gv_objc_release(native.handle);
  void* handle;
  assert_ok(galvan_library_native(library, native.kind, &handle));
  assert_ptr_equal(handle, native.handle);
  assert_ok(galvan_kernel_create(library, "twice", NULL, &kernels[0]));
  galvan_library_release(library);
  for (size_t i = 1; i < 3; ++i) {
    native.kind = i == 1 ? GALVAN_NATIVE_METAL_FUNCTION : GALVAN_NATIVE_METAL_PIPELINE;
    assert_ok(galvan_kernel_native(kernels[0], native.kind, &native.handle));
    assert_ok(galvan_kernel_import(device, native, &kernels[i]));
  }
  assert_error(galvan_kernel_native(kernels[2], GALVAN_NATIVE_METAL_FUNCTION, &handle),
               GALVAN_UNSUPPORTED, "no native handle");
}

static void a_programs_own_objects_run(void** state) {
  (void)state;
  void* pool = gv_objc_push();
  galvan_kernel_t* kernels[3];
  import_kernels(kernels);
  galvan_queue_options_t options = {
      0,
      {GALVAN_NATIVE_METAL_QUEUE, SEND(gv_id_t, (), metal_device(), SELECTOR("newCommandQueue"))}};
  galvan_queue_t* queue;
  assert_ok(galvan_queue_create(device, &options, &queue));
  gv_objc_release(options.native.handle);

  const uint64_t storages[] = {GV_MTLResourceStorageModeShared | UNTRACKED,
                               GV_MTLResourceStorageModePrivate, GV_MTLResourceStorageModeManaged};
  for (size_t i = 0; i < COUNT(storages); ++i) {
    galvan_buffer_t* buffer = import_new_buffer(storages[i]);
    assert_int_equal(galvan_buffer_contents(buffer) != NULL, i == 0);
    assert_ok(galvan_buffer_write(buffer, 0, "\3\0\0\0ab", 6));
    galvan_argument_t named = galvan_buffer_argument("values", buffer);
    uint64_t commits = standin()->sent("commit");
    standin()->pause(true);
    assert_ok(dispatch_twice(queue, kernels[0], named));
    assert_ok(dispatch_twice(queue, kernels[1], named));
    assert_error(dispatch_twice(queue, kernels[2], named), GALVAN_INVALID_ARGUMENT, "by index");
    assert_ok(dispatch_twice(queue, kernels[2], galvan_argument_at(3, named)));
    assert_int_equal(standin()->sent("commit") - commits, 3);
    standin()->pause(false);
    assert_ok(galvan_queue_finish(queue, GALVAN_FOREVER));
    check_buffer(buffer, "\30\0\0\0ab", 6);
    galvan_buffer_release(buffer);
  }
  galvan_queue_release(queue);
  for (size_t i = 0; i < 3; ++i) galvan_kernel_release(kernels[i]);
  gv_objc_pop(pool);
}

static void a_device_opens_from_its_handle(void** state) {
  (void)state;
  galvan_device_t* other;
  galvan_native_t native = {GALVAN_NATIVE_METAL_DEVICE, metal_device()};
  assert_ok(galvan_driver_open_native(galvan_device_driver(device), native, NULL, &other));
  assert_int_equal(galvan_device_info(other)->id, galvan_device_info(device)->id);
  galvan_device_release(other);
}

static void mistaken_handles_are_refused(void** state) {
  (void)state;
  galvan_buffer_t* buffer;
  galvan_kernel_t* kernel;
  galvan_native_t native = {GALVAN_NATIVE_METAL_BUFFER, metal_device()};
  assert_error(galvan_buffer_import(device, native, 4, NULL, &buffer), GALVAN_INVALID_ARGUMENT,
               "not an id<MTLBuffer>");
  native.kind = GALVAN_NATIVE_METAL_FUNCTION;
  assert_error(galvan_kernel_import(device, native, &kernel), GALVAN_INVALID_ARGUMENT,
               "not an id<MTLFunction>");
  if (!is_machine("intel")) return;
  galvan_device_t* other;
  assert_ok(galvan_device_open("metal://1", NULL, &other));
  native.kind = GALVAN_NATIVE_METAL_BUFFER;
  assert_ok(galvan_buffer_native(make_buffer(GALVAN_STORAGE_SHARED, NULL, 4), native.kind,
                                 &native.handle));
  assert_error(galvan_buffer_import(other, native, 4, NULL, &buffer), GALVAN_INVALID_ARGUMENT,
               "belongs to 'AMD");
  galvan_device_release(other);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      DEVICE_TEST(a_programs_own_objects_run),
      DEVICE_TEST(a_device_opens_from_its_handle),
      DEVICE_TEST(mistaken_handles_are_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
