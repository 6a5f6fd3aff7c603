// Ordering under early launches and graphs, and kernels' reports.
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "cuda/support.h"

enum { WORDS = 4096, STEPS = 12 };

static void record_advance(galvan_command_buffer_t* commands, galvan_kernel_t* advance,
                           uint32_t from, uint32_t to, uint32_t delay) {
  galvan_argument_t target = galvan_range_argument("to", galvan_slot(to, 0, GALVAN_WHOLE));
  galvan_argument_t source = galvan_range_argument("from", galvan_slot(from, 0, GALVAN_WHOLE));
  target.access = GALVAN_ACCESS_WRITE;
  source.access = GALVAN_ACCESS_READ;
  assert_ok(galvan_command_buffer_dispatch(
      commands, DISPATCH(.kernel = advance, .grid = galvan_threads(WORDS, 1, 1),
                         ARGUMENTS(target, source, galvan_bytes_argument("delay", &delay, 4)))));
}

// From slot, to slot and delay. It has chains, a step that skips its neighbour, and fans out and
// in.
static const uint32_t steps[STEPS][3] = {
    {0, 1, 3000}, {1, 2, 0}, {2, 3, 0},    {1, 0, 500}, {0, 1, 3000}, {0, 2, 0},
    {0, 3, 1000}, {1, 0, 0}, {3, 2, 3000}, {0, 3, 0},   {2, 1, 2000}, {1, 0, 0},
};

static void check_ordering(const char* uri) {
  galvan_device_t* owner;
  galvan_command_buffer_t* commands;
  assert_ok(galvan_device_open(uri, NULL, &owner));
  assert_ok(galvan_command_buffer_create(owner, &commands));
  galvan_kernel_t* advance = make_kernel(owner, "advance");
  for (size_t i = 0; i < STEPS; i++)
    record_advance(commands, advance, steps[i][0], steps[i][1], steps[i][2]);
  galvan_buffer_t* buffers[5];
  uint32_t model[5] = {0};
  for (size_t i = 0; i < 5; i++) buffers[i] = make_words(owner, WORDS);

  // Each table is used twice, and nothing waits between the submissions.
  for (uint32_t round = 0; round < 40; round++) {
    galvan_range_t table[4];
    for (uint32_t i = 0; i < 4; i++) table[i] = galvan_whole(buffers[(round / 2 + i) % 5]);
    assert_ok(galvan_queue_submit(galvan_device_queue(owner),
                                  GALVAN_OPTIONS(galvan_submission_t, .commands = commands,
                                                 .bindings = table, .binding_count = 4)));
    for (size_t i = 0; i < STEPS; i++) {
      model[(round / 2 + steps[i][1]) % 5] = model[(round / 2 + steps[i][0]) % 5] * 3 + 1;
    }
  }
  for (size_t i = 0; i < 5; i++) {
    uint32_t* words = read_words(buffers[i]);
    for (size_t j = 0; j < WORDS; j++) assert_int_equal(words[j], model[i]);
    free(words);
    galvan_buffer_release(buffers[i]);
  }
  galvan_kernel_release(advance);
  galvan_command_buffer_release(commands);
  galvan_device_release(owner);
}

static void commands_keep_their_order_in_every_mode(void** state) {
  (void)state;
  check_ordering("cuda");
  check_ordering("cuda?graphs=0");
  check_ordering("cuda?early_launch=0");
}

static atomic_uint logged, dropped;

static void count_message(void* user_data, const char* kernel, const char* message) {
  (void)user_data;
  logged += strcmp(kernel, "insist") == 0 && strncmp(message, "thread ", 7) == 0;
  dropped += strstr(message, "dropped") != NULL;
}

static galvan_status_t insist(galvan_kernel_t* kernel, uint32_t threads, uint32_t limit) {
  galvan_buffer_t* out = make_words(galvan_kernel_device(kernel), threads);
  logged = dropped = 0;
  galvan_status_t status = run(DISPATCH(.kernel = kernel, .grid = galvan_threads(threads, 1, 1),
                                        ARGUMENTS(galvan_buffer_argument("out", out),
                                                  galvan_bytes_argument("limit", &limit, 4))));
  galvan_buffer_release(out);
  return status;
}

static void reports_leave_the_device_alive(void** state) {
  (void)state;
  galvan_device_t* owner;
  assert_ok(galvan_device_open(
      "cuda", GALVAN_OPTIONS(galvan_device_options_t, .log = count_message), &owner));
  galvan_kernel_t* kernel = make_kernel(owner, "insist");
  assert_error(insist(kernel, 100, 99), GALVAN_KERNEL_FAULT, "id < limit");
  assert_ok(insist(kernel, 100, 100));
  assert_int_equal(logged, 100);
  assert_int_equal(dropped, 0);
  assert_error(insist(kernel, 100000, 99999), GALVAN_KERNEL_FAULT, "insist");
  assert_in_range(logged, 10000, 99999);
  assert_int_equal(dropped, 1);
  galvan_kernel_release(kernel);
  galvan_device_release(owner);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(commands_keep_their_order_in_every_mode),
      cmocka_unit_test(reports_leave_the_device_alive),
  };
  if (!open_gpu()) return EXIT_SKIPPED;
  int failures = run_launch_tests();
  failures += cmocka_run_group_tests(tests, NULL, NULL);
  failures += run_memory_tests();
  galvan_device_release(device);
  return failures != 0;
}
