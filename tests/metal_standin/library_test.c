// Libraries, function constants, reflection and the caches.
#include <stdio.h>

#include "metal_standin/harness.h"

#define NEW_LIBRARY "newLibraryWithSource:options:error:"
#define NEW_PIPELINE "newComputePipelineStateWithFunction:options:reflection:error:"

static const char metallib[] = "MTLB\1\0\2\0 standin-fixture:precompiled";
static const char unreadable[] =
    "#include <a_header_of_a_later_metal>\n"
    "// standin-fixture:precompiled\n";

static galvan_status_t make_count_up(galvan_library_t* library, const char* step,
                                     galvan_kernel_t** out_kernel) {
  galvan_kernel_options_t options = {0, &(galvan_constant_t){"stride", step}, step ? 1 : 0};
  return galvan_kernel_create(library, "count_up", &options, out_kernel);
}

static void check_count_up(galvan_library_t* library, const char* step, const int32_t expected[3]) {
  galvan_kernel_t* kernel;
  assert_ok(make_count_up(library, step, &kernel));
  galvan_buffer_t* out = make_buffer(GALVAN_STORAGE_DEVICE, NULL, 12);
  galvan_argument_t arguments[] = {galvan_buffer_argument("out", out),
                                   galvan_bytes_argument("start", expected, 4)};
  assert_ok(galvan_queue_dispatch(
      galvan_device_queue(device),
      &(galvan_dispatch_t){0, kernel, arguments, 2, galvan_threads(3, 1, 1)}));
  galvan_kernel_release(kernel);
  check_buffer(out, expected, 12);
}

static void check_reflected_by_metal(const char* source, size_t size) {
  galvan_library_t* library;
  galvan_kernel_t* kernel;
  assert_ok(galvan_library_create(device, source, size, NULL, &library));
  assert_int_equal(galvan_library_entry_count(library), 2);
  assert_string_equal(galvan_library_entry_at(library, 0)->name, "count_up");
  assert_int_equal(galvan_library_constant_at(library, 0)->index, 3);
  assert_int_equal(galvan_library_constant_at(library, 0)->scalar, GALVAN_SCALAR_INT32);
  check_count_up(library, "-2", (int32_t[]){10, 8, 6});
  check_count_up(library, "5", (int32_t[]){1, 6, 11});
  assert_error(make_count_up(library, NULL, &kernel), GALVAN_INVALID_ARGUMENT,
               "function constant 'stride'");
  assert_error(galvan_kernel_create(library, "sample", NULL, &kernel), GALVAN_UNSUPPORTED,
               "'imageblock_tile' is an imageblock");
  galvan_library_release(library);
}

static void a_metallib_runs(void** state) {
  (void)state;
  check_reflected_by_metal(metallib, sizeof metallib);
  galvan_library_t* library;
  assert_error(galvan_library_create(device, metallib, 8, NULL, &library), GALVAN_DATA_LOSS,
               "Invalid library file");
  galvan_device_t* cpu;
  assert_ok(galvan_device_open("cpu", NULL, &cpu));
  assert_error(galvan_library_create(cpu, metallib, sizeof metallib, NULL, &library),
               GALVAN_DATA_LOSS, "the .metallib is");
  galvan_device_release(cpu);
}

static void source_that_galvan_cannot_parse_runs(void** state) {
  (void)state;
  galvan_library_t* library;
  galvan_status_t status = galvan_library_create(NULL, unreadable, GALVAN_TEXT, NULL, &library);
  assert_non_null(status);
  galvan_status_free(status);
  check_reflected_by_metal(unreadable, GALVAN_TEXT);
}

