// The cpu driver: faults, timeouts, threads, stacks and loading. Kernels are compiled once.
#include <dirent.h>
#include <fenv.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/memory.h"
#include "drivers/cpu/arch.h"
#include "drivers/cpu/worker.h"
#include "support/check.h"

// What the `faulty` kernels do, in the last thread of the grid alone.
enum { BEHAVE, STRAY_WRITE, RECURSE, ASSERT, SPIN, LARGE_FRAME };

static const char source[] =
    "#include <metal_stdlib>\n"
    "using namespace metal;\n"
    "struct Plan { ulong address; uint action; uint last; };\n"
    "[[gnu::noinline]] uint recurse(uint n) {\n"
    "  volatile uint frame[64];\n"
    "  frame[n % 64] = n;\n"
    "  return n ? recurse(n - 1) + frame[n % 64] : 0;\n"
    "}\n"
    "uint act(constant Plan& plan, device volatile uint* o, uint i) {\n"
    "  if (i != plan.last) return i;\n"
    "  if (plan.action == 1) *(device uint*)plan.address = 1;\n"
    "  if (plan.action == 2) return recurse(~0u);\n"
    "  assert(plan.action != 3);\n"
    "  while (plan.action == 4) {}\n"
    "  return plan.action == 5 ? recurse(800) : i;\n"
    "}\n"
    "kernel void faulty_loop(device uint* o, constant Plan& plan,\n"
    "                        uint i [[thread_position_in_grid]]) {\n"
    "  o[i] = act(plan, o, i);\n"
    "}\n"
    "kernel void faulty_fibers(device uint* o, constant Plan& plan,\n"
    "                          uint i [[thread_position_in_grid]],\n"
    "                          uint l [[thread_index_in_threadgroup]]) {\n"
    "  threadgroup uint s[1024];\n"
    "  s[l ^ 1] = simd_shuffle_xor(act(plan, o, i), 1);\n"
    "  threadgroup_barrier(mem_flags::mem_threadgroup);\n"
    "  o[i] = s[l];\n"
    "}\n"
    "kernel void hoard(device uint* o, constant Plan& plan, uint i [[thread_position_in_grid]]) {\n"
    "  volatile uint kept[16384];\n"
    "  for (uint j = 0; j < 16384; j += 512) kept[j] = i;\n"
    "  threadgroup_barrier(mem_flags::mem_none);\n"
    "  o[i] = kept[i % 32 * 512];\n"
    "}\n"
    "struct Table { float scale; float values[1]; };\n"
    "kernel void lookup(device float* o, constant Table& table,\n"
    "                   uint i [[thread_position_in_grid]]) {\n"
    "  o[i] = table.scale + table.values[i];\n"
    "}\n"
    "kernel void divide(device volatile float* o, constant float3& in) {\n"
    "  float sum = fmod(in.x, in.y) + in.x / in.y;\n"
    "  for (*o = sum; in.z != 0; *o = sum) sum = sum / in.y + in.x;\n"
    "}\n";

static const char* const faulty[] = {"faulty_loop", "faulty_fibers"};

typedef struct plan_t {
  uint64_t address;
  uint32_t action;
  uint32_t last;
} plan_t;

enum { MAX_THREADS = 1 << 18 };

typedef struct bench_t {
  galvan_device_t* device;
  galvan_library_t* library;
  galvan_kernel_t* kernel;
  galvan_buffer_t* buffer;
} bench_t;

static bench_t open_source(const char* uri, const char* text, const char* kernel) {
  bench_t bench;
  assert_ok(galvan_device_open(uri, NULL, &bench.device));
  assert_ok(galvan_library_create(bench.device, text, GALVAN_TEXT, NULL, &bench.library));
  assert_ok(galvan_kernel_create(bench.library, kernel, NULL, &bench.kernel));
  assert_ok(galvan_buffer_create(
      bench.device, MAX_THREADS * sizeof(uint32_t),
      GALVAN_OPTIONS(galvan_buffer_options_t, .storage = GALVAN_STORAGE_SHARED), &bench.buffer));
  return bench;
}

static bench_t open_bench(const char* uri, const char* kernel) {
  return open_source(uri, source, kernel);
}

static void close_bench(const bench_t* bench) {
  galvan_buffer_release(bench->buffer);
  galvan_kernel_release(bench->kernel);
  galvan_library_release(bench->library);
  galvan_device_release(bench->device);
}

