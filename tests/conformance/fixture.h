// The device under test, and shorthands for the cases. What a `new_` function makes is released
// when the case ends.
#ifndef GALVAN_TESTS_CONFORMANCE_FIXTURE_H
#define GALVAN_TESTS_CONFORMANCE_FIXTURE_H

#include <pthread.h>
#include <stdatomic.h>

#include "support/check.h"

#define MILLISECOND UINT64_C(1000000)
#define PATIENCE (60000 * MILLISECOND)  // For what must happen.
#define MOMENT (5 * MILLISECOND)        // For what must not.

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

typedef struct fixture_t {
  const char* uri;
  galvan_device_t* device;
  galvan_queue_t* queue;
  const galvan_limits_t* limits;
  bool is_full;  // Cases that have a long form take it.
} fixture_t;

extern fixture_t the;

// Opens the device. If this machine has none, prints why and exits with EXIT_SKIPPED.
void fixture_open(const char* uri);
void fixture_close(void);
int fixture_end_case(void** state);

#define CASE(name) static void name(void** cmocka_state __attribute__((unused)))
#define ENTRY(name) cmocka_unit_test_teardown(name, fixture_end_case)

// Opens the URI under test, with `query` ("key=value&...", or NULL) added.
galvan_status_t try_open(const char* query, galvan_device_t** out_device);

galvan_device_t* new_device(const char* query);
galvan_queue_t* new_queue(galvan_device_t* device);
galvan_command_buffer_t* new_commands(galvan_device_t* device);
galvan_semaphore_t* new_semaphore(uint64_t value);
galvan_buffer_t* new_buffer(galvan_device_t* device, uint64_t size, const void* contents);

// `count` words of the fixture's device: first, first + step, and so on.
galvan_buffer_t* new_words(size_t count, uint32_t first, uint32_t step);

// Zeroed host memory, aligned to a page.
void* new_memory(size_t size);

// Hands the caller's reference to the fixture.
galvan_buffer_t* keep_buffer(galvan_buffer_t* buffer);
galvan_texture_t* keep_texture(galvan_texture_t* texture);
galvan_sampler_t* keep_sampler(galvan_sampler_t* sampler);
galvan_kernel_t* keep_kernel(galvan_kernel_t* kernel);
galvan_library_t* keep_library(galvan_library_t* library);

// Releases one of the fixture's objects before the case ends.
void release_now(void* object);

// Of kernels.metal, on the fixture's device. Both are borrowed.
galvan_library_t* the_library(void);
galvan_kernel_t* the_kernel(const char* name);

// Members for an options struct.
#define LIST(type, pointer, count, ...) \
  .pointer = (type[]){__VA_ARGS__}, .count = sizeof((type[]){__VA_ARGS__}) / sizeof(type)
#define WAITS(...) LIST(galvan_timepoint_t, waits, wait_count, __VA_ARGS__)
#define SIGNALS(...) LIST(galvan_timepoint_t, signals, signal_count, __VA_ARGS__)
#define BINDINGS(...) LIST(galvan_range_t, bindings, binding_count, __VA_ARGS__)
#define ARGUMENTS(...) LIST(galvan_argument_t, arguments, argument_count, __VA_ARGS__)

#define DISPATCH(...) GALVAN_OPTIONS(galvan_dispatch_t, __VA_ARGS__)
#define ORDER(...) GALVAN_OPTIONS(galvan_order_t, __VA_ARGS__)
#define SUBMIT(queue, ...) \
  galvan_queue_submit(queue, GALVAN_OPTIONS(galvan_submission_t, __VA_ARGS__))

galvan_argument_t declared(const char* name, galvan_range_t range, galvan_access_t access);

// y = x * scale + offset over `grid`, with both accesses declared.
#define AFFINE_ON(grid_, group, x, y, scale, offset)                                              \
  DISPATCH(.kernel = the_kernel("affine"), .grid = (grid_), .group_size = {group, 1, 1},          \
           ARGUMENTS(declared("x", x, GALVAN_ACCESS_READ), declared("y", y, GALVAN_ACCESS_WRITE), \
                     galvan_bytes_argument("line", (uint32_t[]){scale, offset}, 8)))

// The same for `count` words, which is a multiple of 4.
#define AFFINE(count, x, y, scale, offset) \
  AFFINE_ON(galvan_threads(count, 1, 1), 4, x, y, scale, offset)

// A command buffer that sets every word of `target` to `value`.
galvan_command_buffer_t* new_fill(galvan_device_t* device, galvan_range_t target, uint32_t value);

// Submits to the device's own queue, and waits.
void run(galvan_command_buffer_t* commands);

#define assert_words(buffer, first, step) check_words(buffer, first, step, __FILE__, __LINE__)
void check_words(galvan_buffer_t* buffer, uint32_t first, uint32_t step, const char* file,
                 int line);

#define assert_reaches(semaphore, value) \
  assert_ok(galvan_semaphore_wait(semaphore, value, PATIENCE))
#define assert_stays_below(semaphore, value) \
  assert_error(galvan_semaphore_wait(semaphore, value, MOMENT), GALVAN_DEADLINE_EXCEEDED, "")

// For a callback or a release: adds one to the atomic_int at `counter`.
void count_release(void* counter);
galvan_status_t count_call(void* counter);

// A callback that fails with IO_ERROR and the message "injected".
galvan_status_t fail_call(void* user_data);

// Sleeps, asking nothing of Galvan, until the counter is at least `value`.
void await_count(atomic_int* counter, int value);

void sleep_ns(uint64_t duration_ns);
galvan_memory_statistics_t statistics_of(galvan_device_t* device);

// The next number of a seeded sequence, below `bound`.
uint32_t random_below(uint64_t* seed, uint32_t bound);

// A thread that waits for all of its points.
typedef struct waiter_t {
  galvan_timepoint_t points[2];  // The second may be empty.
  pthread_t thread;
  galvan_status_t status;
} waiter_t;

void waiter_start(waiter_t* waiter);
galvan_status_t waiter_join(waiter_t* waiter);

#endif  // GALVAN_TESTS_CONFORMANCE_FIXTURE_H
