// What a library knows of its kernels without compiling them, and what it does with hostile source.
#include "base/memory.h"
#include "base/text.h"
#include "support/check.h"

static galvan_status_t create(const char* source, galvan_library_t** out_library) {
  galvan_library_options_t options = {.struct_size = sizeof(options), .path = "test.metal"};
  return galvan_library_create(NULL, source, GALVAN_TEXT, &options, out_library);
}

// For metal, compiling goes no further than finding what the kernel reaches.
static galvan_status_t reach(galvan_library_t* library, const char* name,
                             galvan_binary_t** out_binary) {
  galvan_compile_options_t options = {.struct_size = sizeof(options), .placeholders = true};
  GALVAN_TRY(galvan_driver_create(galvan_backend_find("metal"), NULL, &options.driver));
  galvan_status_t status = galvan_library_compile(library, name, &options, out_binary);
  galvan_driver_release(options.driver);
  return status;
}

static galvan_status_t scan(const char* source) {
  galvan_library_t* library;
  GALVAN_TRY(create(source, &library));
  galvan_binary_t* binary = NULL;
  galvan_status_t status = reach(library, "k", &binary);
  galvan_binary_release(binary);
  galvan_library_release(library);
  return status;
}

// Each entry point as "name(parameter:index ...)", with `t` before a threadgroup index.
static void assert_entries(const char* source, const char* expected) {
  galvan_library_t* library;
  assert_ok(create(source, &library));
  gv_text_t text = {0};
  const galvan_kernel_info_t* entry;
  for (size_t i = 0; (entry = galvan_library_entry_at(library, i)); i++) {
    gv_text_format(&text, "%s(", entry->name);
    for (uint32_t p = 0; p < entry->parameter_count; p++) {
      const galvan_parameter_t* parameter = entry->parameters[p];
      gv_text_format(&text, "%s%s:%s%u", p ? " " : "", parameter->name,
                     parameter->space == GALVAN_SPACE_THREADGROUP ? "t" : "", parameter->index);
    }
    gv_text_char(&text, ')');
  }
  assert_string_equal(gv_text_get(&text), expected);
  gv_text_free(&text);
  galvan_library_release(library);
}

static void indices_are_explicit_or_the_first_free(void** state) {
  (void)state;
  assert_entries(
      "kernel void k(device int* a, device int* b [[buffer(1)]], uint i "
      "[[thread_position_in_grid]],"
      "  threadgroup int* s, constant int& c, threadgroup int* t [[threadgroup(0)]]) {}",
      "k(a:0 b:1 s:t1 c:2 t:t0)");
  assert_entries(
      "enum A { X = 2, Y }; enum class B { X = 9, Y }; namespace n { constant int Y = 20; }"
      "struct S { static constexpr constant int Y = (1 << 3) - 1; };"
      "kernel void k(device int* a [[buffer(Y)]], device int* b [[buffer(uint(B::Y))]],"
      "  device int* c [[buffer(n::Y)]], device int* d [[buffer(S::Y > 6 ? S::Y : 0)]]) {}",
      "k(a:3 b:10 c:20 d:7)");
}

static void instantiations_find_their_templates(void** state) {
  (void)state;
  assert_entries(
      "template <class T, int I = 4> kernel void k(device T* a [[buffer(I)]]) {}"
      "template <class T> kernel void k(device T* x, device T* y) {}"
      "template [[host_name(\"one\")]] kernel void k<int, 2>(device int*);"
      "template [[host_name(\"two\")]] kernel void k<half>(device half*, device half*);"
      "template [[host_name(\"three\")]] kernel void k(device float*);"
      "kernel void declared(); namespace n { [[kernel]] void plain(void) {} }",
      "one(a:2)two(x:0 y:1)three(a:4)n::plain()");
}

static void parameters_are_described(void** state) {
  (void)state;
  galvan_library_t* library;
  assert_ok(
      create("constant bool on [[function_constant(0)]];\n"
             "kernel void k(const device float4 * a [[buffer(0)]], constant array<int,2> &b "
             "[[function_constant(on)]],"
             "  device int* const c) {}",
             &library));
  const galvan_kernel_info_t* entry = galvan_library_entry_at(library, 0);
  const galvan_parameter_t* const* parameters = entry->parameters;
  assert_int_equal(entry->line, 2);
  assert_string_equal(parameters[0]->declared_type, "const device float4*");
  assert_true(parameters[0]->is_const && !parameters[0]->is_reference);
  assert_string_equal(parameters[1]->declared_type, "constant array<int, 2>&");
  assert_true(parameters[1]->is_const && parameters[1]->is_reference &&
              parameters[1]->is_conditional);
  assert_false(parameters[2]->is_const);
  galvan_library_release(library);
}