static galvan_status_t dispatch(const bench_t* bench, galvan_argument_t second, uint32_t threads) {
  const galvan_argument_t arguments[] = {galvan_buffer_argument("o", bench->buffer), second};
  galvan_queue_t* queue = galvan_device_queue(bench->device);
  GALVAN_TRY(galvan_queue_dispatch(
      queue, GALVAN_OPTIONS(galvan_dispatch_t, .kernel = bench->kernel, .arguments = arguments,
                            .argument_count = 2, .grid = galvan_threads(threads, 1, 1),
                            .group_size = {GV_MIN(threads, 1024), 1, 1})));
  return galvan_queue_finish(queue, GALVAN_FOREVER);
}

static galvan_status_t run(const bench_t* bench, uint32_t action, uint32_t threads, void* address) {
  const plan_t plan = {(uintptr_t)address, action, threads - 1};
  return dispatch(bench, galvan_bytes_argument("plan", &plan, sizeof plan), threads);
}

static bool runs_right(const bench_t* bench, uint32_t threads) {
  uint32_t* values = galvan_buffer_contents(bench->buffer);
  memset(values, 0xff, threads * sizeof *values);
  galvan_status_t status = run(bench, BEHAVE, threads, NULL);
  bool is_right = !status;
  galvan_status_free(status);
  for (uint32_t i = 0; i < threads; i++) is_right &= values[i] == i;
  return is_right;
}

static void* forbidden_page(void) {
  void* page = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0);
  assert_true(page != MAP_FAILED);
  return page;
}

// Faults ------------------------------------------------------------------------------------------

static void faults_fail_the_submission_and_nothing_else(void** state) {
  (void)state;
  static const struct {
    uint32_t action;
    const char* text;
  } faults[] = {
      {STRAY_WRITE, "bad memory access"}, {RECURSE, "stack overflow"}, {ASSERT, "action"}};
  void* page = forbidden_page();
  for (size_t k = 0; k < GV_COUNT(faulty); k++) {
    bench_t bench = open_bench("cpu://?workers=4", faulty[k]);
    // The small grid faults on the calling thread, and the large one mostly in the pool.
    for (uint32_t threads = 64; threads <= MAX_THREADS; threads *= 4096) {
      for (size_t i = 0; i < GV_COUNT(faults); i++) {
        galvan_status_t status = run(&bench, faults[i].action, threads, page);
        assert_contains(galvan_status_message(status), faulty[k]);
        assert_error(status, GALVAN_KERNEL_FAULT, faults[i].text);
        assert_true(runs_right(&bench, threads));
      }
    }
    close_bench(&bench);
  }
  munmap(page, 1);
}

static void a_timeout_stops_an_endless_kernel(void** state) {
  (void)state;
  for (size_t k = 0; k < GV_COUNT(faulty); k++) {
    bench_t bench = open_bench("cpu://?workers=3&timeout=0.25", faulty[k]);
    assert_error(run(&bench, SPIN, 8192, NULL), GALVAN_DEADLINE_EXCEEDED, faulty[k]);
    assert_true(runs_right(&bench, 64));
    close_bench(&bench);
  }
}

static void* volatile host_page;
static volatile sig_atomic_t host_faults;
static struct sigaction host_previous;

// Mends its own page, and passes anything else on, as crash reporters and collectors do.
static void host_handler(int number, siginfo_t* info, void* context) {
  host_faults++;
  if (info->si_addr == host_page) {
    mprotect(host_page, 1, PROT_READ | PROT_WRITE);
  } else {
    host_previous.sa_sigaction(number, info, context);
  }
}

static void the_hosts_handler_gets_the_hosts_faults(void** state) {
  (void)state;
  bench_t bench = open_bench("cpu", "faulty_loop");
  struct sigaction action = {.sa_flags = SA_SIGINFO};
  action.sa_sigaction = host_handler;
  // macOS reports a protected page as a bus error.
  sigaction(SIGBUS, &action, NULL);
  sigaction(SIGSEGV, &action, &host_previous);
  host_page = forbidden_page();
  assert_error(run(&bench, STRAY_WRITE, 1, host_page), GALVAN_KERNEL_FAULT, "bad memory access");
  assert_int_equal(host_faults, 0);
  *(volatile char*)host_page = 1;
  assert_int_equal(host_faults, 1);
  munmap(host_page, 1);
  close_bench(&bench);
}

static int status_of(pid_t child) {
  int status = 0;
  assert_int_equal(waitpid(child, &status, 0), child);
  return status;
}

