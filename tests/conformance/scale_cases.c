// Long runs and large inputs.
#include <sys/resource.h>
#include <time.h>

#include "conformance/suite.h"

static uint64_t processor_time_ns(clockid_t clock) {
  struct timespec time;
  clock_gettime(clock, &time);
  return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

CASE(memory_stays_flat_though_nobody_waits) {
  uint32_t count = the.is_full ? 1000000 : 20000;
  galvan_range_t all = galvan_whole(new_words(4, 0, 0));
  galvan_semaphore_t* line = new_semaphore(0);
  const galvan_dispatch_t* add = AFFINE(4, all, all, 1, 1);
  size_t before = heap_live_bytes();
  heap_take_peak();
  for (uint32_t i = 1; i <= count; i++) {
    galvan_timepoint_t point = {line, i};
    assert_ok(SUBMIT(the.queue, .dispatch = add, .signals = &point, .signal_count = i % 8 == 0));
  }
  assert_words(all.buffer, count, 0);
  // A queue holds about a thousand submissions of a few kilobytes, however many have passed.
  assert_in_range(heap_take_peak(), 0, before + (6 << 20));
}

CASE(an_idle_device_uses_no_processor_time) {
  galvan_range_t all = galvan_whole(new_words(4096, 0, 0));
  assert_ok(galvan_queue_dispatch(the.queue, AFFINE(4096, all, all, 1, 1)));
  assert_ok(SUBMIT(new_queue(the.device), WAITS({new_semaphore(0), 1})));
  // On a busy machine the threads can take a while to get the turn in which they fall asleep.
  uint64_t spent = UINT64_MAX;
  for (int attempt = 0; attempt < 20 && spent >= MILLISECOND; attempt++) {
    uint64_t start = processor_time_ns(CLOCK_PROCESS_CPUTIME_ID);
    sleep_ns(200 * MILLISECOND);
    spent = processor_time_ns(CLOCK_PROCESS_CPUTIME_ID) - start;
  }
  assert_in_range(spent, 0, MILLISECOND);
}

static long count_sleeps(void) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_nvcsw;
}

// The pauses would let a thread that was woken by each submission fall asleep again each time.
CASE(submitting_behind_parked_work_wakes_no_thread) {
  enum { COUNT = 200 };
  galvan_queue_t* queue = new_queue(the.device);
  galvan_semaphore_t* line = new_semaphore(0);
  long before = count_sleeps();
  for (uint64_t i = 1; i <= COUNT; i++) {
    assert_ok(SUBMIT(queue, WAITS({line, i}), SIGNALS({line, i + 1})));
    sleep_ns(MILLISECOND / 4);
  }
  long sleeps = count_sleeps() - before;
  assert_ok(galvan_semaphore_signal(line, 1));
  assert_reaches(line, COUNT + 1);
  assert_in_range(sleeps, 0, 2 * COUNT - 1);
}

// Records `count` commands that could all overlap, half of them through slots, and parks them.
static void record_commands(galvan_device_t* device, uint32_t count) {
  galvan_buffer_t* buffer = new_buffer(device, sizeof count * count, NULL);
  galvan_command_buffer_t* commands = new_commands(device);
  for (uint32_t i = 0; i < count; i++) {
    uint64_t offset = sizeof i * i;
    galvan_range_t word = i % 2 ? galvan_slot(0, offset, 4) : galvan_range(buffer, offset, 4);
    assert_ok(galvan_command_buffer_fill(commands, word, &i, 4));
  }
  assert_ok(SUBMIT(galvan_device_queue(device), WAITS({new_semaphore(0), 1}), .commands = commands,
                   BINDINGS(galvan_whole(buffer))));
}

// Makes `count` buffers that live at once, twice over, so that the second lot comes from the cache.
static void make_buffers(galvan_device_t* device, uint32_t count) {
  galvan_buffer_t** buffers = new_memory(count * sizeof(galvan_buffer_t*));
  for (int round = 0; round < 2; round++) {
    for (uint32_t i = 0; i < count; i++) {
      assert_ok(galvan_buffer_create(device, (uint64_t)i % 10 * 500, NULL, &buffers[i]));
    }
    for (uint32_t i = 0; i < count; i++) galvan_buffer_release(buffers[i]);
  }
  assert_int_equal(statistics_of(device).reuse_count, count);
}

static void park_submissions(galvan_device_t* device, uint32_t count) {
  galvan_semaphore_t* line = new_semaphore(0);
  for (uint64_t i = 1; i <= count; i++) {
    assert_ok(SUBMIT(galvan_device_queue(device), WAITS({line, i}), SIGNALS({line, i + 1})));
  }
  assert_ok(galvan_semaphore_signal(line, 1));
  assert_ok(galvan_semaphore_wait(line, count + 1, GALVAN_FOREVER));
}

typedef struct cost_t {
  uint64_t time_ns;
  size_t bytes;
} cost_t;

// The least of a few tries, which leaves out most of the noise.
static cost_t measure(void (*scenario)(galvan_device_t*, uint32_t), uint32_t count) {
  cost_t least = {UINT64_MAX, SIZE_MAX};
  for (int attempt = 0; attempt < 3; attempt++) {
    galvan_device_t* device = new_device(NULL);
    size_t before = heap_live_bytes();
    heap_take_peak();
    uint64_t start = processor_time_ns(CLOCK_PROCESS_CPUTIME_ID);
    scenario(device, count);
    uint64_t time_ns = processor_time_ns(CLOCK_PROCESS_CPUTIME_ID) - start;
    size_t bytes = heap_take_peak() - before + statistics_of(device).peak_bytes;
    if (time_ns < least.time_ns) least.time_ns = time_ns;
    if (bytes < least.bytes) least.bytes = bytes;
    fixture_end_case(NULL);
  }
  return least;
}

// Memory is exact. Time depends on the machine and on which thread takes the steps, so it is only
// printed.
static void assert_linear(void (*scenario)(galvan_device_t*, uint32_t), uint32_t count) {
  cost_t small = measure(scenario, count);
  cost_t large = measure(scenario, 10 * count);
  print_message("ten times the input: %.1f times the time, %.1f times the memory\n",
                (double)large.time_ns / (double)small.time_ns,
                (double)large.bytes / (double)small.bytes);
  assert_in_range(large.bytes, 0, 12 * small.bytes);
}

CASE(cost_is_linear_in_commands) { assert_linear(record_commands, the.is_full ? 10000 : 1000); }

CASE(cost_is_linear_in_buffers) { assert_linear(make_buffers, the.is_full ? 2000 : 100); }

CASE(cost_is_linear_in_parked_submissions) {
  assert_linear(park_submissions, the.is_full ? 5000 : 300);
}

int run_scale_cases(void) {
  const struct CMUnitTest cases[] = {
      ENTRY(memory_stays_flat_though_nobody_waits),
      ENTRY(an_idle_device_uses_no_processor_time),
      ENTRY(submitting_behind_parked_work_wakes_no_thread),
      ENTRY(cost_is_linear_in_commands),
      ENTRY(cost_is_linear_in_buffers),
      ENTRY(cost_is_linear_in_parked_submissions),
  };
  return cmocka_run_group_tests_name("scale", cases, NULL, NULL);
}
