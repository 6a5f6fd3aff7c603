// Storage, transfers, residency, failures, and what a replay costs.
#include <pthread.h>
#include <stdlib.h>
#include <time.h>

#include "metal_standin/harness.h"

static galvan_command_buffer_t* new_commands(void) {
  galvan_command_buffer_t* commands;
  assert_ok(galvan_command_buffer_create(device, &commands));
  return commands;
}

static void run_and_release(galvan_command_buffer_t* commands) {
  submit(commands);
  galvan_command_buffer_release(commands);
  finish();
}

static void dispatch_axpy(galvan_buffer_t* x, galvan_buffer_t* y, int32_t factor) {
  axpy_t call;
  assert_ok(galvan_queue_dispatch(galvan_device_queue(device),
                                  axpy(&call, galvan_whole(x), galvan_whole(y), factor, 2)));
}

// Storage -----------------------------------------------------------------------------------------

static void device_storage_is_private_unless_memory_is_unified(void** state) {
  galvan_buffer_t* buffer = make_buffer(GALVAN_STORAGE_DEVICE, NULL, 8);
  assert_int_equal(galvan_buffer_contents(buffer) == NULL, is_machine("intel"));
  close_device(state);

  // More than one piece of staging, and neither end aligned.
  assert_ok(galvan_device_open("metal?private_storage=1", NULL, &device));
  size_t size = ((size_t)16 << 20) + 4099;
  unsigned char* bytes = test_calloc(1, size);
  buffer = make_buffer(GALVAN_STORAGE_DEVICE, NULL, size);
  assert_null(galvan_buffer_contents(buffer));
  for (size_t i = 3; i < size - 1; i += 251) bytes[i] = (unsigned char)(i / 251 + 1);
  assert_ok(galvan_buffer_write(buffer, 3, bytes + 3, size - 4));
  check_buffer(buffer, bytes, size);
  test_free(bytes);
}

// The second work is encoded while the first has yet to bring its result back to the host.
static void managed_memory_follows_both_sides(void** state) {
  (void)state;
  galvan_buffer_t* x = make_buffer(GALVAN_STORAGE_MANAGED, (int32_t[]){1, 2}, 8);
  galvan_buffer_t* y = make_buffer(GALVAN_STORAGE_MANAGED, NULL, 8);
  uint64_t marks = standin()->sent("didModifyRange:");
  standin()->pause(true);
  dispatch_axpy(x, y, 10);
  dispatch_axpy(x, y, 100);
  standin()->pause(false);
  finish();
  assert_int_equal(standin()->sent("didModifyRange:") - marks, is_machine("intel") ? 2 : 0);
  assert_memory_equal(galvan_buffer_contents(y), ((int32_t[]){110, 220}), 8);
  ((int32_t*)galvan_buffer_contents(y))[1] = -2;
  dispatch_axpy(x, y, 1);
  finish();
  assert_memory_equal(galvan_buffer_contents(y), ((int32_t[]){111, 0}), 8);
}

static void refused_memory_is_a_status(void** state) {
  (void)state;
  galvan_buffer_t* buffer;
  static _Alignas(65536) char pages[65536];
  assert_error(galvan_buffer_wrap(device, pages + 16, 16384, NULL, &buffer),
               GALVAN_INVALID_ARGUMENT, "page size");
  assert_error(galvan_buffer_wrap(device, pages, 100, NULL, &buffer), GALVAN_INVALID_ARGUMENT,
               "page size");
  assert_error(galvan_buffer_create(device, UINT64_C(9) << 30, NULL, &buffer),
               GALVAN_RESOURCE_EXHAUSTED, "limit");
  standin()->refuse_next("newBufferWithBytesNoCopy:length:options:deallocator:");
  assert_error(galvan_buffer_wrap(device, pages, sizeof pages, NULL, &buffer),
               GALVAN_INVALID_ARGUMENT, "one mapping");
}

// Commands ----------------------------------------------------------------------------------------

static uint32_t next_random(uint32_t* seed, uint32_t bound) {
  *seed = *seed * 1664525 + 1013904223;
  return (*seed >> 8) % bound;
}

