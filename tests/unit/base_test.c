// Statuses, options, arenas, text, maps, hashes and URIs.
#include <string.h>

#include "base/arena.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/map.h"
#include "base/memory.h"
#include "base/options.h"
#include "base/strings.h"
#include "base/text.h"
#include "base/trace.h"
#include "base/uri.h"
#include "support/check.h"

static void annotations_leave_clones_alone(void** state) {
  (void)state;
  galvan_status_t status = galvan_status_create(GALVAN_NOT_FOUND, "no %s", "thing");
  galvan_status_t clone = galvan_status_clone(status);
  status = galvan_status_annotate(galvan_status_annotate(status, "while %d", 1), "while %d", 2);
  assert_string_equal(galvan_status_message(status), "no thing\n  while 1\n  while 2");
  assert_string_equal(galvan_status_message(clone), "no thing");
  assert_error(status, GALVAN_NOT_FOUND, "");
  assert_error(clone, GALVAN_NOT_FOUND, "");
  assert_null(galvan_status_annotate(NULL, "nothing"));
  assert_string_equal(galvan_code_name(GALVAN_DEVICE_LOST), "DEVICE_LOST");
}

static void options_of_other_versions_are_read(void** state) {
  (void)state;
  size_t ours[3];
  assert_ok(gv_options_read((size_t[]){16, 7}, 16, ours, sizeof ours));
  assert_true(ours[1] == 7 && ours[2] == 0);
  assert_ok(gv_options_read((size_t[]){0, 8, 9}, 16, ours, sizeof ours));
  assert_true(ours[1] == 8 && ours[2] == 0);
  assert_ok(gv_options_read((size_t[]){32, 1, 2, 0}, 16, ours, sizeof ours));
  assert_int_equal(ours[2], 2);
  assert_error(gv_options_read((size_t[]){32, 1, 2, 3}, 16, ours, sizeof ours), GALVAN_UNSUPPORTED,
               "newer");
  assert_error(gv_options_read((size_t[]){3}, 16, ours, sizeof ours), GALVAN_INVALID_ARGUMENT,
               "struct_size");
}

static void arenas_give_aligned_zeroed_disjoint_memory(void** state) {
  (void)state;
  gv_arena_t arena = {.block_size = 4096};
  for (int round = 0; round < 2; round++) {
    unsigned char* blocks[200];
    for (size_t i = 0; i < GV_COUNT(blocks); i++) {
      size_t alignment = (size_t)1 << i % 8;
      blocks[i] = gv_arena_allocate_aligned(&arena, i * 31, alignment);
      assert_int_equal((uintptr_t)blocks[i] % alignment, 0);
      for (size_t j = 0; j < i * 31; j++) assert_int_equal(blocks[i][j], 0);
      memset(blocks[i], (int)i, i * 31);
    }
    for (size_t i = 1; i < GV_COUNT(blocks); i++) {
      assert_true(blocks[i][0] == i && blocks[i][i * 31 - 1] == i);
    }
    gv_arena_reset(&arena);
    assert_int_equal(arena.total_size, 4096);
  }
  assert_null(gv_arena_allocate_array(&arena, SIZE_MAX / 2, 4));
  assert_null(gv_arena_allocate(&arena, SIZE_MAX - 4));
  gv_arena_free(&arena);
}

static void quoted_text_stays_text(void** state) {
  (void)state;
  gv_text_t text = {0};
  gv_text_c_literal(&text, "a\"\\\n?7");
  gv_text_json_string(&text, "\"\\\t\xC3\xA9\xE9\xED\xA0\x80");
  assert_string_equal(gv_text_get(&text),
                      "\"a\\042\\134\\012\\0777\""
                      "\"\\\"\\\\\\u0009\xC3\xA9\\u00e9\\u00ed\\u00a0\\u0080\"");
  gv_text_free(&text);
}

static void maps_match_an_array(void** state) {
  (void)state;
  static uint32_t keys[500];
  void* model[500] = {0};
  gv_map_t map = {0};
  uint32_t random = 1;
  for (uintptr_t step = 1; step < 50000; step++) {
    random = random * 1664525 + 1013904223;
    uint32_t index = (random >> 8) % 500;
    keys[index] = index;
    assert_ptr_equal(gv_map_get(&map, &index, sizeof index), model[index]);
    model[index] = random >> 31 ? (void*)step : NULL;
    if (model[index]) assert_true(gv_map_put(&map, &keys[index], sizeof index, model[index]));
    if (!model[index]) gv_map_remove(&map, &index, sizeof index);
  }
  gv_map_free(&map);
}

