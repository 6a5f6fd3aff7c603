// Executables, notes and damaged modules, through the C interface.
#include <string.h>

#include "support/check.h"

static const char source[] =
    "#include <metal_stdlib>\n"
    "struct Block { int items[1]; };\n"
    "struct Inputs { const device Block* x [[id(1)]]; };  // kernel void add(\n"
    "struct Outputs\n{\n  device Block* y [[id(0)]];\n};\n"
    "struct Push { int amount; };\n"
    "kernel void broken(constant Outputs& set [[buffer(0)]]) {\n  undeclared();\n}\n"
    "kernel void add(constant Inputs& first [[buffer(0)]], constant Outputs& second "
    "[[buffer(1)]],\n"
    "                constant Push& _9 [[buffer(3)]], uint3 id [[thread_position_in_grid]]) {\n"
    "  (*second.y).items[id.x] = (*first.x).items[id.x] + _9.amount;\n"
    "}\n";

static const uint32_t binding_counts[] = {2, 1};
static const galvan_executable_entry_t add = {sizeof add,     source, "add", {2, 1, 1},
                                              binding_counts, 2,      3};

static galvan_status_t try_entry(galvan_executable_entry_t entry) {
  const galvan_executable_entry_t* entries[] = {&entry};
  galvan_library_t* library;
  galvan_status_t status = galvan_library_create_executable(NULL, entries, 1, NULL, &library);
  galvan_library_release(library);
  return status;
}

static void run_rebound(galvan_device_t* device, galvan_kernel_t* kernel) {
  galvan_buffer_t* buffer;
  int32_t values[8] = {1, 2, 3, 4}, amount = 10;
  assert_ok(galvan_buffer_create(device, sizeof values,
                                 &(galvan_buffer_options_t){.contents = values}, &buffer));
  galvan_argument_t arguments[] = {
      galvan_range_argument("binding1", galvan_slot(0, 0, GALVAN_WHOLE)),
      galvan_argument_at(2, galvan_range_argument(NULL, galvan_slot(1, 0, GALVAN_WHOLE))),
      galvan_bytes_argument("push_constants", &amount, sizeof amount)};
  galvan_command_buffer_t* commands;
  assert_ok(galvan_command_buffer_create(device, &commands));
  assert_ok(galvan_command_buffer_dispatch(
      commands, &(galvan_dispatch_t){0, kernel, arguments, 3, galvan_groups(2, 1, 1)}));
  for (uint64_t from = 0; from <= 16; from += 16) {
    galvan_range_t bindings[] = {galvan_range(buffer, from, 16),
                                 galvan_range(buffer, 16 - from, 16)};
    assert_ok(galvan_queue_submit(
        galvan_device_queue(device),
        &(galvan_submission_t){.commands = commands, .bindings = bindings, .binding_count = 2}));
  }
  assert_ok(galvan_buffer_read(buffer, 0, values, sizeof values));
  assert_memory_equal(values, ((int32_t[]){21, 22, 23, 24, 11, 12, 13, 14}), sizeof values);
  galvan_command_buffer_release(commands);
  galvan_buffer_release(buffer);
}

static void an_executable_takes_plain_buffers(void** state) {
  (void)state;
  galvan_executable_entry_t broken = {0, source, "broken", {1, 1, 1}, binding_counts, 1};
  const galvan_executable_entry_t* entries[] = {&add, &broken};
  galvan_device_t* device;
  galvan_library_t* library;
  galvan_kernel_t* kernel;
  assert_ok(galvan_device_open("cpu", NULL, &device));
  assert_ok(galvan_library_create_executable(
      device, entries, 2, &(galvan_library_options_t){.path = "aot.metal"}, &library));
  assert_int_equal(galvan_library_entry_count(library), 2);
  assert_int_equal(galvan_library_entry_at(library, 0)->required_group_size.x, 2);
  assert_error(galvan_kernel_create(library, "broken", NULL, &kernel), GALVAN_COMPILE_ERROR,
               "aot.metal:10:");
  assert_ok(galvan_kernel_create(library, "add", NULL, &kernel));
  run_rebound(device, kernel);
  galvan_kernel_release(kernel);
  galvan_library_release(library);
  galvan_device_release(device);
}