static void a_fault_of_the_hosts_still_ends_the_process(void** state) {
  (void)state;
  signal(SIGSEGV, SIG_DFL);
  signal(SIGILL, SIG_DFL);
  bench_t bench = open_bench("cpu://?workers=1", "faulty_loop");
  pid_t child = fork();
  if (child == 0) {
    raise(SIGILL);
    _exit(0);
  }
  int status = status_of(child);
  assert_true(WIFSIGNALED(status));
  assert_int_equal(WTERMSIG(status), SIGILL);
  close_bench(&bench);
}

static void use_after_a_fork_is_an_error(void** state) {
  (void)state;
  bench_t bench = open_bench("cpu://?workers=4", "faulty_fibers");
  assert_true(runs_right(&bench, MAX_THREADS));
  pid_t child = fork();
  if (child == 0) {
    alarm(20);
    galvan_queue_t* queue = NULL;
    galvan_status_t statuses[] = {run(&bench, BEHAVE, MAX_THREADS, NULL),
                                  galvan_queue_create(bench.device, NULL, &queue)};
    if (!statuses[1]) statuses[1] = galvan_queue_finish(queue, GALVAN_FOREVER);
    galvan_queue_release(queue);
    close_bench(&bench);
    _exit(galvan_status_code(statuses[0]) != GALVAN_FAILED_PRECONDITION ||
          galvan_status_code(statuses[1]) != GALVAN_FAILED_PRECONDITION);
  }
  assert_int_equal(status_of(child), 0);
  assert_true(runs_right(&bench, MAX_THREADS));
  close_bench(&bench);
}

static bool compiles_and_runs(int value) {
  char text[64];
  snprintf(text, sizeof text, "kernel void k(device int* o) { *o = %d; }", value);
  bench_t bench = open_source("cpu://?workers=1", text, "k");
  galvan_argument_t argument = galvan_buffer_argument("o", bench.buffer);
  galvan_queue_t* queue = galvan_device_queue(bench.device);
  assert_ok(galvan_queue_dispatch(
      queue, GALVAN_OPTIONS(galvan_dispatch_t, .kernel = bench.kernel, .arguments = &argument,
                            .argument_count = 1, .grid = galvan_threads(1, 1, 1))));
  assert_ok(galvan_queue_finish(queue, GALVAN_FOREVER));
  bool is_right = *(int*)galvan_buffer_contents(bench.buffer) == value;
  close_bench(&bench);
  return is_right;
}

static void forked_children_compile_while_their_parent_does(void** state) {
  (void)state;
  setenv("GALVAN_CACHE_SIZE", "0", 1);
  bench_t keeps_the_compiler = open_bench("cpu://?workers=1", "lookup");
  pid_t children[3];
  for (int i = 0; i < (int)GV_COUNT(children); i++) {
    if ((children[i] = fork()) == 0) _exit(!compiles_and_runs(i + 10));
  }
  assert_true(compiles_and_runs(1));
  for (size_t i = 0; i < GV_COUNT(children); i++) assert_int_equal(status_of(children[i]), 0);
  assert_true(compiles_and_runs(2));
  close_bench(&keeps_the_compiler);
  unsetenv("GALVAN_CACHE_SIZE");
}

// Stacks ------------------------------------------------------------------------------------------

static void a_large_frame_does_not_step_over_its_guard(void** state) {
  (void)state;
  bench_t bench = open_bench("cpu://?workers=1", "faulty_fibers");
  assert_true(runs_right(&bench, 64));
  assert_error(run(&bench, LARGE_FRAME, 64, NULL), GALVAN_KERNEL_FAULT, "stack overflow");
  assert_true(runs_right(&bench, 64));
  close_bench(&bench);
}

static size_t count_lines(const char* path) {
  FILE* file = fopen(path, "r");
  if (!file) skip();
  size_t count = 0;
  for (int c; (c = getc(file)) != EOF;) count += c == '\n';
  fclose(file);
  return count;
}

static void many_workers_keep_within_the_limit_on_mappings(void** state) {
  (void)state;
  size_t before = count_lines("/proc/self/maps");
  gv_cpu_worker_t* workers[64];
  for (size_t i = 0; i < GV_COUNT(workers); i++) {
    assert_ok(gv_cpu_worker_create(&workers[i]));
    assert_ok(gv_cpu_worker_prepare_stacks(workers[i], 1024));
  }
  assert_in_range(count_lines("/proc/self/maps") - before, 64, 65530 / 3);
  for (size_t i = 0; i < GV_COUNT(workers); i++) gv_cpu_worker_destroy(workers[i]);

  bench_t bench = open_bench("cpu://?workers=64", "faulty_fibers");
  assert_true(runs_right(&bench, MAX_THREADS));
  close_bench(&bench);
}

