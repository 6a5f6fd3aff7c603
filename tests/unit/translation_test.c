// Compiles translations as programs that run one thread, to compare pruned with unpruned ones and
// to read their layout records.
#include <string.h>

#include "base/embedded.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/process.h"
#include "base/text.h"
#include "msl/layout.h"
#include "msl/layout_record.h"
#include "msl/translate.h"
#include "support/check.h"

// Each result comes from a declaration that nothing names, or that has a likelier namesake.
static const char source[] =
    "#include <metal_stdlib>\n"
    "using namespace metal;\n"
    "int pick(long) { return 1; }\n"
    "namespace inner { struct Tag {}; int pick(Tag) { return 2; } }\n"
    "int pick(int) { return 3; }\n"
    "template <class T> struct Trait { static constexpr constant int value = 4; };\n"
    "template <> struct Trait<half> { static constexpr constant int value = 5; };\n"
    "enum Flag { Set = 1 };\n"
    "int operator|(Flag, Flag) { return 6; }\n"
    "struct Range { int values[2]; int sum() const; };\n"
    "int Range::sum() const { return 7; }\n"
    "thread int* begin(thread Range& r) { return r.values; }\n"
    "thread int* end(thread Range& r) { return r.values + 1; }\n"
    "struct Fixed {};\n"
    "namespace metal { template <> struct numeric_limits<Fixed> { static int max() { return 9; } "
    "}; }\n"
    "float unreached(float x) { return sin(x); }\n"
    "struct Inner { half h; packed_float3 p; };\n"
    "struct Outer { char c; Inner inner[2]; float3x2 m; device int* pointer; atomic_uint count; "
    "};\n"
    "[[max_total_threads_per_threadgroup(64)]] kernel void k(device char* o, constant Outer& "
    "outer) {\n"
    "  Range range = {{8, 0}};\n"
    "  *o++ = '0' + pick(inner::Tag());\n"
    "  *o++ = '0' + pick(short(0));\n"
    "  *o++ = '0' + Trait<decltype(1.0h)>::value;\n"
    "  *o++ = '0' + (Set | Set);\n"
    "  *o++ = '0' + range.sum();\n"
    "  for (int value : range) *o++ = '0' + value;\n"
    "  *o++ = '0' + numeric_limits<Fixed>::max();\n"
    "}\n";

static const char epilogue[] =
    "extern \"C\" int puts(const char*);\n"
    "alignas(16) static char output[256];\n"
    "struct one_thread { template <class> void* argument() { return output; } };\n"
    "int main() { one_thread t; __msl::__galvan_kernel::run(t); puts(output); }\n";

typedef struct program_t {
  galvan_blob_t text;
  galvan_blob_t binary;
  galvan_blob_t output;
} program_t;

static galvan_blob_t compiler;
static program_t programs[2];  // Pruned, then unpruned.

static galvan_blob_t run(const char* const* arguments) {
  gv_process_result_t result;
  assert_ok(gv_process_run(arguments, gv_compile_timeout_ns(), &result));
  if (result.exit_code) fail_msg("%s failed: %s", arguments[0], result.output.data);
  return result.output;
}

static galvan_blob_t translate(bool unpruned) {
  galvan_library_options_t options = {.struct_size = sizeof(options), .path = "test.metal"};
  gv_module_t* module;
  gv_translator_t* translator;
  assert_ok(gv_module_create(&(gv_preprocess_input_t){source, strlen(source), &options}, &module));
  assert_ok(gv_translator_create(&translator));
  gv_text_t prologue = {0};
  gv_text_string(&prologue, gv_embedded_find("stdlib/cpu/abi.h")->text);
  gv_text_string(&prologue, gv_embedded_find("stdlib/cpu/machine.h")->text);
  gv_target_t target = {GV_DIALECT_GCC, "stdlib/cpu/library.h", .prologue = prologue.data,
                        .epilogue = epilogue, .unpruned = unpruned};
  gv_translation_t translation;
  assert_ok(gv_translate(translator, &target,
                         &(galvan_backend_kernel_request_t){.name = "k", .module = module},
                         &translation));
  galvan_blob_t text = translation.text;
  translation.text = (galvan_blob_t){0};
  gv_translation_free(&translation);
  gv_text_free(&prologue);
  gv_translator_destroy(translator);
  gv_module_destroy(module);
  return text;
}

