// Dispatches that need other variants of a kernel than the first.
#include <stdlib.h>

#include "cuda/support.h"

// Through bytes of each size that travels differently, and through buffers.
static void check_passing(galvan_kernel_t* weigh) {
  static const uint32_t counts[] = {1, 32, 33, 256, 257, 1024};
  uint32_t table[1024];
  for (uint32_t i = 0; i < 1024; i++) table[i] = i * 2654435761U + 7;
  galvan_buffer_t* out = make_words(device, 1);
  galvan_buffer_t* stored = make_words(device, 1);
  for (size_t i = 0; i < 2 * GV_COUNT(counts); i++) {
    uint32_t count = counts[i / 2], expected = 0, found = 0;
    for (uint32_t j = 0; j < count; j++) expected += (j + 1) * ++table[j];
    assert_ok(galvan_buffer_write(stored, 0, &count, 4));
    assert_ok(run(DISPATCH(.kernel = weigh, .grid = galvan_threads(1, 1, 1),
                           ARGUMENTS(galvan_buffer_argument("out", out),
                                     galvan_bytes_argument("table", table, count * sizeof count),
                                     i % 2 ? galvan_buffer_argument("count", stored)
                                           : galvan_bytes_argument("count", &count, 4)))));
    assert_ok(galvan_buffer_read(out, 0, &found, 4));
    assert_int_equal(found, expected);
  }
  galvan_buffer_release(stored);
  galvan_buffer_release(out);
}

static void check_grid(galvan_kernel_t* locate, galvan_size_t grid, galvan_size_t size) {
  galvan_buffer_t* out = make_words(device, (size_t)grid.x * grid.y * grid.z + 1);
  assert_ok(run(DISPATCH(.kernel = locate, .grid = galvan_threads(grid.x, grid.y, grid.z),
                         .group_size = size, ARGUMENTS(galvan_buffer_argument("out", out)))));
  uint32_t* words = read_words(out);
  size_t i = 0;
  for (; i < (size_t)grid.x * grid.y * grid.z; i++) {
    uint32_t x = i % grid.x, y = i / grid.x % grid.y, z = i / grid.x / grid.y;
    uint32_t width = GV_MIN(size.x, grid.x - x / size.x * size.x);
    uint32_t height = GV_MIN(size.y, grid.y - y / size.y * size.y);
    uint32_t depth = GV_MIN(size.z, grid.z - z / size.z * size.z);
    uint32_t index = x % size.x + width * (y % size.y + height * (z % size.z));
    uint32_t first = index / 32 * 32;
    assert_int_equal(words[i],
                     index | GV_MIN(32, width * height * depth - first) << 10 | first << 16);
  }
  assert_int_equal(words[i], 0);
  free(words);
  galvan_buffer_release(out);
}

static void check_grids(galvan_kernel_t* locate) {
  static const galvan_size_t shapes[][2] = {
      {{70, 1, 1}, {64, 1, 1}},   {{20, 13, 1}, {10, 5, 1}},    {{23, 13, 7}, {10, 5, 3}},
      {{2, 3, 300}, {1, 1, 128}}, {{3, 70000, 2}, {2, 1, 1}},   {{1, 2, 70000}, {1, 2, 1}},
      {{7, 292, 1}, {7, 146, 1}}, {{1023, 1, 3}, {1023, 1, 1}}, {{62, 66, 2}, {31, 33, 1}},
  };
  for (size_t i = 0; i < GV_COUNT(shapes); i++) check_grid(locate, shapes[i][0], shapes[i][1]);
}

static void arguments_arrive_however_they_are_passed(void** state) {
  (void)state;
  galvan_kernel_t* weigh = make_kernel(device, "weigh");
  check_passing(weigh);
  galvan_kernel_release(weigh);
}

static void grids_of_any_shape_number_their_threads(void** state) {
  (void)state;
  galvan_kernel_t* locate = make_kernel(device, "locate");
  check_grids(locate);
  galvan_kernel_release(locate);
}