static long resident_megabytes(void) {
  FILE* file = fopen("/proc/self/statm", "r");
  if (!file) skip();
  char line[256] = "";
  assert_non_null(fgets(line, sizeof line, file));
  fclose(file);
  return strtol(strchr(line, ' '), NULL, 10) * sysconf(_SC_PAGESIZE) >> 20;
}

// `hoard` needs 64 MB of stacks while it runs.
static void a_workers_fibers_keep_under_32_megabytes(void** state) {
  (void)state;
  static const char* const kernels[] = {"faulty_fibers", "hoard"};
  for (size_t i = 0; i < GV_COUNT(kernels); i++) {
    bench_t bench = open_bench("cpu://?workers=2", kernels[i]);
    long before = resident_megabytes();
    for (int round = 0; round < 3; round++) {
      assert_true(runs_right(&bench, 16 * 1024));
      assert_true(resident_megabytes() - before < 2L * 32);
    }
    close_bench(&bench);
  }
}

// Threads -----------------------------------------------------------------------------------------

static size_t count_entries(const char* path) {
  DIR* directory = opendir(path);
  if (!directory) skip();
  size_t count = 0;
  while (directory && readdir(directory)) count++;
  if (directory) closedir(directory);
  return count;
}

static void the_pool_starts_only_for_large_work_and_then_sleeps(void** state) {
  (void)state;
  bench_t bench = open_bench("cpu://?workers=4", "faulty_fibers");
  for (int i = 0; i < 10; i++) assert_true(runs_right(&bench, 64));
  size_t threads = count_entries("/proc/self/task");
  assert_true(runs_right(&bench, MAX_THREADS));
  assert_in_range(count_entries("/proc/self/task") - threads, 3, 4);
  clock_t before = clock();
  nanosleep(&(struct timespec){.tv_nsec = 200000000}, NULL);
  assert_true(clock() - before < CLOCKS_PER_SEC / 20);
  close_bench(&bench);
}

static void* run_often(void* bench) {
  for (uint32_t i = 1; i <= 20; i++) {
    if (!runs_right(bench, 2048 * i)) return NULL;
  }
  return bench;
}

static void devices_run_side_by_side(void** state) {
  (void)state;
  bench_t benches[4];
  pthread_t threads[GV_COUNT(benches)];
  for (size_t i = 0; i < GV_COUNT(benches); i++) {
    benches[i] = open_bench("cpu://?workers=3", faulty[i % 2]);
    assert_int_equal(pthread_create(&threads[i], NULL, run_often, &benches[i]), 0);
  }
  for (size_t i = 0; i < GV_COUNT(benches); i++) {
    void* result;
    pthread_join(threads[i], &result);
    assert_non_null(result);
    close_bench(&benches[i]);
  }
}

// Arguments and arithmetic ------------------------------------------------------------------------

static void a_constant_can_be_read_past_its_type(void** state) {
  (void)state;
  bench_t bench = open_bench("cpu", "lookup");
  const float table[] = {100, 1, 2, 3, 4};
  const float* results = galvan_buffer_contents(bench.buffer);
  assert_ok(dispatch(&bench, galvan_bytes_argument("table", table, sizeof table), 4));
  assert_memory_equal(results, ((float[]){101, 102, 103, 104}), 4 * sizeof(float));
  close_bench(&bench);
}

static void the_hosts_rounding_mode_is_its_own(void** state) {
  (void)state;
  bench_t bench = open_bench("cpu://?workers=1", "lookup");
  const float table[] = {1, 0x1p-30f};
  fesetround(FE_UPWARD);
  galvan_status_t status = dispatch(&bench, galvan_bytes_argument("table", table, sizeof table), 1);
  int mode = fegetround();
  fesetround(FE_TONEAREST);
  assert_ok(status);
  assert_int_equal(mode, FE_UPWARD);
  assert_true(*(float*)galvan_buffer_contents(bench.buffer) == 1);
  close_bench(&bench);
}

// Gives fmod(x, y) + x / y, or never ends.
static galvan_status_t divide(const bench_t* bench, float x, float y, bool forever) {
  return dispatch(bench, galvan_bytes_argument("in", (float[]){x, y, forever, 0}, 16), 1);
}