static void build(program_t* program, bool unpruned) {
  galvan_blob_t directory, source_path, binary_path;
  program->text = translate(unpruned);
  assert_ok(gv_directory_create_temporary(&directory));
  assert_ok(gv_path_join(directory.data, "k.cc", &source_path));
  assert_ok(gv_path_join(directory.data, "k", &binary_path));
  assert_ok(gv_file_write(source_path.data, program->text.data, program->text.size));
  galvan_blob_t log = run((const char*[]){compiler.data, "-std=c++17", "-w", "-fsigned-char",
                                          source_path.data, "-o", binary_path.data, NULL});
  program->output = run((const char*[]){binary_path.data, NULL});
  assert_ok(gv_file_read(binary_path.data, SIZE_MAX / 2, &program->binary));
  gv_directory_remove(directory.data);
  galvan_blob_free(&log);
  galvan_blob_free(&directory);
  galvan_blob_free(&source_path);
  galvan_blob_free(&binary_path);
}

static int build_both(void** state) {
  (void)state;
  for (size_t i = 0; i < GV_COUNT(programs); i++) build(&programs[i], i == 1);
  return 0;
}

static int free_both(void** state) {
  (void)state;
  for (size_t i = 0; i < GV_COUNT(programs); i++) {
    galvan_blob_free(&programs[i].text);
    galvan_blob_free(&programs[i].binary);
    galvan_blob_free(&programs[i].output);
  }
  return 0;
}

static void pruning_changes_no_answer(void** state) {
  (void)state;
  assert_null(strstr(programs[0].text.data, "unreached"));
  assert_contains(programs[1].text.data, "unreached");
  assert_string_equal(programs[0].output.data, "2356789\n");
  assert_string_equal(programs[1].output.data, "2356789\n");
}

static void describe(gv_text_t* text, const galvan_type_t* type) {
  gv_text_format(text, "%s/%u/%u", type->name, (unsigned)type->size, type->alignment);
  if (type->kind == GALVAN_TYPE_ARRAY) type = type->element;
  for (uint32_t i = 0; type->kind == GALVAN_TYPE_STRUCT && i < type->count; i++) {
    gv_text_format(text, " {%s@%u ", type->members[i]->name, (unsigned)type->members[i]->offset);
    describe(text, type->members[i]->type);
    gv_text_char(text, '}');
  }
}

static void the_layout_has_types_and_offsets(void** state) {
  (void)state;
  gv_arena_t arena = {0};
  gv_layout_t layout;
  assert_ok(gv_layout_read(&arena, programs[0].binary.data, programs[0].binary.size, &layout));
  assert_string_equal(layout.info.name, "k");
  assert_int_equal(layout.info.max_threads_per_threadgroup, 64);
  assert_int_equal(layout.info.features, GALVAN_FEATURE_DEVICE_ADDRESSES | GALVAN_FEATURE_INT64);
  assert_int_equal(layout.info.parameter_count, 2);
  gv_text_t text = {0};
  describe(&text, layout.info.parameters[1]->type);
  assert_string_equal(text.data,
                      "Outer/80/8 {c@0 char/1/1}"
                      " {inner@4 Inner[2]/32/4 {h@0 half/2/2} {p@4 packed_float3/12/4}}"
                      " {m@40 float3x2/24/8} {pointer@64 pointer/8/8} {count@72 atomic_uint/4/4}");
  gv_text_free(&text);
  gv_arena_free(&arena);
}

static void a_damaged_layout_is_refused_or_harmless(void** state) {
  (void)state;
  const uint64_t magic[] = {GV_LAYOUT_MAGIC, GV_LAYOUT_KERNEL};
  char* record = memmem(programs[1].binary.data, programs[1].binary.size, magic, sizeof(magic));
  assert_non_null(record);
  uint64_t sizes[3];
  memcpy(sizes, record + sizeof(magic), sizeof(sizes));
  size_t size = sizeof(magic) + sizeof(sizes) + sizes[0] + sizes[1] + sizes[2];
  gv_arena_t arena = {0};
  gv_layout_t layout;
  for (size_t i = 0; i < size; i++) {
    assert_error(gv_layout_read(&arena, record, i, &layout), GALVAN_DATA_LOSS, "layout record");
    record[i] = (char)~record[i];
    galvan_status_t status = gv_layout_read(&arena, record, size, &layout);
    assert_true(!status || galvan_status_code(status) == GALVAN_DATA_LOSS);
    galvan_status_free(status);
    record[i] = (char)~record[i];
    gv_arena_reset(&arena);
  }
  gv_arena_free(&arena);
}

int main(void) {
  galvan_status_t status = gv_process_find("g++", &compiler);
  galvan_status_free(status);
  if (!compiler.data) return EXIT_SKIPPED;
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(pruning_changes_no_answer),
      cmocka_unit_test(the_layout_has_types_and_offsets),
      cmocka_unit_test(a_damaged_layout_is_refused_or_harmless),
  };
  int failures = cmocka_run_group_tests(tests, build_both, free_both);
  galvan_blob_free(&compiler);
  return failures;
}
