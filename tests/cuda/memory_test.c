// Transfers, fills and copies, wrapped memory and native handles.
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "cuda/support.h"
#include "drivers/cuda/driver.h"

static void scramble(unsigned char* bytes, size_t size, uint32_t seed) {
  for (size_t i = 0; i < size; i++) {
    seed = seed * 1664525 + 1013904223;
    bytes[i] = (unsigned char)(seed >> 24);
  }
}

static void submit(galvan_queue_t* queue, galvan_command_buffer_t* commands) {
  assert_ok(galvan_queue_submit(queue, GALVAN_OPTIONS(galvan_submission_t, .commands = commands)));
  assert_ok(galvan_queue_finish(queue, GALVAN_FOREVER));
}

static void copy(galvan_queue_t* queue, galvan_buffer_t* source, galvan_buffer_t* target) {
  galvan_command_buffer_t* commands;
  assert_ok(galvan_command_buffer_create(device, &commands));
  assert_ok(galvan_command_buffer_copy(commands, galvan_whole(source), galvan_whole(target)));
  submit(queue, commands);
  galvan_command_buffer_release(commands);
}

static void transfers_of_any_size_keep_every_byte(void** state) {
  (void)state;
  static const size_t sizes[] = {1, 1 << 20, (1 << 20) + 1, (17 << 20) + 3, (70 << 20) + 4097};
  for (size_t i = 0; i < GV_COUNT(sizes); i++) {
    size_t size = sizes[i];
    unsigned char* sent = malloc(size);
    galvan_buffer_t *buffer, *pinned;
    assert_ok(galvan_buffer_create(device, size + 5, NULL, &buffer));
    assert_ok(galvan_buffer_create(
        device, size, GALVAN_OPTIONS(galvan_buffer_options_t, .storage = GALVAN_STORAGE_SHARED),
        &pinned));
    unsigned char* received = galvan_buffer_contents(pinned);
    scramble(sent, size, (uint32_t)i);
    assert_ok(galvan_buffer_write(buffer, 5, sent, size));
    assert_ok(galvan_buffer_read(buffer, 5, received, size));
    assert_true(memcmp(sent, received, size) == 0);
    scramble(received, size, 99);
    assert_ok(galvan_buffer_write(buffer, 5, received, size));
    assert_ok(galvan_buffer_read(buffer, 5, sent, size));
    assert_true(memcmp(sent, received, size) == 0);
    galvan_buffer_release(pinned);
    galvan_buffer_release(buffer);
    free(sent);
  }
}

enum { HALF = 80000 };

// Records a fill, a copy or an update that depends on `step`, and does the same to `model`.
static void record_step(galvan_command_buffer_t* commands, galvan_buffer_t* buffer,
                        unsigned char* model, uint32_t step) {
  static const size_t lengths[] = {4, 12, 16, 52, 4100, 70000};
  static unsigned char data[70000];
  size_t length = lengths[step % 47 % 6], to = step * 37 % 9001, from = HALF + step % 17;
  galvan_range_t target = galvan_range(buffer, to, length);
  scramble(data, length, step);
  size_t pattern_size = (size_t)1 << step % 5;
  if (pattern_size <= 4) {
    assert_ok(galvan_command_buffer_fill(commands, target, data, pattern_size));
    for (size_t i = 0; i < length; i++) model[to + i] = data[i % pattern_size];
  } else if (pattern_size == 8) {
    assert_ok(galvan_command_buffer_copy(commands, galvan_range(buffer, from, length), target));
    memcpy(model + to, model + from, length);
  } else {
    assert_ok(galvan_command_buffer_update(commands, target, data, length));
    memcpy(model + to, data, length);
  }
}

