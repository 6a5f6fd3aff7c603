// Libraries, function constants and bundles, through a cpu driver that counts its compiles.
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "galvan/backend.h"
#include "library/formats/bundle.h"
#include "support/check.h"

static const char source[] =
    "#include \"scale.h\"\n"
    "constant int A [[function_constant(0)]];\n"
    "constant uchar2 B [[function_constant(7)]];\n"
    "constant half UNUSED [[function_constant(1)]];\n"
    "kernel void sum(device int* o) { o[0] = SCALE * A + OFFSET + B.x - B.y; }\n"
    "kernel void broken(device int* o) { o[0] = missing; }\n";

static galvan_backend_t backend;
static galvan_driver_t* driver;
static galvan_device_t* device;
static galvan_blob_t cache;
static atomic_int compile_count;

static galvan_status_t count_and_compile(void* state,
                                         const galvan_backend_kernel_request_t* request,
                                         galvan_blob_t* out_binary) {
  compile_count++;
  return galvan_backend_find("cpu")->compile(state, request, out_binary);
}

static int set_up(void** state) {
  (void)state;
  assert_ok(gv_directory_create_temporary(&cache));
  setenv("GALVAN_CACHE_DIR", cache.data, 1);
  backend = *galvan_backend_find("cpu");
  backend.compile = count_and_compile;
  assert_ok(galvan_driver_create(&backend, NULL, &driver));
  assert_ok(galvan_driver_open_ordinal(driver, 0, NULL, &device));
  return 0;
}

static int tear_down(void** state) {
  (void)state;
  galvan_device_release(device);
  galvan_driver_release(driver);
  galvan_blob_t entries;
  assert_ok(gv_path_join(cache.data, "v1", &entries));
  gv_directory_remove(entries.data);
  gv_directory_remove(cache.data);
  galvan_blob_free(&entries);
  galvan_blob_free(&cache);
  return 0;
}

static galvan_library_t* make_library(void) {
  galvan_library_t* library;
  assert_ok(galvan_library_create(
      device, source, GALVAN_TEXT,
      GALVAN_OPTIONS(galvan_library_options_t, .path = "t.metal",
                     .defines = (const char*[]){"OFFSET=5"}, .define_count = 1,
                     .headers = &(galvan_header_t){"scale.h", "#define SCALE 100"},
                     .header_count = 1),
      &library));
  return library;
}

static const galvan_constant_t usual[] = {{"A", "-3"}, {"B", "0xff, 1"}, {"UNUSED", "0.5"}};
enum { USUAL_SUM = 100 * -3 + 5 + 255 - 1 };

static galvan_status_t make_sum(galvan_library_t* library, const galvan_constant_t* constants,
                                size_t count, galvan_kernel_t** out_kernel) {
  return galvan_kernel_create(
      library, "sum",
      GALVAN_OPTIONS(galvan_kernel_options_t, .constants = constants, .constant_count = count),
      out_kernel);
}

static int32_t run_sum(galvan_library_t* library, const galvan_constant_t* constants,
                       size_t count) {
  galvan_kernel_t* kernel;
  galvan_buffer_t* buffer;
  int32_t result = 0;
  assert_ok(make_sum(library, constants, count, &kernel));
  assert_ok(galvan_buffer_create(device, sizeof result, NULL, &buffer));
  galvan_argument_t argument = galvan_buffer_argument("o", buffer);
  assert_ok(galvan_queue_dispatch(
      galvan_device_queue(device),
      GALVAN_OPTIONS(galvan_dispatch_t, .kernel = kernel, .arguments = &argument,
                     .argument_count = 1, .grid = galvan_threads(1, 1, 1))));
  assert_ok(galvan_buffer_read(buffer, 0, &result, sizeof result));
  galvan_buffer_release(buffer);
  galvan_kernel_release(kernel);
  return result;
}

static void* make_usual_sum(void* library) {
  galvan_kernel_t* kernel;
  galvan_status_t status = make_sum(library, usual, 2, &kernel);
  galvan_kernel_release(kernel);
  return status;
}