static void libraries_and_pipelines_are_cached_by_content(void** state) {
  (void)state;
  uint64_t libraries = standin()->sent(NEW_LIBRARY), pipelines = standin()->sent(NEW_PIPELINE);
  for (int round = 0; round < 3; ++round) {
    galvan_library_t* library;
    assert_ok(galvan_library_create(device, unreadable, GALVAN_TEXT, NULL, &library));
    check_count_up(library, "-2", (int32_t[]){10, 8, 6});
    check_count_up(library, "5", (int32_t[]){1, 6, 11});
    galvan_library_release(library);
  }
  assert_int_equal(standin()->sent(NEW_LIBRARY) - libraries, 1);
  assert_int_equal(standin()->sent(NEW_PIPELINE) - pipelines, 2);

  // Enough others push it out.
  for (int i = 0; i <= 40; ++i) {
    char source[32];
    snprintf(source, sizeof source, "constant int n = %d;", i);
    galvan_library_t* library;
    assert_ok(
        galvan_library_create(device, i < 40 ? source : unreadable, GALVAN_TEXT, NULL, &library));
    galvan_library_release(library);
  }
  assert_int_equal(standin()->sent(NEW_LIBRARY) - libraries, 42);
}

static void compile_with(galvan_math_t math) {
  galvan_library_t* library;
  const char* latin1 = "// caf\xe9\nkernel void k() {}";
  assert_ok(galvan_library_create(device, latin1, GALVAN_TEXT,
                                  &(galvan_library_options_t){.math = math}, &library));
  galvan_library_release(library);
}

static void options_suit_the_system(void** state) {
  (void)state;
  bool has_modes = galvan_macos_at_least(15, 0);
  const char* selector = has_modes ? "setMathMode:" : "setFastMathEnabled:";
  compile_with(GALVAN_MATH_FAST);
  assert_int_equal(standin()->last_argument(selector), has_modes ? 2 : 1);
  compile_with(GALVAN_MATH_RELAXED);
  assert_int_equal(standin()->last_argument(selector), has_modes ? 1 : 0);
  compile_with(GALVAN_MATH_SAFE);
  assert_int_equal(standin()->last_argument(selector), 0);
  assert_int_equal(standin()->last_argument("setMathFloatingPointFunctions:"), has_modes);
  uint64_t language = is_machine("m4")   ? 0x40000
                      : has_modes        ? 0x30002
                      : is_machine("m1") ? 0x30000
                                         : 0x30001;
  assert_int_equal(standin()->last_argument("setLanguageVersion:"), language);

  galvan_library_t* library;
  galvan_library_options_t options = {sizeof options, .std = GALVAN_STD_METAL_3_0};
  assert_ok(galvan_library_create(device, "kernel void k() {}", GALVAN_TEXT, &options, &library));
  galvan_library_release(library);
  assert_int_equal(standin()->last_argument("setLanguageVersion:"), 0x30000);
  options.std = GALVAN_STD_METAL_4_1;
  assert_error(galvan_library_create(device, "kernel void k() {}", GALVAN_TEXT, &options, &library),
               GALVAN_UNSUPPORTED, "metal4.1 is too new");
}

static void diagnostics_come_back(void** state) {
  (void)state;
  galvan_library_t* library;
  galvan_library_options_t options = {.path = "broken.metal"};
  assert_error(
      galvan_library_create(device, "\n#error not today\n", GALVAN_TEXT, &options, &library),
      GALVAN_COMPILE_ERROR, "broken.metal:2:");
}