static void reach_finds_constants_and_features(void** state) {
  (void)state;
  galvan_library_t* library;
  assert_ok(
      create("constant unsigned short a [[function_constant(7)]]; constant half3 b "
             "[[function_constant(8)]];"
             "constant int c [[function_constant(9)]]; constant int twice = 2 * a;"
             "float sum(float x) { return simd_sum(x) + is_function_constant_defined(b); }"
             "kernel void k(device atomic<float>* o) { int c = twice; sum(c); }"
             "kernel void other(device bfloat* o) { o[c] = 0; }",
             &library));
  galvan_binary_t* binary = NULL;
  assert_ok(reach(library, "k", &binary));
  const galvan_kernel_info_t* info = galvan_binary_info(binary);
  const galvan_constant_info_t* const* constants = info->constants;
  assert_int_equal(info->constant_count, 2);
  assert_true(constants[0]->index == 7 && constants[0]->scalar == GALVAN_SCALAR_UINT16 &&
              !constants[0]->is_optional);
  assert_true(constants[1]->scalar == GALVAN_SCALAR_FLOAT16 && constants[1]->count == 3 &&
              constants[1]->is_optional);
  assert_int_equal(info->features, GALVAN_FEATURE_SIMD_REDUCE | GALVAN_FEATURE_FLOAT_ATOMICS);
  galvan_binary_release(binary);
  assert_ok(reach(library, "other", &binary));
  assert_int_equal(galvan_binary_info(binary)->constant_count, 1);
  assert_int_equal(galvan_binary_info(binary)->features, GALVAN_FEATURE_BFLOAT);
  galvan_binary_release(binary);
  assert_error(reach(library, "none", &binary), GALVAN_NOT_FOUND, "none");
  galvan_library_release(library);
}

// Long enough that quadratic time or unbounded recursion would not finish.
static void repetition_is_survived(void** state) {
  (void)state;
  enum { REPEATS = 30000 };
  static const struct {
    const char* before;
    const char* repeated;
    const char* after;
    const char* error;
  } cases[] = {
      {"kernel void k() { ", "(", "", "brackets nest more than 1000 deep"},
      {"namespace a", "::a", " {}", "namespaces nest more than 1000 deep"},
      {"kernel void k() { ", "if (1) metal::simd_sum(1); else ", "; }"},
      {"kernel void k(device int* o [[buffer(", "-", "1)]]) {}"},
      {"struct S { S s; }; kernel void k(", "S s, ", "S t) {}"},
      {"kernel void k() { half h = ", "h ? h : ", "0; }"},
      {"kernel void k() { ", "a < ", "b; }"},
      {"kernel void k() { x = ", "(int)(int)(x)", "; }"},
      {"kernel void k() { ", "threadgroup int* p : ", "; }"},
      {"kernel void k() { bool b = ", "metal::simd_any(b) && ", "b; }"},
      {"", "template <> ", "void f(); kernel void k() { f(); }"},
      {"kernel void k() { f(); }", "void f(device int*) {}", ""},
  };
  for (size_t i = 0; i < GV_COUNT(cases); i++) {
    gv_text_t source = {0};
    gv_text_string(&source, cases[i].before);
    for (int n = 0; n < REPEATS; n++) gv_text_string(&source, cases[i].repeated);
    gv_text_string(&source, cases[i].after);
    galvan_status_t status = scan(source.data);
    assert_error(status, cases[i].error ? GALVAN_COMPILE_ERROR : GALVAN_OK,
                 cases[i].error ? cases[i].error : "");
    gv_text_free(&source);
  }
}

static void malformed_source_is_refused(void** state) {
  (void)state;
  static const char* const cases[][2] = {
      {"}", "test.metal:1:1: error: '}' closes nothing"},
      {"kernel void k() {", "test.metal:1:17: error: '{' is never closed"},
      {"struct S {}", "expected ';'"},
      {"kernel int k;", "expected a function after 'kernel'"},
      {"template [[host_name(\"k\")]] kernel void f<int>();", "'f' is not a function template"},
      {"[[host_name(k)]] kernel void k() {}", "'host_name' takes plain string literals"},
  };
  for (size_t i = 0; i < GV_COUNT(cases); i++) {
    assert_error(scan(cases[i][0]), GALVAN_COMPILE_ERROR, cases[i][1]);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(indices_are_explicit_or_the_first_free),
      cmocka_unit_test(instantiations_find_their_templates),
      cmocka_unit_test(parameters_are_described),
      cmocka_unit_test(reach_finds_constants_and_features),
      cmocka_unit_test(repetition_is_survived),
      cmocka_unit_test(malformed_source_is_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