static void threads_and_libraries_share_one_compile(void** state) {
  (void)state;
  galvan_library_t* libraries[] = {make_library(), make_library()};
  pthread_t threads[6];
  for (size_t i = 0; i < GV_COUNT(threads); i++) {
    assert_int_equal(pthread_create(&threads[i], NULL, make_usual_sum, libraries[i % 2]), 0);
  }
  for (size_t i = 0; i < GV_COUNT(threads); i++) {
    void* status;
    pthread_join(threads[i], &status);
    assert_ok(status);
  }
  // Neither the constants' order and spelling, nor one that is not reached, makes another kernel.
  const galvan_constant_t reordered[] = {{"7", "255,+1"}, {"0", "-0x3"}};
  assert_int_equal(run_sum(libraries[0], reordered, 2), USUAL_SUM);
  assert_int_equal(run_sum(libraries[1], usual, 3), USUAL_SUM);
  assert_int_equal(compile_count, 1);
  galvan_library_release(libraries[0]);
  galvan_library_release(libraries[1]);
}

// The cpu driver's second variant is for bindings longer than their type, and does not vectorise.
static void a_value_of_its_exact_size_needs_no_second_variant(void** state) {
  (void)state;
  galvan_library_t* library;
  galvan_kernel_t* kernel;
  assert_ok(galvan_library_create(device, "kernel void k(constant int& n) {}", GALVAN_TEXT, NULL,
                                  &library));
  assert_ok(galvan_kernel_create(library, "k", NULL, &kernel));
  compile_count = 0;
  galvan_argument_t argument = galvan_bytes_argument("n", &(int32_t){1}, sizeof(int32_t));
  assert_ok(galvan_queue_dispatch(
      galvan_device_queue(device),
      GALVAN_OPTIONS(galvan_dispatch_t, .kernel = kernel, .arguments = &argument,
                     .argument_count = 1, .grid = galvan_threads(1, 1, 1))));
  assert_ok(galvan_queue_finish(galvan_device_queue(device), GALVAN_FOREVER));
  assert_int_equal(compile_count, 0);
  galvan_kernel_release(kernel);
  galvan_library_release(library);
}

static void bad_constants_are_refused(void** state) {
  (void)state;
  static const struct {
    galvan_constant_t constant;
    galvan_code_t code;
    const char* message;
  } cases[] = {
      {{"UNUSE", "1"}, GALVAN_NOT_FOUND, "did you mean 'UNUSED'"},
      {{"9", "1"}, GALVAN_NOT_FOUND, "no function constant '9'"},
      {{"0", "1"}, GALVAN_INVALID_ARGUMENT, "'A' is given twice"},
      {{"B", "256,0"}, GALVAN_INVALID_ARGUMENT, "'uchar2', which cannot hold '256,0'"},
      {{"B", "-1,0"}, GALVAN_INVALID_ARGUMENT, "cannot hold"},
      {{"B", "1.5,0"}, GALVAN_INVALID_ARGUMENT, "cannot hold"},
      {{"B", "1"}, GALVAN_INVALID_ARGUMENT, "cannot hold"},
      {{"B", "1,2,3"}, GALVAN_INVALID_ARGUMENT, "cannot hold"},
      {{"UNUSED", "1e5"}, GALVAN_INVALID_ARGUMENT, "'half', which cannot hold"},
  };
  galvan_library_t* library = make_library();
  for (size_t i = 0; i < GV_COUNT(cases); i++) {
    galvan_kernel_t* kernel;
    galvan_constant_t constants[] = {{"A", "1"}, cases[i].constant};
    assert_error(make_sum(library, constants, 2, &kernel), cases[i].code, cases[i].message);
    assert_null(kernel);
  }
  galvan_library_release(library);
}