static void transfers_match_a_model_at_any_alignment(void** state) {
  (void)state;
  enum { HALF = 8192 };
  static unsigned char model[2 * HALF], data[HALF];
  uint32_t seed = 1;
  for (size_t i = 0; i < HALF; ++i) data[i] = (unsigned char)next_random(&seed, 256);
  galvan_buffer_t* buffer = make_buffer(GALVAN_STORAGE_DEVICE, model, sizeof model);
  galvan_command_buffer_t* commands = new_commands();
  for (uint32_t i = 0; i < 240; ++i) {
    uint32_t unit = 1u << next_random(&seed, 3), mask = i % 2 ? ~0u : ~3u;
    uint32_t length = (next_random(&seed, i % 5 ? 24 : 6000) / unit * unit) & mask;
    uint32_t side = next_random(&seed, 2) * HALF;
    uint32_t at = side + (next_random(&seed, 2000) & mask);
    uint32_t from = HALF - side + (next_random(&seed, 2000) & mask);
    galvan_range_t target = galvan_range(buffer, at, length);
    if (i % 3 == 0) {
      assert_ok(galvan_command_buffer_fill(commands, target, data + i, unit));
      for (uint32_t j = 0; j < length; ++j) model[at + j] = data[i + j % unit];
    } else if (i % 3 == 1) {
      assert_ok(galvan_command_buffer_copy(commands, galvan_range(buffer, from, length), target));
      memcpy(model + at, model + from, length);
    } else {
      assert_ok(galvan_command_buffer_update(commands, target, data + i, length));
      memcpy(model + at, data + i, length);
    }
  }
  run_and_release(commands);
  check_buffer(buffer, model, sizeof model);
}

static void buffers_behind_pointers_are_made_resident(void** state) {
  (void)state;
  enum { PAIRS = 70 };  // More than one message's worth.
  int32_t numbers[PAIRS];
  for (int32_t i = 0; i < PAIRS; ++i) numbers[i] = i;
  galvan_buffer_t* source = make_buffer(GALVAN_STORAGE_DEVICE, numbers, sizeof numbers);
  uint64_t pairs[PAIRS][2], base;
  galvan_use_t uses[PAIRS + 1] = {[PAIRS] = {galvan_whole(source), GALVAN_ACCESS_READ}};
  assert_ok(galvan_buffer_address(source, &base));
  for (size_t i = 0; i < PAIRS; ++i) {
    uses[i].range = galvan_whole(make_buffer(GALVAN_STORAGE_MANAGED, NULL, 4));
    pairs[i][0] = base + 4 * i;
    assert_ok(galvan_buffer_address(uses[i].range.buffer, &pairs[i][1]));
  }
  galvan_argument_t table = galvan_bytes_argument("pairs", pairs, sizeof pairs);
  galvan_dispatch_t dispatch = {0,
                                kernel_named("follow"),
                                &table,
                                1,
                                galvan_threads(PAIRS, 1, 1),
                                .uses = uses,
                                .use_count = PAIRS + 1};
  assert_ok(galvan_queue_dispatch(galvan_device_queue(device), &dispatch));
  for (int32_t i = 0; i < PAIRS; ++i) check_buffer(uses[i].range.buffer, &(int32_t){i + 1}, 4);

  dispatch.use_count = PAIRS;
  assert_ok(galvan_queue_dispatch(galvan_device_queue(device), &dispatch));
  assert_error(galvan_queue_finish(galvan_device_queue(device), GALVAN_FOREVER),
               GALVAN_KERNEL_FAULT, "kernel 'follow'");
}

static void threadgroup_lengths_do_not_pile_up(void** state) {
  (void)state;
  galvan_buffer_t* out = make_buffer(GALVAN_STORAGE_DEVICE, NULL, 8);
  galvan_argument_t arguments[] = {galvan_buffer_argument("out", out),
                                   galvan_threadgroup_argument("scratch", 32768)};
  galvan_command_buffer_t* commands = new_commands();
  for (int i = 0; i < 3; ++i) {
    galvan_kernel_t* kernel = kernel_named(i % 2 ? "scratch_second" : "scratch_first");
    assert_ok(galvan_command_buffer_dispatch(
        commands, &(galvan_dispatch_t){0, kernel, arguments, 2, galvan_threads(1, 1, 1)}));
  }
  run_and_release(commands);
  check_buffer(out, (int32_t[]){1, 2}, 8);
}

