// Finding, describing and opening the GPUs of each machine.
#include <stdio.h>
#include <stdlib.h>

#include "metal_standin/harness.h"

#define SIMD_OPERATIONS                                                                    \
  (GALVAN_FEATURE_SIMD_PERMUTE | GALVAN_FEATURE_SIMD_REDUCE | GALVAN_FEATURE_SIMD_MATRIX | \
   GALVAN_FEATURE_SIMD_SHIFT_AND_FILL)

typedef struct expected_gpu_t {
  const char *name, *path, *family, *chips;
  bool is_unified;
  galvan_features_t simd_operations;
  bool has_bfloat;
  uint32_t constant_alignment;
} expected_gpu_t;

static const struct expected_machine_t {
  const char* name;
  galvan_os_version_t version;
  size_t gpu_count;
  expected_gpu_t gpus[2];
} machines[] = {
    {"m1",
     {13, 2, 1},
     1,
     {{"Apple M1", "0000000100000a1b", "apple7", "M1", true,
       SIMD_OPERATIONS & ~GALVAN_FEATURE_SIMD_SHIFT_AND_FILL, false, 4}}},
    {"m4",
     {26, 0, 0},
     1,
     {{"Apple M4", "00000001000004f2", "apple9", "M4", true, SIMD_OPERATIONS, true, 4}}},
    {"paravirtual",
     {15, 5, 0},
     1,
     {{"Apple Paravirtual device", "000000010000020c", "apple5", "A12", true,
       GALVAN_FEATURE_SIMD_PERMUTE | GALVAN_FEATURE_SIMD_REDUCE, false, 4}}},
    {"intel",
     {14, 7, 1},
     2,
     {{"AMD Radeon Pro 5500M", "00000001000005f7", "mac2", "AMD", false,
       GALVAN_FEATURE_SIMD_PERMUTE | GALVAN_FEATURE_SIMD_REDUCE, true, 32},
      {"Intel(R) UHD Graphics 630", "0000000100000631", "mac2", "Intel", true,
       GALVAN_FEATURE_SIMD_PERMUTE, true, 32}}},
    {"unlisted",
     {14, 7, 1},
     1,
     {{"Apple M2", "0000000100000b2c", "apple8", "M2", true, SIMD_OPERATIONS, true, 4}}},
    {"none", {15, 5, 0}},
    {"old", {12, 6, 0}},
    {"future",
     {27, 1, 2},
     1,
     {{"Apple M9", "fedcba9876543210", "apple11", "M6", true, SIMD_OPERATIONS, true, 4}}},
};

static const struct expected_machine_t* expected;

static void check_gpu(const galvan_device_info_t* info, const expected_gpu_t* gpu) {
  assert_contains(info->name, gpu->name);
  assert_string_equal(info->path, gpu->path);
  assert_int_equal(info->id, strtoull(gpu->path, NULL, 16));
  assert_string_equal(info->family, gpu->family);
  assert_contains(info->chips, gpu->chips);
  assert_int_equal(info->unified_memory, gpu->is_unified);
  const galvan_limits_t* limits = info->limits;
  assert_int_equal(limits->features & SIMD_OPERATIONS, gpu->simd_operations);
  assert_int_equal(!!(limits->features & GALVAN_FEATURE_BFLOAT), gpu->has_bfloat);
  assert_int_equal(limits->constant_offset_alignment, gpu->constant_alignment);
  assert_int_equal(limits->argument_buffer_tier, 2);
  assert_int_equal(limits->max_buffer_size, UINT64_C(8) << 30);
  assert_int_equal(limits->max_threadgroup_memory, 32768);
  assert_int_equal(limits->max_threads_per_threadgroup, 1024);
}

static void check_opens(const char* path, const expected_gpu_t* gpu) {
  char uri[64];
  snprintf(uri, sizeof uri, "metal://%s", path);
  assert_ok(galvan_device_open(uri, NULL, &device));
  check_gpu(galvan_device_info(device), gpu);
  close_device(NULL);
}

static void gpus_open_by_path_and_ordinal(void** state) {
  (void)state;
  if (expected->gpu_count) check_opens("", &expected->gpus[0]);
  for (size_t i = 0; i < expected->gpu_count; ++i) {
    check_opens(expected->gpus[i].path, &expected->gpus[i]);
    check_opens(i ? "1" : "0", &expected->gpus[i]);
  }
  galvan_driver_t* driver;
  size_t count = 99;
  assert_ok(galvan_driver_create(galvan_backend_find("metal"), NULL, &driver));
  galvan_status_t status = galvan_driver_device_count(driver, &count);
  if (is_machine("old")) {
    assert_error(status, GALVAN_UNAVAILABLE, "macOS 12.6 is too old");
  } else {
    assert_ok(status);
    assert_int_equal(count, expected->gpu_count);
  }
  galvan_driver_release(driver);
  assert_int_equal(standin()->held_references(), 0);
}

static void the_default_is_metal_only_if_it_has_a_device(void** state) {
  (void)state;
  unsetenv("GALVAN_DEVICE");
  assert_ok(galvan_device_open(NULL, NULL, &device));
  assert_int_equal(strcmp(galvan_device_info(device)->driver, "metal") == 0,
                   expected->gpu_count > 0);
  if (is_machine("future")) assert_int_equal(strlen(galvan_device_info(device)->name), 602);
  close_device(NULL);
}

static void bad_paths_are_refused(void** state) {
  (void)state;
  if (expected->gpu_count == 0) {
    assert_error(galvan_device_open("metal", NULL, &device), GALVAN_UNAVAILABLE, "metal");
    return;
  }
  assert_error(galvan_device_open("metal://00000000deadbeef", NULL, &device), GALVAN_NOT_FOUND,
               "00000000deadbeef");
  assert_error(galvan_device_open("metal://gpu", NULL, &device), GALVAN_NOT_FOUND, "gpu");
  assert_error(galvan_device_open("metal://2", NULL, &device), GALVAN_NOT_FOUND, "2");
}

static void the_version_is_unmasked(void** state) {
  (void)state;
  galvan_os_version_t version;
  assert_ok(galvan_macos_version(&version));
  assert_memory_equal(&version, &expected->version, sizeof version);
  assert_true(galvan_macos_at_least(version.major, version.minor));
  assert_true(galvan_macos_at_least(version.major - 1, 99));
  assert_false(galvan_macos_at_least(version.major, version.minor + 1));
  assert_false(galvan_macos_at_least(version.major + 1, 0));
}

int main(void) {
  for (size_t i = 0; i < COUNT(machines); ++i) {
    if (is_machine(machines[i].name)) expected = &machines[i];
  }
  if (!expected) return 1;
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(gpus_open_by_path_and_ordinal),
      cmocka_unit_test(the_default_is_metal_only_if_it_has_a_device),
      cmocka_unit_test(bad_paths_are_refused),
      cmocka_unit_test(the_version_is_unmasked),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