static galvan_blob_t make_bundle(void) {
  galvan_library_t* library = make_library();
  galvan_binary_t* binary;
  galvan_blob_t bundle;
  assert_ok(galvan_library_compile(library, "sum",
                                   GALVAN_OPTIONS(galvan_compile_options_t, .driver = driver,
                                                  .constants = usual, .constant_count = 3),
                                   &binary));
  assert_error(galvan_bundle_write((galvan_library_t*[]){library, library}, 2, NULL, 0, &bundle),
               GALVAN_ALREADY_EXISTS, "'sum'");
  assert_ok(galvan_bundle_write(&library, 1, &binary, 1, &bundle));
  galvan_binary_release(binary);
  galvan_library_release(library);
  return bundle;
}

static void bundles_compile_only_what_they_lack(void** state) {
  (void)state;
  galvan_blob_t bundle = make_bundle();
  galvan_library_t* library;
  assert_ok(galvan_library_create(device, bundle.data, bundle.size, NULL, &library));
  galvan_blob_free(&bundle);
  assert_ok(galvan_cache_clear());
  compile_count = 0;
  assert_int_equal(run_sum(library, usual, 2), USUAL_SUM);
  assert_int_equal(compile_count, 0);
  assert_int_equal(run_sum(library, (galvan_constant_t[]){{"A", "2"}, {"B", "0,0"}}, 2), 205);
  assert_int_equal(compile_count, 1);
  galvan_library_release(library);
}

static void damaged_bundles_are_refused(void** state) {
  (void)state;
  galvan_blob_t bundle = make_bundle();
  galvan_library_t* library;
  for (size_t at = 2; at < bundle.size; at += 1 + at / 8) {
    assert_error(galvan_library_create(NULL, bundle.data, at, NULL, &library), GALVAN_DATA_LOSS,
                 "corrupt");
    bundle.data[at] ^= 1;
    assert_error(galvan_library_create(NULL, bundle.data, bundle.size, NULL, &library),
                 GALVAN_DATA_LOSS, "corrupt");
    bundle.data[at] ^= 1;
  }
  gv_text_t newer = {0};
  bundle.data[8] = 99;
  gv_text_append(&newer, bundle.data, bundle.size - sizeof(gv_digest_t));
  galvan_blob_free(&bundle);
  assert_ok(gv_bundle_finish(&newer, &bundle));
  assert_error(galvan_library_create(NULL, bundle.data, bundle.size, NULL, &library),
               GALVAN_UNSUPPORTED, "format version 99");
  galvan_blob_free(&bundle);
}

// The fixture was written from `source`, with its header and define, and the usual constants. It
// stands for what users have stored, so it is never written again.
static void a_version_1_bundle_still_runs(void** state) {
  (void)state;
  galvan_library_t* library;
  assert_ok(galvan_library_load(device, "tests/fixtures/version1.galvan", NULL, &library));
  assert_int_equal(galvan_library_entry_count(library), 2);
  assert_int_equal(run_sum(library, usual, 2), USUAL_SUM);
  galvan_library_release(library);
}

static void a_broken_kernel_fails_alone_and_every_time(void** state) {
  (void)state;
  galvan_library_t* library = make_library();
  galvan_kernel_t* kernel;
  for (int attempt = 0; attempt < 2; attempt++) {
    assert_error(galvan_kernel_create(library, "broken", NULL, &kernel), GALVAN_COMPILE_ERROR,
                 "t.metal:6:44: error");
  }
  assert_error(galvan_kernel_create(library, "Sum", NULL, &kernel), GALVAN_NOT_FOUND,
               "did you mean 'sum'");
  assert_int_equal(run_sum(library, usual, 2), USUAL_SUM);
  galvan_library_release(library);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(threads_and_libraries_share_one_compile),
      cmocka_unit_test(a_value_of_its_exact_size_needs_no_second_variant),
      cmocka_unit_test(bad_constants_are_refused),
      cmocka_unit_test(a_broken_kernel_fails_alone_and_every_time),
      cmocka_unit_test(bundles_compile_only_what_they_lack),
      cmocka_unit_test(damaged_bundles_are_refused),
      cmocka_unit_test(a_version_1_bundle_still_runs),
  };
  return cmocka_run_group_tests(tests, set_up, tear_down);
}