static void the_hosts_traps_are_its_own(void** state) {
  (void)state;
#ifdef __GLIBC__
  bench_t bench = open_bench("cpu://?workers=1&timeout=10", "divide");
  feclearexcept(FE_ALL_EXCEPT);
  feenableexcept(FE_INVALID);
  int traps = fegetexcept();
  galvan_status_t status = divide(&bench, 0, 0, false);
  assert_int_equal(fedisableexcept(FE_INVALID), traps);
  assert_ok(status);
  assert_true(isnan(*(float*)galvan_buffer_contents(bench.buffer)));
  close_bench(&bench);
#else
  skip();
#endif
}

static void a_stopped_kernel_leaves_nothing_in_the_registers(void** state) {
  (void)state;
  bench_t bench = open_bench("cpu://?workers=1&timeout=0.02", "divide");
  for (size_t i = 0; i < 10; i++) {
    assert_error(divide(&bench, 7, 4, true), GALVAN_DEADLINE_EXCEEDED, "divide");
  }
  close_bench(&bench);
  bench = open_bench("cpu://?workers=1&timeout=10", "divide");
  assert_ok(divide(&bench, 7, 4, false));
  assert_true(*(float*)galvan_buffer_contents(bench.buffer) == 4.75f);
  volatile long double hosts = 7;
  assert_true(hosts * hosts == 49);
  close_bench(&bench);
}

// Compilers and loading ---------------------------------------------------------------------------

static void each_load_gets_its_own_code_and_keeps_no_descriptor(void** state) {
  (void)state;
  bench_t first = open_bench("cpu://?workers=1", "lookup");
  size_t descriptors = count_entries("/proc/self/fd");
  for (size_t i = 0; i < 4; i++) {
    bench_t bench = open_bench("cpu://?workers=1", faulty[i % 2]);
    assert_int_equal(count_entries("/proc/self/fd"), descriptors);
    assert_true(runs_right(&bench, 64));
    close_bench(&bench);
  }
  close_bench(&first);
}

static void a_processor_runs_only_its_own_levels(void** state) {
  (void)state;
  gv_cpu_host_t host;
  gv_cpu_host_detect(&host);
  assert_true(gv_cpu_host_runs(&host, host.native.name));
  assert_true(gv_cpu_host_runs(&host, host.portable->name));
  // Plain "native" in a bundle could have meant any machine.
  assert_false(gv_cpu_host_runs(&host, "native"));
  assert_false(gv_cpu_host_runs(&host, "native-000000000000"));
  assert_false(gv_cpu_host_runs(&host, strstr(host.level->name, "arm") ? "x86-64" : "armv8-a"));
#if defined(__x86_64__) && defined(__linux__)
  assert_true(__builtin_cpu_supports("avx2") || !gv_cpu_host_runs(&host, "x86-64-v3"));
  assert_int_equal(gv_cpu_host_runs(&host, "x86-64-v4"), !!__builtin_cpu_supports("avx512bw"));
#endif
  const gv_cpu_arch_t* arch;
  assert_error(gv_cpu_arch_find(&host, "z80", &arch), GALVAN_INVALID_ARGUMENT, "x86-64-v3");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(faults_fail_the_submission_and_nothing_else),
      cmocka_unit_test(a_timeout_stops_an_endless_kernel),
      cmocka_unit_test(the_hosts_handler_gets_the_hosts_faults),
      cmocka_unit_test(a_fault_of_the_hosts_still_ends_the_process),
      cmocka_unit_test(use_after_a_fork_is_an_error),
      cmocka_unit_test(forked_children_compile_while_their_parent_does),
      cmocka_unit_test(a_large_frame_does_not_step_over_its_guard),
      cmocka_unit_test(many_workers_keep_within_the_limit_on_mappings),
      cmocka_unit_test(a_workers_fibers_keep_under_32_megabytes),
      cmocka_unit_test(the_pool_starts_only_for_large_work_and_then_sleeps),
      cmocka_unit_test(devices_run_side_by_side),
      cmocka_unit_test(a_constant_can_be_read_past_its_type),
      cmocka_unit_test(the_hosts_rounding_mode_is_its_own),
      cmocka_unit_test(the_hosts_traps_are_its_own),
      cmocka_unit_test(a_stopped_kernel_leaves_nothing_in_the_registers),
      cmocka_unit_test(each_load_gets_its_own_code_and_keeps_no_descriptor),
      cmocka_unit_test(a_processor_runs_only_its_own_levels),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
