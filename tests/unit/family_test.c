// Holds the family table against a separate transcription of Apple's feature tables.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/check.h"

#define FACTS "tests/metal_standin/facts/families.tsv"

typedef struct row_t {
  char line[512];
  const char* cells[32];
  size_t count;
} row_t;

static bool read_row(FILE* file, row_t* row) {
  if (!fgets(row->line, sizeof row->line, file)) return false;
  row->count = 0;
  for (char* cell = strtok(row->line, "\t\n"); cell; cell = strtok(NULL, "\t\n")) {
    row->cells[row->count++] = cell;
  }
  return true;
}

static const char* cell(const row_t* header, const row_t* row, const char* column) {
  for (size_t i = 0; i < header->count; ++i) {
    if (strcmp(header->cells[i], column) == 0) return row->cells[i];
  }
  fail_msg("no column '%s'", column);
  return "";
}

// An unknown figure, "?", reads as 0.
static unsigned long figure(const row_t* header, const row_t* row, const char* column) {
  return strtoul(cell(header, row, column), NULL, 10);
}

static void check_family(const row_t* header, const row_t* row) {
  const galvan_family_t* family;
  assert_ok(galvan_family_find(cell(header, row, "family"), &family));
  const galvan_limits_t* limits = family->limits;
  assert_int_equal(family->value, figure(header, row, "value"));
  assert_int_equal(limits->max_threads_per_threadgroup,
                   figure(header, row, "max_threads_per_threadgroup"));
  assert_int_equal(limits->max_threadgroup_memory, figure(header, row, "threadgroup_memory_bytes"));
  assert_int_equal(limits->buffer_slots, figure(header, row, "buffer_slots"));
  assert_int_equal(limits->max_inline_bytes, figure(header, row, "set_bytes_limit"));
  assert_int_equal(limits->argument_buffer_tier, figure(header, row, "argument_buffer_tier"));
  assert_int_equal(limits->constant_offset_alignment, figure(header, row, "constant_offset_align"));
  for (galvan_features_t feature = 1; galvan_feature_name(feature); feature <<= 1) {
    bool expected = feature == GALVAN_FEATURE_DEVICE_ADDRESSES
                        ? limits->argument_buffer_tier == 2
                        : strcmp(cell(header, row, galvan_feature_name(feature)), "yes") == 0;
    if (expected != !!(limits->features & feature)) {
      fail_msg("%s: %s should be %d", family->name, galvan_feature_name(feature), expected);
    }
  }
}

static void families_match_apples_tables(void** state) {
  (void)state;
  FILE* file = fopen(FACTS, "r");
  assert_non_null(file);
  row_t header, row;
  assert_true(read_row(file, &header));
  size_t count = 0;
  for (; read_row(file, &row); ++count) check_family(&header, &row);
  fclose(file);
  assert_non_null(galvan_family_at(count - 1));
  assert_null(galvan_family_at(count));
}

static void an_unknown_name_lists_the_families(void** state) {
  (void)state;
  const galvan_family_t* family = galvan_family_at(0);
  assert_error(galvan_family_find("apple", &family), GALVAN_NOT_FOUND, "apple1, apple2");
  assert_null(family);
  assert_error(galvan_family_find(NULL, &family), GALVAN_INVALID_ARGUMENT, "'name' is NULL");
}

static void only_single_features_have_names(void** state) {
  (void)state;
  assert_string_equal(galvan_feature_name(GALVAN_FEATURE_DEVICE_ADDRESSES), "device_addresses");
  assert_null(galvan_feature_name(0));
  assert_null(galvan_feature_name(GALVAN_FEATURE_INT64 | GALVAN_FEATURE_BFLOAT));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(families_match_apples_tables),
      cmocka_unit_test(an_unknown_name_lists_the_families),
      cmocka_unit_test(only_single_features_have_names),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
