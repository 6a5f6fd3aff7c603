// Holds every row of the driver's tables against the facts. The types are read from the C that the
// driver calls through, so a row cannot say one thing and do another.
#include "metal_standin/facts.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "drivers/metal/objc.h"
#include "support/check.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

// clang-format off
// A C type's Objective-C encoding. An unlisted type does not compile.
#define ENCODING(type) _Generic((type*)0, \
    void*: "v", gv_id_t*: "@", gv_id_t**: "^@", gv_sel_t*: ":", gv_objc_block_t**: "@?", \
    gv_bool_t*: "B", uint8_t*: "C", uint32_t*: "I", uint64_t*: "Q", int64_t*: "q", double*: "d", \
    const char**: "*", void**: "^v", const void**: "^v", const uint64_t**: "^Q", \
    gv_mtl_size_t*: "{MTLSize=QQQ}", gv_ns_range_t*: "{_NSRange=QQ}", \
    float*: "f", gv_mtl_origin_t*: "{MTLOrigin=QQQ}", gv_mtl_id_t*: "{MTLResourceID=Q}", \
    gv_mtl_swizzle_t*: "{MTLTextureSwizzleChannels=CCCC}", \
    gv_ns_version_t*: "{NSOperatingSystemVersion=qqq}")
// clang-format on

#define ENCODINGS_0(A) ENCODING(A)
#define ENCODINGS_1(A, ...) ENCODING(A), ENCODINGS_0(__VA_ARGS__)
#define ENCODINGS_2(A, ...) ENCODING(A), ENCODINGS_1(__VA_ARGS__)
#define ENCODINGS_3(A, ...) ENCODING(A), ENCODINGS_2(__VA_ARGS__)
#define ENCODINGS_4(A, ...) ENCODING(A), ENCODINGS_3(__VA_ARGS__)
#define ENCODINGS_5(A, ...) ENCODING(A), ENCODINGS_4(__VA_ARGS__)
#define ENCODINGS_6(A, ...) ENCODING(A), ENCODINGS_5(__VA_ARGS__)
#define ENCODINGS_7(A, ...) ENCODING(A), ENCODINGS_6(__VA_ARGS__)
#define ENCODINGS_8(A, ...) ENCODING(A), ENCODINGS_7(__VA_ARGS__)
#define ENCODINGS_9(A, ...) ENCODING(A), ENCODINGS_8(__VA_ARGS__)

// Methods -----------------------------------------------------------------------------------------

typedef struct method_t {
  const char *name, *owner, *selector;
  int macos;
  const char* result;
  const char* parameters[11];  // The receiver first.
} method_t;