static void overlapping_commands_are_followed_by_a_barrier(void** state) {
  (void)state;
  galvan_buffer_t* buffers[3];
  for (size_t i = 0; i < 3; ++i)
    buffers[i] = make_buffer(GALVAN_STORAGE_DEVICE, (int32_t[]){1, 2}, 8);
  galvan_command_buffer_t* commands = new_commands();
  for (size_t i = 0; i < 3; ++i) {  // 1 += 0 and 2 += 0 together, then 2 += 1.
    axpy_t call;
    axpy(&call, galvan_whole(buffers[i / 2]), galvan_whole(buffers[i ? 2 : 1]), 10, 2);
    call.arguments[0].access = GALVAN_ACCESS_READ;
    call.arguments[1].access = GALVAN_ACCESS_READ_WRITE;
    assert_ok(galvan_command_buffer_dispatch(commands, &call.dispatch));
  }
  uint64_t barriers = standin()->sent("memoryBarrierWithScope:");
  run_and_release(commands);
  assert_int_equal(standin()->sent("memoryBarrierWithScope:") - barriers, 1);
  check_buffer(buffers[2], (int32_t[]){121, 242}, 8);
}

static void* resume_when_full(void* full_count) {
  while (standin()->sent("commit") < *(uint64_t*)full_count)
    nanosleep(&(struct timespec){0, 1000000}, NULL);
  nanosleep(&(struct timespec){0, 20000000}, NULL);
  standin()->pause(false);
  return NULL;
}

static void a_full_queue_makes_the_driver_wait(void** state) {
  (void)state;
  galvan_buffer_t* x = make_buffer(GALVAN_STORAGE_SHARED, (int32_t[]){1, 2}, 8);
  galvan_buffer_t* y = make_buffer(GALVAN_STORAGE_SHARED, NULL, 8);
  uint64_t capacity = standin()->last_argument("newCommandQueueWithMaxCommandBufferCount:");
  uint64_t full_count = standin()->sent("commit") + capacity;
  standin()->pause(true);
  pthread_t thread;
  pthread_create(&thread, NULL, resume_when_full, &full_count);
  int32_t count = (int32_t)capacity + 20;
  for (int32_t i = 0; i < count; ++i) dispatch_axpy(x, y, 1);
  pthread_join(thread, NULL);
  check_buffer(y, (int32_t[]){count, 2 * count}, 8);
}

// Failures ----------------------------------------------------------------------------------------

static galvan_status_t run_signalled(galvan_buffer_t* buffer) {
  axpy_t call;
  galvan_timepoint_t done = {NULL, 1};
  assert_ok(galvan_semaphore_create(0, &done.semaphore));
  galvan_status_t status = galvan_queue_submit(
      galvan_device_queue(device),
      &(galvan_submission_t){
          .dispatch = axpy(&call, galvan_whole(buffer), galvan_whole(buffer), 1, 2),
          .signals = &done,
          .signal_count = 1});
  if (!status) status = galvan_semaphore_wait(done.semaphore, 1, GALVAN_FOREVER);
  galvan_semaphore_release(done.semaphore);
  return status;
}