static void assert_digest(const char* text, size_t repeats, const char* expected) {
  gv_hash_t hash;
  gv_hash_begin(&hash);
  for (size_t i = 0; i < repeats; i++) gv_hash_bytes(&hash, text, strlen(text));
  gv_digest_t digest = gv_hash_end(&hash);
  char hex[65];
  gv_digest_to_hex(&digest, hex);
  assert_string_equal(hex, expected);
}

// The examples of FIPS 180.
static void digests_are_sha256(void** state) {
  (void)state;
  assert_digest("", 1, "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855");
  assert_digest("abc", 1, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  assert_digest("abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq", 1,
                "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1");
  assert_digest("aaaaa", 200000,
                "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0");
}

static void numbers_parse_whole_or_not_at_all(void** state) {
  (void)state;
  uint64_t value = 0;
  assert_true(gv_parse_unsigned("18446744073709551615", &value) && value == UINT64_MAX);
  assert_true(gv_parse_unsigned("0xfF", &value) && value == 255);
  const char* bad[] = {"", "0x", "-1", " 1", "1 ", "1f", "18446744073709551616"};
  for (size_t i = 0; i < GV_COUNT(bad); i++) assert_false(gv_parse_unsigned(bad[i], &value));
}

static void uris_split_into_their_parts(void** state) {
  (void)state;
  gv_arena_t arena = {0};
  gv_uri_t uri;
  assert_ok(gv_uri_parse(&arena, "cuda://GPU-a%20b?x=1&y=a%26b://c&z=", &uri));
  assert_string_equal(uri.driver, "cuda");
  assert_string_equal(uri.path, "GPU-a b");
  assert_int_equal(uri.parameter_count, 3);
  assert_string_equal(uri.parameters[1].value, "a&b://c");
  assert_string_equal(uri.parameters[2].value, "");
  assert_ok(gv_uri_parse(&arena, "cpu?", &uri));
  assert_true(!*uri.path && uri.parameter_count == 0);
  const char* bad[] = {"",         "://0",        "cuda:0",   "cpu?x",    "cpu?=1",
                       "cpu?x=1&", "cpu?x=1&x=2", "cpu://%0", "cpu://%00"};
  for (size_t i = 0; i < GV_COUNT(bad); i++) {
    assert_error(gv_uri_parse(&arena, bad[i], &uri), GALVAN_INVALID_ARGUMENT, "");
  }
  gv_text_t text = {0};
  gv_text_string(&text, "cpu?k=0");
  for (int i = 1; i < 128; i++) gv_text_format(&text, "&k%d=0", i);
  assert_ok(gv_uri_parse(&arena, text.data, &uri));
  gv_text_string(&text, "&more=0");
  assert_error(gv_uri_parse(&arena, text.data, &uri), GALVAN_OUT_OF_RANGE, "limit of 128");
  gv_text_free(&text);
  gv_arena_free(&arena);
}

static void a_trace_holds_only_well_formed_text(void** state) {
  (void)state;
  galvan_blob_t folder, path, trace;
  assert_ok(gv_directory_create_temporary(&folder));
  assert_ok(gv_path_join(folder.data, "trace.json", &path));
  assert_ok(galvan_trace_begin(path.data));
  // A letter, then a surrogate and an overlong form, which UTF-8 forbids.
  gv_zone_end(gv_zone_begin("zone"), "\xc3\xa9 \xed\xa0\x80 \xe0\x80\x80 \"");
  assert_ok(galvan_trace_end());
  assert_ok(gv_file_read(path.data, 4096, &trace));
  gv_directory_remove(folder.data);
  assert_contains(trace.data, "\xc3\xa9 \\u00ed\\u00a0\\u0080 \\u00e0\\u0080\\u0080 \\\"");
  galvan_blob_free(&trace);
  galvan_blob_free(&path);
  galvan_blob_free(&folder);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(annotations_leave_clones_alone),
      cmocka_unit_test(options_of_other_versions_are_read),
      cmocka_unit_test(arenas_give_aligned_zeroed_disjoint_memory),
      cmocka_unit_test(quoted_text_stays_text),
      cmocka_unit_test(a_trace_holds_only_well_formed_text),
      cmocka_unit_test(maps_match_an_array),
      cmocka_unit_test(digests_are_sha256),
      cmocka_unit_test(numbers_parse_whole_or_not_at_all),
      cmocka_unit_test(uris_split_into_their_parts),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