static void a_kernel_with_many_registers_runs_in_large_groups(void** state) {
  (void)state;
  enum { THREADS = 2048 };
  galvan_kernel_t* hoard = make_kernel(device, "hoard");
  galvan_buffer_t* out = make_words(device, THREADS);
  for (uint32_t size = 128, rounds = 120; size <= 1024; size += 448, rounds++) {
    assert_ok(run(DISPATCH(.kernel = hoard, .grid = galvan_threads(THREADS, 1, 1),
                           .group_size = {size, 1, 1},
                           ARGUMENTS(galvan_buffer_argument("out", out),
                                     galvan_bytes_argument("rounds", &rounds, 4)))));
    uint32_t* words = read_words(out);
    for (uint32_t id = 0; id < THREADS; id += 89) {
      uint32_t held[100];
      for (uint32_t i = 0; i < 100; i++) held[i] = id + i;
      for (uint32_t i = 0; i < 100 * rounds; i++)
        held[i % 100] = held[i % 100] * held[(i + 1) % 100] + 1;
      assert_int_equal(words[id], held[0]);
    }
    free(words);
  }
  galvan_buffer_release(out);
  galvan_kernel_release(hoard);
}

static void check_indirect(galvan_kernel_t* kernel, uint32_t groups) {
  galvan_buffer_t* counts = make_words(device, 3);
  galvan_buffer_t* out = make_words(device, (size_t)(groups + 1) * 96);
  assert_ok(galvan_buffer_write(counts, 0, (uint32_t[]){groups, 1, 1}, 12));
  assert_ok(run(DISPATCH(.kernel = kernel, .grid = galvan_indirect(galvan_whole(counts)),
                         .group_size = {96, 1, 1}, ARGUMENTS(galvan_buffer_argument("out", out)))));
  uint32_t* words = read_words(out);
  for (uint32_t id = 0; id < (groups + 1) * 96; id++) {
    bool is_written = id % 96 < 40 && id / 96 < groups;
    assert_int_equal(words[id], is_written ? id / 96 * 96 + 39 - id % 96 + groups : 0);
  }
  free(words);
  galvan_buffer_release(out);
  galvan_buffer_release(counts);
}

// With more threadgroups than the GPU holds at once, each block runs several.
static void indirect_grids_survive_early_returns(void** state) {
  (void)state;
  static const char* const names[] = {"mirror", "mirror_by_lanes", "mirror_by_both"};
  for (size_t i = 0; i < GV_COUNT(names); i++) {
    galvan_kernel_t* kernel = make_kernel(device, names[i]);
    check_indirect(kernel, 0);
    check_indirect(kernel, 3);
    check_indirect(kernel, 20011);
    galvan_kernel_release(kernel);
  }
}

static galvan_kernel_t* make_bundled_kernel(const char* name) {
  galvan_library_t *source, *bundled;
  galvan_binary_t* binary;
  galvan_blob_t bundle;
  galvan_kernel_t* kernel;
  assert_ok(galvan_library_load(NULL, "tests/cuda/kernels.metal", NULL, &source));
  assert_ok(galvan_library_compile(
      source, name,
      GALVAN_OPTIONS(galvan_compile_options_t, .driver = galvan_device_driver(device)), &binary));
  assert_ok(galvan_bundle_write(&source, 1, &binary, 1, &bundle));
  assert_ok(galvan_library_create(device, bundle.data, bundle.size, NULL, &bundled));
  assert_ok(galvan_kernel_create(bundled, name, NULL, &kernel));
  galvan_library_release(bundled);
  galvan_blob_free(&bundle);
  galvan_binary_release(binary);
  galvan_library_release(source);
  return kernel;
}

static void a_bundled_kernel_runs_every_dispatch(void** state) {
  (void)state;
  galvan_kernel_t* weigh = make_bundled_kernel("weigh");
  galvan_kernel_t* locate = make_bundled_kernel("locate");
  galvan_kernel_t* mirror = make_bundled_kernel("mirror");
  check_passing(weigh);
  check_grids(locate);
  check_indirect(mirror, 20011);
  galvan_kernel_release(mirror);
  galvan_kernel_release(locate);
  galvan_kernel_release(weigh);
}

int run_launch_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(arguments_arrive_however_they_are_passed),
      cmocka_unit_test(grids_of_any_shape_number_their_threads),
      cmocka_unit_test(a_kernel_with_many_registers_runs_in_large_groups),
      cmocka_unit_test(indirect_grids_survive_early_returns),
      cmocka_unit_test(a_bundled_kernel_runs_every_dispatch),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