// Sizes and alignments are those of the Metal Shading Language Specification, section 2.
static void check_everything(const galvan_type_t* type) {
  static const struct {
    const char *name, *type;
    uint64_t offset, size;
  } members[] = {
      {"truth", "bool", 0, 1},          {"bytes", "uchar3", 4, 4},
      {"shorts", "short2", 8, 4},       {"packed", "packed_float3", 12, 12},
      {"padded", "float3", 32, 16},     {"ushorts", "ushort4", 48, 8},
      {"longs", "long2", 64, 16},       {"wide", "ulong", 80, 8},
      {"floats", "float3x2", 88, 24},   {"halves", "half2x4", 112, 16},
      {"inners", "struct[3]", 128, 24}, {"grid", "uint[2][5]", 152, 40},
      {"counter", "int", 192, 4},       {"pointer", "pointer", 200, 8},
  };
  assert_int_equal(type->size, 208);
  assert_int_equal(type->alignment, 16);
  assert_int_equal(type->count, COUNT(members));
  for (size_t i = 0; i < COUNT(members); ++i) {
    assert_string_equal(type->members[i]->name, members[i].name);
    assert_string_equal(type->members[i]->type->name, members[i].type);
    assert_int_equal(type->members[i]->offset, members[i].offset);
    assert_int_equal(type->members[i]->type->size, members[i].size);
  }
  const galvan_member_t* flag = type->members[10]->type->element->members[1];
  assert_int_equal(flag->offset, 4);
  assert_int_equal(flag->type->scalar, GALVAN_SCALAR_INT8);
}

static void reflection_joins_metals_and_the_sources(void** state) {
  (void)state;
  galvan_kernel_t* kernel = kernel_named("reflected");
  const galvan_kernel_info_t* info = galvan_kernel_info(kernel);
  assert_int_equal(info->parameter_count, 5);
  assert_int_equal(info->static_threadgroup_memory, 48);
  const galvan_parameter_t* const* parameters = info->parameters;
  assert_int_equal(parameters[0]->space, GALVAN_SPACE_CONSTANT);
  assert_true(parameters[0]->is_reference);
  check_everything(parameters[0]->type);
  assert_string_equal(parameters[1]->type->name, "packed_half3");
  assert_int_equal(parameters[3]->index, 8);
  assert_int_equal(parameters[4]->space, GALVAN_SPACE_THREADGROUP);
  assert_int_equal(parameters[4]->type->size, 16);

  uint32_t everything[52] = {[38 + 9] = 3};
  galvan_buffer_t* out = make_buffer(GALVAN_STORAGE_SHARED, NULL, 6);
  galvan_argument_t arguments[] = {
      galvan_bytes_argument("everything", everything, sizeof everything),
      galvan_buffer_argument("packed", out), galvan_buffer_argument("unused_input", out),
      galvan_buffer_argument("dropped_output", out), galvan_threadgroup_argument("tile", 20)};
  assert_ok(galvan_queue_dispatch(
      galvan_device_queue(device),
      &(galvan_dispatch_t){0, kernel, arguments, 5, galvan_threads(1, 1, 1)}));
  check_buffer(out, (uint16_t[]){0x4200, 0, 0}, 6);
}

static void limits_and_missing_features_are_refused(void** state) {
  (void)state;
  galvan_range_t range = galvan_whole(make_buffer(GALVAN_STORAGE_DEVICE, NULL, 512));
  axpy_t call;
  axpy(&call, range, range, 1, 128);
  call.dispatch.group_size = (galvan_size_t){128, 1, 1};
  assert_error(galvan_queue_dispatch(galvan_device_queue(device), &call.dispatch),
               GALVAN_OUT_OF_RANGE, "limit of 64");

  galvan_library_t* library;
  galvan_kernel_t* kernel;
  assert_ok(
      galvan_library_load(device, "tests/metal_standin/fixtures/kernels.metal", NULL, &library));
  galvan_status_t status = galvan_kernel_create(library, "multiply_matrices", NULL, &kernel);
  if (is_machine("m1") || is_machine("m4"))
    assert_ok(status);
  else
    assert_error(status, GALVAN_UNSUPPORTED, "simd_matrix");
  galvan_kernel_release(kernel);
  galvan_library_release(library);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      DEVICE_TEST(a_metallib_runs),
      DEVICE_TEST(source_that_galvan_cannot_parse_runs),
      DEVICE_TEST(libraries_and_pipelines_are_cached_by_content),
      DEVICE_TEST(options_suit_the_system),
      DEVICE_TEST(diagnostics_come_back),
      DEVICE_TEST(reflection_joins_metals_and_the_sources),
      DEVICE_TEST(limits_and_missing_features_are_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