static void failures_reach_semaphores(void** state) {
  (void)state;
  static const struct {
    const char* error;
    galvan_code_t code;
    int64_t underlying;
  } failures[] = {
      {"MTLCommandBufferErrorInternal", GALVAN_KERNEL_FAULT},
      {"MTLCommandBufferErrorInternal", GALVAN_KERNEL_FAULT, 2067},
      {"MTLCommandBufferErrorInternal", GALVAN_DEADLINE_EXCEEDED, 14},  // Impacting Interactivity.
      {"MTLCommandBufferErrorInternal", GALVAN_DEADLINE_EXCEEDED, 3},   // Caused GPU Hang Error.
      {"MTLCommandBufferErrorInternal", GALVAN_RESOURCE_EXHAUSTED, 8},
      {"MTLCommandBufferErrorPageFault", GALVAN_KERNEL_FAULT, 11},
      {"MTLCommandBufferErrorStackOverflow", GALVAN_KERNEL_FAULT},
      {"MTLCommandBufferErrorTimeout", GALVAN_DEADLINE_EXCEEDED},
      {"MTLCommandBufferErrorOutOfMemory", GALVAN_RESOURCE_EXHAUSTED},
      {"MTLCommandBufferErrorNotPermitted", GALVAN_FAILED_PRECONDITION},
  };
  galvan_buffer_t* buffer = make_buffer(GALVAN_STORAGE_MANAGED, (int32_t[]){1, 2}, 8);
  for (size_t i = 0; i < COUNT(failures); ++i) {
    standin()->fail_next(failures[i].error, failures[i].underlying);
    assert_error(run_signalled(buffer), failures[i].code, "kernel 'axpy'");
  }
  standin()->fail_next("MTLCommandBufferErrorInternal", 5);  // The victim of another's error.
  galvan_status_t discarded = run_signalled(buffer);
  assert_null(strstr(galvan_status_message(discarded), "axpy"));
  assert_error(discarded, GALVAN_CANCELLED, "after other work failed");
  standin()->refuse_next("commandBuffer");
  assert_error(run_signalled(buffer), GALVAN_RESOURCE_EXHAUSTED, "command buffer");
  standin()->refuse_next("computeCommandEncoderWithDispatchType:");
  assert_error(run_signalled(buffer), GALVAN_RESOURCE_EXHAUSTED, "encoder");
  assert_ok(run_signalled(buffer));
  check_buffer(buffer, (int32_t[]){2, 4}, 8);

  standin()->fail_next("MTLCommandBufferErrorDeviceRemoved", 0);
  assert_error(run_signalled(buffer), GALVAN_DEVICE_LOST, "injected by the test");
  assert_error(run_signalled(buffer), GALVAN_DEVICE_LOST, "device lost");
}

// The handler then runs after the queue is gone.
static void a_device_can_be_released_while_the_gpu_hangs(void** state) {
  assert_ok(galvan_device_open("metal?timeout=0.05", NULL, &device));
  galvan_buffer_t* buffer = make_buffer(GALVAN_STORAGE_MANAGED, NULL, 8);
  standin()->pause(true);
  assert_error(run_signalled(buffer), GALVAN_DEVICE_LOST, "timeout");
  close_device(state);
}

// Replay ------------------------------------------------------------------------------------------

// What a Metal program would send for `count` dispatches, each with other arguments.
static void replay_by_hand(galvan_buffer_t* const buffers[2], int32_t count) {
  void *queue, *pipeline, *handles[2];
  assert_ok(galvan_queue_native(galvan_device_queue(device), GALVAN_NATIVE_METAL_QUEUE, &queue));
  assert_ok(galvan_kernel_native(kernel_named("axpy"), GALVAN_NATIVE_METAL_PIPELINE, &pipeline));
  for (size_t i = 0; i < 2; ++i)
    assert_ok(galvan_buffer_native(buffers[i], GALVAN_NATIVE_METAL_BUFFER, &handles[i]));
  void* pool = gv_objc_push();
  gv_id_t commands = gv_send_command_buffer(queue);
  gv_id_t encoder = gv_send_compute_encoder(commands, GV_MTLDispatchTypeSerial);
  gv_send_set_pipeline(encoder, pipeline);
  for (int32_t i = 0; i < count; ++i) {
    for (uint64_t slot = 0; slot < 2; ++slot) {
      SEND(void, (, gv_id_t, uint64_t, uint64_t), encoder, SELECTOR("setBuffer:offset:atIndex:"),
           handles[(slot + (uint64_t)i) % 2], 0, slot);
    }
    gv_send_set_bytes(encoder, &i, sizeof i, 2);
    gv_send_dispatch_groups(encoder, (gv_mtl_size_t){1, 1, 1}, (gv_mtl_size_t){2, 1, 1});
  }
  gv_send_end_encoding(encoder);
  gv_send_commit(commands);
  SEND(void, (), commands, SELECTOR("waitUntilCompleted"));
  assert_int_equal(gv_send_status(commands), GV_MTLCommandBufferStatusCompleted);
  gv_objc_pop(pool);
}