#define METHOD(name, owner, selector, macos, result, ...) \
  {#name, #owner, selector, macos, ENCODING(result), {GV_SPELL(ENCODINGS_, __VA_ARGS__)}},

static const method_t methods[] = {GV_METAL_METHODS(METHOD)};

static void check_method(const facts_t* facts, const method_t* method) {
  size_t row = facts_find(facts, 0, "selector", method->selector);
  while (row < facts->row_count && strcmp(facts_cell(facts, row, "owner"), method->owner) != 0) {
    row = facts_find(facts, row + 1, "selector", method->selector);
  }
  if (row == facts->row_count) fail_msg("%s has no '%s'", method->owner, method->selector);

  char encoding[128];
  int used = snprintf(encoding, sizeof encoding, "%s%s:", method->result, method->parameters[0]);
  for (size_t i = 1; method->parameters[i]; ++i) {
    used += snprintf(encoding + used, sizeof encoding - (size_t)used, "%s", method->parameters[i]);
  }
  if (strcmp(encoding, facts_cell(facts, row, "encoding")) != 0) {
    fail_msg("'%s' is %s, not %s", method->selector, facts_cell(facts, row, "encoding"), encoding);
  }

  int macos = facts_version(facts_cell(facts, row, "macos"));
  if (macos < 100 * GV_METAL_OLDEST_MACOS) macos = 100 * GV_METAL_OLDEST_MACOS;
  if (100 * method->macos != macos) fail_msg("'%s' needs macOS %d", method->selector, macos / 100);

  bool says_owned =
      strstr(method->name, "new") || strstr(method->name, "alloc") || strstr(method->name, "init");
  if (says_owned != (*facts_cell(facts, row, "ownership") == '+')) {
    fail_msg("the name '%s' misleads about who owns the result", method->name);
  }
}

static void methods_match(void** state) {
  (void)state;
  facts_t facts = facts_read("selectors");
  for (size_t i = 0; i < COUNT(methods); ++i) check_method(&facts, &methods[i]);
  facts_free(&facts);
}

// Functions ---------------------------------------------------------------------------------------

typedef struct function_t {
  const char *library, *symbol, *result;
  const char* parameters[10];
} function_t;

#define FUNCTION(library, symbol, is_optional, result, ...) \
  {library, #symbol, ENCODING(result), {GV_SPELL(ENCODINGS_, __VA_ARGS__)}},

static const function_t functions[] = {GV_METAL_FUNCTIONS(FUNCTION) GV_MPS_FUNCTIONS(FUNCTION)};

static const char* c_type(const char* encoding) {
  static const char* const names[][2] = {
      {"v", "void"},   {"@", "id"},     {":", "SEL"},  {"*", "const char*"},
      {"^v", "void*"}, {"Q", "size_t"}, {"B", "BOOL"}, {"@?", "block(void(void))"}};
  for (size_t i = 0; i < COUNT(names); ++i) {
    if (strcmp(names[i][0], encoding) == 0) return names[i][1];
  }
  return encoding;
}

// The driver makes no difference between a class and an object, and `const` none to the call.
static void normalize(const char* signature, char* result) {
  while (*signature) {
    if (strncmp(signature, "Class", 5) == 0) {
      result = stpcpy(result, "id");
      signature += 5;
    } else if (strncmp(signature, "const void", 10) == 0) {
      signature += 6;
    } else {
      *result++ = *signature++;
    }
  }
  *result = '\0';
}

static void functions_match(void** state) {
  (void)state;
  facts_t facts = facts_read("functions");
  for (const function_t* function = functions; function < functions + COUNT(functions);
       ++function) {
    size_t row = facts_find(&facts, 0, "symbol", function->symbol);
    if (row == facts.row_count) fail_msg("there is no %s", function->symbol);
    assert_string_equal(function->library, facts_cell(&facts, row, "library"));
    char ours[256], theirs[256];
    char* end = stpcpy(ours, c_type(function->result));
    for (size_t i = 0; function->parameters[i]; ++i) {
      end = stpcpy(stpcpy(end, i ? "," : "("), c_type(function->parameters[i]));
    }
    stpcpy(end, ")");
    normalize(facts_cell(&facts, row, "signature"), theirs);
    assert_string_equal(ours, theirs);
  }
  facts_free(&facts);
}

// Constants and structs ---------------------------------------------------------------------------

static void check_constant(const facts_t* facts, const char* name, uint64_t value) {
  size_t row = facts_find(facts, 0, "name", name);
  if (row == facts->row_count) fail_msg("there is no %s", name);
  if (value != strtoull(facts_cell(facts, row, "value"), NULL, 10)) fail_msg("%s is wrong", name);
}

static void constants_match(void** state) {
  (void)state;
  facts_t facts = facts_read("enums");
#define CHECK_CONSTANT(name, value) check_constant(&facts, #name, GV_##name);
  GV_METAL_CONSTANTS(CHECK_CONSTANT)
  facts_free(&facts);
}

// The driver passes these numbers on as they are.
static void formats_have_metals_numbers(void** state) {
  (void)state;
  facts_t facts = facts_read("enums");
  size_t count = 0;
  for (size_t row = 0; row < facts.row_count; ++row) {
    const char* name = facts_cell(&facts, row, "name");
    if (!strstr(name, "MTLPixelFormat") || strstr(name, "Invalid") || strstr(name, "Unspecialized"))
      continue;
    galvan_format_t format;
    assert_ok(galvan_format_find(name + strlen("MTLPixelFormat"), &format));
    check_constant(&facts, name, format);
    count++;
  }
  assert_null(galvan_format_at(count));
  facts_free(&facts);
}

#define FIELD(theirs, their_field, ours, our_field) \
  { theirs, their_field, offsetof(ours, our_field), sizeof(((ours*)0)->our_field), sizeof(ours) }

static void structs_match(void** state) {
  (void)state;
  static const struct {
    const char *name, *field;
    size_t offset, size, struct_size;
  } fields[] = {
      FIELD("MTLSize", "width", gv_mtl_size_t, width),
      FIELD("MTLSize", "height", gv_mtl_size_t, height),
      FIELD("MTLSize", "depth", gv_mtl_size_t, depth),
      FIELD("NSOperatingSystemVersion", "majorVersion", gv_ns_version_t, major),
      FIELD("NSOperatingSystemVersion", "minorVersion", gv_ns_version_t, minor),
      FIELD("NSOperatingSystemVersion", "patchVersion", gv_ns_version_t, patch),
      FIELD("NSRange", "location", gv_ns_range_t, location),
      FIELD("NSRange", "length", gv_ns_range_t, length),
      FIELD("Block_layout", "isa", gv_objc_block_t, isa),
      FIELD("Block_layout", "flags", gv_objc_block_t, flags),
      FIELD("Block_layout", "reserved", gv_objc_block_t, reserved),
      FIELD("Block_layout", "invoke", gv_objc_block_t, invoke),
      FIELD("Block_layout", "descriptor", gv_objc_block_t,
            descriptor),  // NOLINT: a pointer's size.
      // The signature follows this part.
      {"Block_descriptor_1", "reserved", offsetof(gv_objc_block_descriptor_t, reserved), 8,
       offsetof(gv_objc_block_descriptor_t, signature)},
      {"Block_descriptor_1", "size", offsetof(gv_objc_block_descriptor_t, size), 8,
       offsetof(gv_objc_block_descriptor_t, signature)},
      FIELD("MTLOrigin", "x", gv_mtl_origin_t, x),
      FIELD("MTLOrigin", "y", gv_mtl_origin_t, y),
      FIELD("MTLOrigin", "z", gv_mtl_origin_t, z),
      FIELD("MTLResourceID", "_impl", gv_mtl_id_t, bits),
      FIELD("MTLTextureSwizzleChannels", "red", gv_mtl_swizzle_t, red),
      FIELD("MTLTextureSwizzleChannels", "green", gv_mtl_swizzle_t, green),
      FIELD("MTLTextureSwizzleChannels", "blue", gv_mtl_swizzle_t, blue),
      FIELD("MTLTextureSwizzleChannels", "alpha", gv_mtl_swizzle_t, alpha),
  };
  facts_t facts = facts_read("structs");
  assert_int_equal(facts.row_count, COUNT(fields));
  for (size_t row = 0; row < COUNT(fields); ++row) {
    assert_string_equal(fields[row].name, facts_cell(&facts, row, "struct"));
    assert_string_equal(fields[row].field, facts_cell(&facts, row, "field"));
    assert_int_equal(fields[row].offset, strtoul(facts_cell(&facts, row, "offset"), NULL, 10));
    assert_int_equal(fields[row].struct_size,
                     strtoul(facts_cell(&facts, row, "struct_size"), NULL, 10));
    const char* type = facts_cell(&facts, row, "ctype");
    assert_int_equal(fields[row].size, strstr(type, "Swizzle")   ? 1
                                       : strcmp(type, "int32_t") ? 8
                                                                 : 4);
  }
  facts_free(&facts);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(methods_match),   cmocka_unit_test(functions_match),
      cmocka_unit_test(constants_match), cmocka_unit_test(formats_have_metals_numbers),
      cmocka_unit_test(structs_match),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
