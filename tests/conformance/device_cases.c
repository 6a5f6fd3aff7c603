// Finding, describing and opening devices, and tracing them.
#include <stdio.h>

#include "base/file.h"
#include "conformance/suite.h"

static void assert_is(galvan_device_t* device, const galvan_device_info_t* info) {
  assert_int_equal(galvan_device_info(device)->id, info->id);
  assert_string_equal(galvan_device_info(device)->path, info->path);
  galvan_device_release(device);
}

CASE(every_device_opens_by_each_route) {
  galvan_driver_t* driver = galvan_device_driver(the.device);
  size_t count = 0;
  assert_ok(galvan_driver_device_count(driver, &count));
  assert_true(count > 0);
  for (size_t i = 0; i < count; i++) {
    const galvan_device_info_t* info = NULL;
    galvan_device_t* device = NULL;
    char ordinal[24];
    snprintf(ordinal, sizeof ordinal, "%zu", i);
    assert_ok(galvan_driver_device_info(driver, i, &info));
    assert_int_equal(info->ordinal, i);
    assert_string_equal(info->driver, galvan_driver_identifier(driver));
    assert_ok(galvan_driver_open_ordinal(driver, i, NULL, &device));
    assert_is(device, info);
    assert_ok(galvan_driver_open_id(driver, info->id, NULL, &device));
    assert_is(device, info);
    assert_ok(galvan_driver_open_path(driver, info->path, NULL, &device));
    assert_is(device, info);
    assert_ok(galvan_driver_open_path(driver, ordinal, NULL, &device));
    assert_is(device, info);
  }
}

CASE(a_missing_device_is_named_with_those_that_exist) {
  galvan_driver_t* driver = galvan_device_driver(the.device);
  galvan_device_t* device = the.device;
  const char* name = galvan_device_info(the.device)->name;
  assert_error(galvan_driver_open_path(driver, "nowhere", NULL, &device), GALVAN_NOT_FOUND, name);
  assert_null(device);
  assert_error(galvan_driver_open_ordinal(driver, 999, NULL, &device), GALVAN_NOT_FOUND, "://999");
  assert_error(galvan_driver_open_id(driver, 0xdead, NULL, &device), GALVAN_NOT_FOUND, "0xdead");
}

CASE(the_description_has_the_common_fields) {
  galvan_blob_t text;
  assert_ok(galvan_device_info_describe(galvan_device_info(the.device), &text));
  const char* fields[] = {"uri: ",           "\nname: ",       "\nfamily: ", "\nunified_memory: ",
                          "\nmemory_size: ", "\nsimd_width: ", "\nfeatures:"};
  for (size_t i = 0; i < COUNT(fields); i++) assert_contains(text.data, fields[i]);
  galvan_blob_free(&text);
  assert_true(the.limits->max_threads_per_threadgroup >= 256);
  assert_true(the.limits->max_threadgroup_memory >= 16384);
  assert_true(the.limits->max_buffer_size >= 1 << 28);
}

CASE(parameters_are_validated) {
  const char* refused[][2] = {
      {"arena_block_size=4095", "at least 4096"},
      {"arena_block_size=big", "whole number"},
      {"timeout=-1", "seconds"},
      {"timeout=nan", "seconds"},
      {"memory_budget=1.5", "whole number"},
      {"colour=red", "unknown device parameter"},
  };
  galvan_device_t* device = NULL;
  for (size_t i = 0; i < COUNT(refused); i++) {
    assert_error(try_open(refused[i][0], &device), GALVAN_INVALID_ARGUMENT, refused[i][1]);
    assert_error(try_open(refused[i][0], &device), GALVAN_INVALID_ARGUMENT, refused[i][0]);
  }
  device = new_device("arena_block_size=4096&timeout=0.5&memory_budget=0x100000");
  assert_int_equal(statistics_of(device).budget_bytes, 1 << 20);
}

CASE(native_handles_of_another_kind_are_refused) {
  void* handle = NULL;
  assert_error(galvan_device_native(the.device, GALVAN_NATIVE_CUDA_STREAM, &handle),
               GALVAN_UNSUPPORTED, "no native handle");
  assert_error(galvan_queue_native(the.queue, GALVAN_NATIVE_METAL_BUFFER, &handle),
               GALVAN_UNSUPPORTED, "no native handle");
  assert_error(galvan_buffer_native(new_words(1, 0, 0), GALVAN_NATIVE_METAL_QUEUE, &handle),
               GALVAN_UNSUPPORTED, "no native handle");
}

CASE(a_trace_has_calls_and_commands_and_changes_no_result) {
  galvan_blob_t folder;
  galvan_blob_t path;
  galvan_blob_t text;
  assert_ok(gv_directory_create_temporary(&folder));
  assert_ok(gv_path_join(folder.data, "trace.json", &path));
  galvan_buffer_t* words = new_words(8, 0, 0);
  galvan_command_buffer_t* commands = new_fill(the.device, galvan_whole(words), 3);
  const galvan_dispatch_t* twice = AFFINE(8, galvan_whole(words), galvan_whole(words), 2, 0);

  assert_error(galvan_trace_begin(folder.data), GALVAN_IO_ERROR, folder.data);
  assert_ok(galvan_trace_begin(path.data));
  assert_error(galvan_trace_begin(path.data), GALVAN_FAILED_PRECONDITION, "already running");
  run(commands);
  assert_ok(galvan_queue_dispatch(the.queue, twice));
  assert_words(words, 6, 0);
  assert_ok(galvan_trace_end());
  assert_error(galvan_trace_end(), GALVAN_FAILED_PRECONDITION, "no trace");

  assert_ok(gv_file_read(path.data, 1 << 20, &text));
  const char* parts[] = {"\"name\":\"submit\"", "\"name\":\"fill\"", "\"name\":\"affine\"",
                         "\"queue on ", "}\n]\n"};
  for (size_t i = 0; i < COUNT(parts); i++) assert_contains(text.data, parts[i]);
  gv_directory_remove(folder.data);
  galvan_blob_free(&text);
  galvan_blob_free(&path);
  galvan_blob_free(&folder);
}

int run_device_cases(void) {
  const struct CMUnitTest cases[] = {
      ENTRY(every_device_opens_by_each_route),
      ENTRY(a_missing_device_is_named_with_those_that_exist),
      ENTRY(the_description_has_the_common_fields),
      ENTRY(parameters_are_validated),
      ENTRY(native_handles_of_another_kind_are_refused),
      ENTRY(a_trace_has_calls_and_commands_and_changes_no_result),
  };
  return cmocka_run_group_tests_name("device", cases, NULL, NULL);
}