static void check_replay_cost(int32_t count) {
  galvan_buffer_t* buffers[] = {make_buffer(GALVAN_STORAGE_DEVICE, NULL, 8),
                                make_buffer(GALVAN_STORAGE_DEVICE, NULL, 8)};
  galvan_command_buffer_t* commands = new_commands();
  for (int32_t i = 0; i < count; ++i) {
    axpy_t call;
    assert_ok(galvan_command_buffer_dispatch(
        commands, axpy(&call, galvan_slot(i % 2, 0, 8), galvan_slot(1 - i % 2, 0, 8), i, 2)));
  }
  uint64_t start = standin()->sent(NULL);
  replay_by_hand(buffers, count);
  uint64_t by_hand = standin()->sent(NULL) - start;

  galvan_range_t bindings[] = {galvan_whole(buffers[0]), galvan_whole(buffers[1])};
  uint64_t lookups = standin()->lookups();
  start = standin()->sent(NULL);
  assert_ok(galvan_queue_submit(
      galvan_device_queue(device),
      &(galvan_submission_t){.commands = commands, .bindings = bindings, .binding_count = 2}));
  finish();
  uint64_t replayed = standin()->sent(NULL) - start;
  print_message("%d dispatches: %d messages, and %d by hand\n", count, (int)replayed, (int)by_hand);
  assert_in_range(replayed, 1, by_hand);
  assert_int_equal(standin()->lookups(), lookups);
  galvan_command_buffer_release(commands);
}

static void a_replay_sends_no_more_than_metal_by_hand(void** state) {
  (void)state;
  check_replay_cost(1);
  check_replay_cost(100);
}

// The command buffer is failed before it runs, so the memory is never touched.
static void blits_of_4_gib_go_in_pieces(void** state) {
  (void)state;
  galvan_buffer_t *from, *to;
  galvan_command_buffer_t* commands;
  assert_ok(galvan_buffer_create(device, UINT64_C(4) << 30, NULL, &from));
  assert_ok(galvan_buffer_create(device, UINT64_C(4) << 30, NULL, &to));
  assert_ok(galvan_command_buffer_create(device, &commands));
  assert_ok(galvan_command_buffer_fill(commands, galvan_whole(from), "", 1));
  assert_ok(galvan_command_buffer_copy(commands, galvan_whole(from), galvan_whole(to)));
  uint64_t fills = standin()->sent("fillBuffer:range:value:");
  standin()->fail_next("MTLCommandBufferErrorOutOfMemory", 0);
  submit(commands);
  assert_error(galvan_queue_finish(galvan_device_queue(device), GALVAN_FOREVER),
               GALVAN_RESOURCE_EXHAUSTED, "injected");
  assert_int_equal(standin()->sent("fillBuffer:range:value:") - fills, 4);
  galvan_command_buffer_release(commands);
  galvan_buffer_release(from);
  galvan_buffer_release(to);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      DEVICE_TEST(device_storage_is_private_unless_memory_is_unified),
      DEVICE_TEST(managed_memory_follows_both_sides),
      DEVICE_TEST(refused_memory_is_a_status),
      DEVICE_TEST(transfers_match_a_model_at_any_alignment),
      DEVICE_TEST(blits_of_4_gib_go_in_pieces),
      DEVICE_TEST(buffers_behind_pointers_are_made_resident),
      DEVICE_TEST(threadgroup_lengths_do_not_pile_up),
      DEVICE_TEST(overlapping_commands_are_followed_by_a_barrier),
      DEVICE_TEST(a_full_queue_makes_the_driver_wait),
      DEVICE_TEST(failures_reach_semaphores),
      cmocka_unit_test(a_device_can_be_released_while_the_gpu_hangs),
      DEVICE_TEST(a_replay_sends_no_more_than_metal_by_hand),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