// Each list runs twice, the second time as a graph.
static void fills_copies_and_updates_work_at_any_alignment(void** state) {
  (void)state;
  static unsigned char before[2 * HALF], model[2 * HALF], found[2 * HALF];
  scramble(before, sizeof before, 1);
  for (uint32_t list = 0; list < 200; list++) {
    galvan_buffer_t* buffer;
    galvan_command_buffer_t* commands;
    galvan_storage_t storage = list % 3 ? GALVAN_STORAGE_DEVICE : GALVAN_STORAGE_SHARED;
    assert_ok(galvan_buffer_create(device, sizeof model,
                                   GALVAN_OPTIONS(galvan_buffer_options_t, .storage = storage),
                                   &buffer));
    assert_ok(galvan_command_buffer_create(device, &commands));
    memcpy(model, before, sizeof model);
    for (uint32_t i = 0; i < 4; i++) record_step(commands, buffer, model, 4 * list + i);
    for (int round = 0; round < 2; round++) {
      assert_ok(galvan_buffer_write(buffer, 0, before, sizeof before));
      submit(galvan_device_queue(device), commands);
      assert_ok(galvan_buffer_read(buffer, 0, found, sizeof found));
      assert_true(memcmp(found, model, sizeof model) == 0);
    }
    galvan_command_buffer_release(commands);
    galvan_buffer_release(buffer);
  }
}

static void check_readable(galvan_buffer_t* wrapped) {
  galvan_buffer_t* target = make_words(device, galvan_buffer_size(wrapped) / 4);
  copy(galvan_device_queue(device), wrapped, target);
  uint32_t* words = read_words(target);
  assert_memory_equal(words, galvan_buffer_contents(wrapped), galvan_buffer_size(wrapped));
  free(words);
  galvan_buffer_release(target);
}

static void wrapped_ranges_can_share_pages_and_bytes(void** state) {
  (void)state;
  static const size_t ranges[][2] = {{96, 48}, {208, 48}, {128, 20000}, {96, 48}, {0, 40000}};
  unsigned char* memory = malloc(40000);
  scramble(memory, 40000, 2);
  galvan_buffer_t* buffers[GV_COUNT(ranges)];
  for (size_t i = 0; i < GV_COUNT(ranges); i++) {
    assert_ok(galvan_buffer_wrap(device, memory + ranges[i][0], ranges[i][1], NULL, &buffers[i]));
  }
  for (size_t i = 0; i < GV_COUNT(ranges); i++) {
    check_readable(buffers[i]);
    galvan_buffer_release(buffers[i]);
  }
  free(memory);
}

