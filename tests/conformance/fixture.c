#include "conformance/fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "conformance/mock.h"

// In the order of release: a semaphore's going cancels the work that a failed case left parked.
typedef enum kind_t {
  SEMAPHORE,
  COMMANDS,
  TEXTURE,
  SAMPLER,
  BUFFER,
  KERNEL,
  LIBRARY,
  QUEUE,
  DEVICE,
  MEMORY
} kind_t;

typedef struct kept_t {
  kind_t kind;
  void* object;
} kept_t;

fixture_t the;

static kept_t* kept;
static size_t kept_count;
static galvan_library_t* shared_library;
static galvan_kernel_t* kernels[8];

static void* keep(kind_t kind, void* object) {
  kept = realloc(kept, (kept_count + 1) * sizeof *kept);
  assert_non_null(kept);
  kept[kept_count++] = (kept_t){kind, object};
  return object;
}

static void release(kept_t* entry) {
  void* object = entry->object;
  entry->object = NULL;
  switch (entry->kind) {
    case SEMAPHORE: galvan_semaphore_release(object); break;
    case COMMANDS: galvan_command_buffer_release(object); break;
    case TEXTURE: galvan_texture_release(object); break;
    case SAMPLER: galvan_sampler_release(object); break;
    case BUFFER: galvan_buffer_release(object); break;
    case KERNEL: galvan_kernel_release(object); break;
    case LIBRARY: galvan_library_release(object); break;
    case QUEUE: galvan_queue_release(object); break;
    case DEVICE: galvan_device_release(object); break;
    case MEMORY: free(object); break;
  }
}

void release_now(void* object) {
  for (size_t i = 0; i < kept_count; i++) {
    if (kept[i].object != object) continue;
    release(&kept[i]);
    return;
  }
  fail_msg("the fixture does not hold this object");
}

// Lets a queue's or a device's work end, so that none of it runs into the next case.
static void settle(const kept_t* entry) {
  if (!entry->object || (entry->kind != QUEUE && entry->kind != DEVICE)) return;
  galvan_queue_t* queue = entry->kind == QUEUE ? entry->object : galvan_device_queue(entry->object);
  galvan_status_free(galvan_queue_finish(queue, PATIENCE));
}

int fixture_end_case(void** state) {
  (void)state;
  galvan_status_t status = NULL;
  for (kind_t kind = SEMAPHORE; kind <= MEMORY; kind++) {
    if (kind == MEMORY && the.queue) status = galvan_queue_finish(the.queue, PATIENCE);
    for (size_t i = 0; i < kept_count; i++) {
      if (kept[i].kind != kind) continue;
      settle(&kept[i]);
      release(&kept[i]);
    }
  }
  free(kept);
  kept = NULL;
  kept_count = 0;
  assert_ok(status);
  return 0;
}

static galvan_status_t add_drivers(galvan_registry_t* registry) {
  GALVAN_TRY(galvan_registry_add_builtins(registry));
  galvan_driver_t* driver = NULL;
  GALVAN_TRY(galvan_driver_create(
      mock_backend(), GALVAN_OPTIONS(galvan_driver_options_t, .identifier = "mock"), &driver));
  galvan_status_t status = galvan_registry_add(registry, driver);
  galvan_driver_release(driver);
  return status;
}

galvan_status_t try_open(const char* query, galvan_device_t** out_device) {
  char uri[512];
  const char* separator = strchr(the.uri, '?') ? "&" : "?";
  snprintf(uri, sizeof uri, "%s%s%s", the.uri, query ? separator : "", query ? query : "");
  *out_device = NULL;
  galvan_registry_t* registry = NULL;
  GALVAN_TRY(galvan_registry_create(&registry));
  galvan_status_t status = add_drivers(registry);
  if (!status) status = galvan_registry_open(registry, uri, NULL, out_device);
  galvan_registry_release(registry);
  return status;
}

void fixture_open(const char* uri) {
  the.uri = uri;
  galvan_status_t status = try_open(NULL, &the.device);
  if (status) {
    bool is_absent = galvan_status_code(status) == GALVAN_UNAVAILABLE;
    printf("%s: %s\n", is_absent ? "skipped" : "error", galvan_status_message(status));
    galvan_status_free(status);
    exit(is_absent ? EXIT_SKIPPED : EXIT_FAILURE);
  }
  the.queue = galvan_device_queue(the.device);
  the.limits = galvan_device_info(the.device)->limits;
}

void fixture_close(void) {
  for (size_t i = 0; i < COUNT(kernels); i++) galvan_kernel_release(kernels[i]);
  galvan_library_release(shared_library);
  galvan_device_release(the.device);
}

galvan_device_t* new_device(const char* query) {
  galvan_device_t* device = NULL;
  assert_ok(try_open(query, &device));
  return keep(DEVICE, device);
}

galvan_queue_t* new_queue(galvan_device_t* device) {
  galvan_queue_t* queue = NULL;
  assert_ok(galvan_queue_create(device, NULL, &queue));
  return keep(QUEUE, queue);
}

galvan_command_buffer_t* new_commands(galvan_device_t* device) {
  galvan_command_buffer_t* commands = NULL;
  assert_ok(galvan_command_buffer_create(device, &commands));
  return keep(COMMANDS, commands);
}