static void a_table_that_disagrees_with_its_source_is_refused(void** state) {
  (void)state;
  galvan_executable_entry_t entry = add;
  entry.name = "subtract";
  assert_error(try_entry(entry), GALVAN_NOT_FOUND, "subtract");
  entry = add;
  entry.binding_counts = (uint32_t[]){1, 1};
  assert_error(try_entry(entry), GALVAN_INVALID_ARGUMENT, "binding 1 of set 0");
  entry.binding_counts = (uint32_t[]){2, UINT32_MAX};
  assert_error(try_entry(entry), GALVAN_OUT_OF_RANGE, "limit of 29");
  entry.binding_counts = (uint32_t[]){2, 1, 0, 1};
  entry.set_count = 4;
  assert_error(try_entry(entry), GALVAN_UNSUPPORTED, "'amount' in set 3");
  entry = add;
  entry.push_constant_slot = 4;
  assert_error(try_entry(entry), GALVAN_INVALID_ARGUMENT, "uses buffer 3");
  entry = add;
  entry.source = "kernel void add([[buffer(0)]]) {} struct";
  assert_error(try_entry(entry), GALVAN_INVALID_ARGUMENT, "not an argument buffer");
  entry = add;
  entry.group_size.z = 0;
  assert_error(try_entry(entry), GALVAN_INVALID_ARGUMENT, "empty");
  assert_error(try_entry((galvan_executable_entry_t){0}), GALVAN_INVALID_ARGUMENT,
               "lacks its source");
}

// An entry point "main" that does nothing, in a workgroup of 4.
static const uint32_t module[] = {
    0x07230203, 0x10000, 0,       5,          0,     // The header.
    0x20011,    1,       0x3000e, 0,          1,     // Capability, MemoryModel.
    0x5000f,    5,       1,       0x6e69616d, 0,     // EntryPoint.
    0x60010,    1,       17,      4,          1, 1,  // ExecutionMode.
    0x20013,    2,       0x30021, 3,          2,     // TypeVoid, TypeFunction.
    0x50036,    2,       1,       0,          3,     // Function.
    0x200f8,    4,       0x100fd, 0x10038,           // Label, Return, FunctionEnd.
};

static void every_truncation_is_refused(void** state) {
  (void)state;
  galvan_library_t* library;
  assert_ok(galvan_library_create(NULL, module, sizeof module, NULL, &library));
  assert_string_equal(galvan_library_entry_at(library, 0)->name, "main");
  assert_int_equal(galvan_library_entry_at(library, 0)->required_group_size.x, 4);
  galvan_library_release(library);
  for (size_t size = 4; size < sizeof module; ++size) {
    assert_error(galvan_library_create(NULL, module, size, NULL, &library), GALVAN_INVALID_ARGUMENT,
                 "SPIR-V module is");
  }
}

static void lengths_need_explicit_ranges(void** state) {
  (void)state;
  const char* text =
      "// galvan: group_size 1 1 1\n"
      "kernel void k(constant uint* spvBufferSizeConstants [[buffer(30)]], device uint* x "
      "[[buffer(2)]]) {"
      "  *x = spvBufferSizeConstants[2]; }";
  galvan_device_t* device;
  galvan_library_t* library;
  galvan_command_buffer_t* commands;
  galvan_argument_t argument = galvan_range_argument("x", galvan_slot(0, 0, GALVAN_WHOLE));
  galvan_dispatch_t dispatch = {0, NULL, &argument, 1, galvan_groups(1, 1, 1)};
  assert_ok(galvan_device_open("cpu", NULL, &device));
  assert_error(
      galvan_library_create(device, "// galvan: group_size 1 x 1\n", GALVAN_TEXT, NULL, &library),
      GALVAN_COMPILE_ERROR, "malformed");
  assert_ok(galvan_library_create(device, text, GALVAN_TEXT, NULL, &library));
  assert_ok(galvan_kernel_create(library, "k", NULL, &dispatch.kernel));
  assert_ok(galvan_command_buffer_create(device, &commands));
  assert_error(galvan_command_buffer_dispatch(commands, &dispatch), GALVAN_OUT_OF_RANGE,
               "explicit length");
  argument.range.length = 12;
  assert_ok(galvan_command_buffer_dispatch(commands, &dispatch));
  galvan_command_buffer_release(commands);
  galvan_kernel_release(dispatch.kernel);
  galvan_library_release(library);
  galvan_device_release(device);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(an_executable_takes_plain_buffers),
      cmocka_unit_test(a_table_that_disagrees_with_its_source_is_refused),
      cmocka_unit_test(every_truncation_is_refused),
      cmocka_unit_test(lengths_need_explicit_ranges),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