static void read_only_and_pinned_memory_can_be_wrapped(void** state) {
  (void)state;
  galvan_buffer_t *wrapped, *pinned;
  void* pages = mmap(NULL, 65536, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
  scramble(pages, 65536, 3);
  assert_int_equal(mprotect(pages, 65536, PROT_READ), 0);
  assert_ok(galvan_buffer_wrap(
      device, pages, 65536, GALVAN_OPTIONS(galvan_buffer_options_t, .read_only = true), &wrapped));
  check_readable(wrapped);
  galvan_buffer_release(wrapped);
  munmap(pages, 65536);

  assert_ok(galvan_buffer_create(
      device, 4000, GALVAN_OPTIONS(galvan_buffer_options_t, .storage = GALVAN_STORAGE_SHARED),
      &pinned));
  scramble(galvan_buffer_contents(pinned), 4000, 4);
  assert_ok(
      galvan_buffer_wrap(device, (char*)galvan_buffer_contents(pinned) + 8, 400, NULL, &wrapped));
  check_readable(wrapped);
  galvan_buffer_release(wrapped);
  check_readable(pinned);
  galvan_buffer_release(pinned);
}

static galvan_native_t as_pointer(uint64_t address) {
  return (galvan_native_t){GALVAN_NATIVE_CUDA_POINTER, (void*)(uintptr_t)address};
}

// Galvan's copy must land between the two that this program puts in the stream itself.
static void check_in_stream(gv_cu_stream_t stream, gv_cu_address_t address) {
  galvan_queue_t* queue;
  galvan_buffer_t *source, *target;
  galvan_command_buffer_t* commands;
  galvan_native_t native = {GALVAN_NATIVE_CUDA_STREAM, stream};
  assert_ok(galvan_queue_create(device, GALVAN_OPTIONS(galvan_queue_options_t, .native = native),
                                &queue));
  assert_ok(galvan_buffer_import(device, as_pointer(address), 8, NULL, &source));
  assert_ok(galvan_buffer_import(device, as_pointer(address + 8), 8, NULL, &target));
  assert_ok(galvan_command_buffer_create(device, &commands));
  assert_ok(galvan_command_buffer_copy(commands, galvan_whole(source), galvan_whole(target)));
  uint64_t sent = (uintptr_t)stream + 5, received = 0;
  assert_int_equal(gv_cu.upload(address, &sent, 8, stream), 0);
  assert_ok(galvan_queue_submit(queue, GALVAN_OPTIONS(galvan_submission_t, .commands = commands)));
  assert_int_equal(gv_cu.download(&received, address + 8, 8, stream), 0);
  assert_int_equal(gv_cu.stream_synchronize(stream), 0);
  assert_int_equal(received, sent);
  void* handle;
  assert_ok(galvan_queue_native(queue, GALVAN_NATIVE_CUDA_STREAM, &handle));
  assert_ptr_equal(handle, stream);
  assert_ok(galvan_queue_finish(queue, GALVAN_FOREVER));
  galvan_command_buffer_release(commands);
  galvan_buffer_release(target);
  galvan_buffer_release(source);
  galvan_queue_release(queue);
}

static void native_handles_go_both_ways(void** state) {
  (void)state;
  gv_cu_context_t current;
  assert_int_equal(gv_cu.context_current(&current), 0);
  assert_null(current);  // Nothing that ran before has left a context current.

  galvan_native_t context = {GALVAN_NATIVE_CUDA_CONTEXT, NULL};
  galvan_device_t* same;
  assert_ok(galvan_device_native(device, context.kind, &context.handle));
  assert_ok(galvan_driver_open_native(galvan_device_driver(device), context, NULL, &same));
  assert_string_equal(galvan_device_info(same)->path, galvan_device_info(device)->path);
  galvan_device_release(same);

  gv_cu_stream_t stream;
  gv_cu_address_t address;
  assert_int_equal(gv_cu.context_push(context.handle), 0);
  assert_int_equal(gv_cu.stream_create(&stream, GV_CU_STREAM_NON_BLOCKING), 0);
  assert_int_equal(gv_cu.allocate(&address, 4096), 0);
  check_in_stream(stream, address);
  check_in_stream(NULL, address);
  galvan_buffer_t* refused;
  assert_error(galvan_buffer_import(device, as_pointer(address), 1 << 30, NULL, &refused),
               GALVAN_OUT_OF_RANGE, "are allocated");
  assert_error(galvan_buffer_import(device, as_pointer((uintptr_t)&refused), 4, NULL, &refused),
               GALVAN_INVALID_ARGUMENT, "not memory that CUDA knows");
  assert_error(galvan_buffer_wrap(device, as_pointer(address).handle, 4, NULL, &refused),
               GALVAN_INVALID_ARGUMENT, "import it");
  assert_int_equal(gv_cu.free(address), 0);
  assert_int_equal(gv_cu.stream_destroy(stream), 0);
  assert_int_equal(gv_cu.context_pop(&current), 0);
  assert_ptr_equal(current, context.handle);
}

int run_memory_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(transfers_of_any_size_keep_every_byte),
      cmocka_unit_test(fills_copies_and_updates_work_at_any_alignment),
      cmocka_unit_test(wrapped_ranges_can_share_pages_and_bytes),
      cmocka_unit_test(read_only_and_pinned_memory_can_be_wrapped),
      cmocka_unit_test(native_handles_go_both_ways),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