galvan_semaphore_t* new_semaphore(uint64_t value) {
  galvan_semaphore_t* semaphore = NULL;
  assert_ok(galvan_semaphore_create(value, &semaphore));
  return keep(SEMAPHORE, semaphore);
}

galvan_buffer_t* new_buffer(galvan_device_t* device, uint64_t size, const void* contents) {
  galvan_buffer_t* buffer = NULL;
  assert_ok(galvan_buffer_create(
      device, size, GALVAN_OPTIONS(galvan_buffer_options_t, .contents = contents), &buffer));
  return keep_buffer(buffer);
}

void* new_memory(size_t size) {
  void* memory = NULL;
  assert_int_equal(posix_memalign(&memory, 1 << 14, size + 1), 0);
  return keep(MEMORY, memset(memory, 0, size));
}

galvan_buffer_t* new_words(size_t count, uint32_t first, uint32_t step) {
  uint32_t* words = new_memory(count * 4);
  for (size_t i = 0; i < count; i++) words[i] = first + (uint32_t)i * step;
  return new_buffer(the.device, count * 4, words);
}

galvan_buffer_t* keep_buffer(galvan_buffer_t* buffer) { return keep(BUFFER, buffer); }

galvan_texture_t* keep_texture(galvan_texture_t* texture) { return keep(TEXTURE, texture); }
galvan_sampler_t* keep_sampler(galvan_sampler_t* sampler) { return keep(SAMPLER, sampler); }
galvan_kernel_t* keep_kernel(galvan_kernel_t* kernel) { return keep(KERNEL, kernel); }

galvan_library_t* keep_library(galvan_library_t* library) { return keep(LIBRARY, library); }

galvan_library_t* the_library(void) {
  if (!shared_library) {
    assert_ok(
        galvan_library_load(the.device, "tests/conformance/kernels.metal", NULL, &shared_library));
  }
  return shared_library;
}

galvan_kernel_t* the_kernel(const char* name) {
  size_t i = 0;
  while (kernels[i] && strcmp(galvan_kernel_info(kernels[i])->name, name) != 0) i++;
  if (!kernels[i]) assert_ok(galvan_kernel_create(the_library(), name, NULL, &kernels[i]));
  return kernels[i];
}

galvan_argument_t declared(const char* name, galvan_range_t range, galvan_access_t access) {
  galvan_argument_t argument = galvan_range_argument(name, range);
  argument.access = access;
  return argument;
}

galvan_command_buffer_t* new_fill(galvan_device_t* device, galvan_range_t target, uint32_t value) {
  galvan_command_buffer_t* commands = new_commands(device);
  assert_ok(galvan_command_buffer_fill(commands, target, &value, sizeof value));
  return commands;
}

void run(galvan_command_buffer_t* commands) {
  galvan_queue_t* queue = galvan_device_queue(galvan_command_buffer_device(commands));
  assert_ok(SUBMIT(queue, .commands = commands));
  assert_ok(galvan_queue_finish(queue, GALVAN_FOREVER));
}

void check_words(galvan_buffer_t* buffer, uint32_t first, uint32_t step, const char* file,
                 int line) {
  size_t size = galvan_buffer_size(buffer);
  uint32_t* words = new_memory(size);
  check_status(galvan_buffer_read(buffer, 0, words, size), GALVAN_OK, "", file, line);
  for (uint32_t i = 0; i < size / 4; i++) {
    if (words[i] == first + i * step) continue;
    print_error("word %u is %u, not %u\n", i, words[i], first + i * step);
    _fail(file, line);
  }
  release_now(words);
}

void count_release(void* counter) { atomic_fetch_add((atomic_int*)counter, 1); }

galvan_status_t count_call(void* counter) {
  count_release(counter);
  return NULL;
}

galvan_status_t fail_call(void* user_data) {
  (void)user_data;
  return galvan_status_create(GALVAN_IO_ERROR, "injected");
}

void sleep_ns(uint64_t duration_ns) {
  nanosleep(
      &(struct timespec){(time_t)(duration_ns / 1000000000), (long)(duration_ns % 1000000000)},
      NULL);
}

void await_count(atomic_int* counter, int value) {
  for (uint64_t slept = 0; *counter < value && slept < PATIENCE; slept += MILLISECOND) {
    sleep_ns(MILLISECOND);
  }
  assert_int_equal(*counter, value);
}

galvan_memory_statistics_t statistics_of(galvan_device_t* device) {
  galvan_memory_statistics_t statistics = {.struct_size = sizeof statistics};
  galvan_device_memory_statistics(device, &statistics);
  return statistics;
}

uint32_t random_below(uint64_t* seed, uint32_t bound) {
  *seed = *seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
  return (uint32_t)((*seed >> 32) * bound >> 32);
}

static void* wait_on_thread(void* argument) {
  waiter_t* waiter = argument;
  size_t count = waiter->points[1].semaphore ? 2 : 1;
  waiter->status = galvan_semaphore_wait_all(waiter->points, count, GALVAN_FOREVER);
  return NULL;
}

void waiter_start(waiter_t* waiter) {
  assert_int_equal(pthread_create(&waiter->thread, NULL, wait_on_thread, waiter), 0);
}

galvan_status_t waiter_join(waiter_t* waiter) {
  pthread_join(waiter->thread, NULL);
  return waiter->status;
}
