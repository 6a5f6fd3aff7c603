// Every call that takes a size-prefixed struct, as programs built for other releases make it.
#include <string.h>

#include "galvan/backend.h"
#include "support/check.h"

static galvan_device_t* device;
static galvan_library_t* library;

// Each passes `given` to one function, and releases what that made.
#define CALL(name, noun, call)                     \
  static galvan_status_t name(const void* given) { \
    galvan_##noun##_t* made = NULL;                \
    galvan_status_t status = (call);               \
    galvan_##noun##_release(made);                 \
    return status;                                 \
  }

CALL(backend, driver, galvan_driver_create(given, NULL, &made))
CALL(driver, driver, galvan_driver_create(galvan_backend_find("cpu"), given, &made))
CALL(open_device, device, galvan_device_open("cpu", given, &made))
CALL(buffer, buffer, galvan_buffer_create(device, 1, given, &made))
CALL(wrap, buffer, galvan_buffer_wrap(device, NULL, 0, given, &made))
CALL(order, buffer, galvan_queue_allocate(galvan_device_queue(device), 1, given, &made))
CALL(queue, queue, galvan_queue_create(device, given, &made))
CALL(source, library, galvan_library_create(device, "", 0, given, &made))
CALL(load, library, galvan_library_load(device, "/dev/null", given, &made))
CALL(entry, library,
     galvan_library_create_executable(device, (const galvan_executable_entry_t*[]){given}, 1, NULL,
                                      &made))
CALL(kernel, kernel, galvan_kernel_create_at(library, 1, given, &made))
CALL(compile, binary, galvan_library_compile(library, "k", given, &made))
CALL(ops, ops, galvan_ops_create(device, given, &made))

static galvan_status_t submit(const void* given) {
  return galvan_queue_submit(galvan_device_queue(device), given);
}

static galvan_status_t dispatch(const void* given) {
  return galvan_queue_dispatch(galvan_device_queue(device), given);
}

static galvan_status_t install(const void* given) { return galvan_allocator_install(given); }

static const struct {
  galvan_status_t (*call)(const void* given);
  size_t size;
  galvan_code_t code;  // What the call says to a struct of zeros,
  const char* text;    // and in which words.
} calls[] = {
    {backend, sizeof(galvan_backend_t), GALVAN_INVALID_ARGUMENT, "no 'name'"},
    {driver, sizeof(galvan_driver_options_t), GALVAN_OK, ""},
    {open_device, sizeof(galvan_device_options_t), GALVAN_OK, ""},
    {buffer, sizeof(galvan_buffer_options_t), GALVAN_OK, ""},
    {wrap, sizeof(galvan_buffer_options_t), GALVAN_OK, ""},
    {order, sizeof(galvan_order_t), GALVAN_OK, ""},
    {queue, sizeof(galvan_queue_options_t), GALVAN_OK, ""},
    {source, sizeof(galvan_library_options_t), GALVAN_OK, ""},
    {load, sizeof(galvan_library_options_t), GALVAN_OK, ""},
    {entry, sizeof(galvan_executable_entry_t), GALVAN_INVALID_ARGUMENT, "source"},
    {kernel, sizeof(galvan_kernel_options_t), GALVAN_OUT_OF_RANGE, "no entry point 1"},
    {compile, sizeof(galvan_compile_options_t), GALVAN_INVALID_ARGUMENT, "no driver"},
    {ops, sizeof(galvan_ops_options_t), GALVAN_OK, ""},
    {submit, sizeof(galvan_submission_t), GALVAN_OK, ""},
    {dispatch, sizeof(galvan_dispatch_t), GALVAN_INVALID_ARGUMENT, "no kernel"},
    {install, sizeof(galvan_allocator_t), GALVAN_INVALID_ARGUMENT, "reallocate' is NULL"},
};

enum { WORD = sizeof(size_t), WORDS = 256 };

static void options_of_any_release_are_read_or_refused(void** state) {
  (void)state;
  for (size_t i = 0; i < sizeof calls / sizeof calls[0]; i++) {
    size_t words[WORDS] = {0};
    size_t size = calls[i].size;
    words[size / WORD] = 1;  // A member of a later release, or whatever follows the struct.
    assert_error(calls[i].call(words), calls[i].code, calls[i].text);
    words[0] = size + WORD;
    assert_error(calls[i].call(words), GALVAN_UNSUPPORTED, "newer than this Galvan");
    words[size / WORD] = 0;
    assert_error(calls[i].call(words), calls[i].code, calls[i].text);
    words[0] = sizeof(void*);
    assert_error(calls[i].call(words), GALVAN_INVALID_ARGUMENT, "struct_size of 8");
    words[0] = SIZE_MAX;
    assert_error(calls[i].call(words), GALVAN_INVALID_ARGUMENT, "struct_size");
  }
}

static void fill_memory(void* out) { galvan_device_memory_statistics(device, out); }
static void fill_cache(void* out) { assert_ok(galvan_cache_statistics(out)); }
static void fill_family(void* out) { assert_ok(galvan_target_env_of_family("metal3", out)); }

static void assert_fills(void (*fill)(void*), size_t declared_size, size_t filled_size) {
  size_t words[WORDS];
  memset(words, 0xff, sizeof words);
  words[0] = declared_size;
  fill(words);
  assert_int_equal(words[0], declared_size);
  for (size_t i = 1; i < WORDS; i++)
    assert_true((words[i] == SIZE_MAX) == (i >= filled_size / WORD));
}

static void results_fill_what_both_sides_know(void** state) {
  (void)state;
  void (*const fills[])(void*) = {fill_memory, fill_cache, fill_family};
  const size_t sizes[] = {sizeof(galvan_memory_statistics_t), sizeof(galvan_cache_statistics_t),
                          sizeof(galvan_target_env_t)};
  for (size_t i = 0; i < sizeof sizes / sizeof sizes[0]; i++) {
    assert_fills(fills[i], sizes[i], sizes[i]);
    assert_fills(fills[i], sizes[i] + WORD, sizes[i]);
    assert_fills(fills[i], sizes[i] - WORD, sizes[i] - WORD);
    assert_fills(fills[i], 0, sizes[i]);
  }
}

static int set_up(void** state) {
  (void)state;
  assert_ok(galvan_device_open("cpu", NULL, &device));
  assert_ok(galvan_library_create(device, "kernel void k() {}", GALVAN_TEXT, NULL, &library));
  return 0;
}

static int tear_down(void** state) {
  (void)state;
  assert_ok(galvan_queue_finish(galvan_device_queue(device), GALVAN_FOREVER));
  galvan_library_release(library);
  galvan_device_release(device);
  return 0;
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(options_of_any_release_are_read_or_refused),
      cmocka_unit_test(results_fill_what_both_sides_know),
  };
  return cmocka_run_group_tests(tests, set_up, tear_down);
}
