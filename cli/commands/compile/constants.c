#include "commands/compile/constants.h"

#include <string.h>

#include "support/memory.h"
#include "support/messages.h"
#include "values/scalar.h"

enum { MAX_SETS = 1024 };

static bool is_named(const galvan_constant_info_t* constant, const char* name) {
  uint64_t index;
  if (cli_parse_count(name, strlen(name), &index)) return index == constant->index;
  return strcmp(name, constant->name) == 0;
}

static const galvan_constant_info_t* find(const galvan_library_t* library, const char* name) {
  const galvan_constant_info_t* constant;
  for (size_t i = 0; (constant = galvan_library_constant_at(library, i)); ++i) {
    if (is_named(constant, name)) break;
  }
  return constant;
}

static bool is_same_set(const cli_pairs_t* a, const cli_pairs_t* b) {
  for (size_t i = 0; i < a->count && i < b->count; ++i) {
    if (strcmp(a->items[i].name, b->items[i].name) != 0) return false;
    if (strcmp(a->items[i].value, b->items[i].value) != 0) return false;
  }
  return a->count == b->count;
}

static galvan_status_t add_set(cli_constant_sets_t* sets, cli_pairs_t set) {
  for (size_t i = 0; i < sets->count; ++i) {
    if (is_same_set(&sets->items[i], &set)) return NULL;
  }
  if (sets->count == MAX_SETS) {
    return cli_invalid(
        "the constants' combinations exceed the limit of %d; list those that you need with "
        "--constant-set",
        MAX_SETS);
  }
  sets->items = cli_grow(sets->items, sets->count, sizeof(set));
  sets->items[sets->count++] = set;
  return NULL;
}

static cli_pairs_t declared_pairs(const galvan_library_t* library, cli_pairs_t given) {
  cli_pairs_t declared = {0};
  for (size_t i = 0; i < given.count; ++i) {
    if (find(library, given.items[i].name)) cli_pairs_add(&declared, given.items[i]);
  }
  return declared;
}

// Replaces each set by one for each value that `given` has for `constant`, if it has any.
static galvan_status_t combine(const galvan_library_t* library, const cli_pairs_t* given,
                               const galvan_constant_info_t* constant, cli_constant_sets_t* sets) {
  cli_constant_sets_t combined = {0};
  for (size_t i = 0; i < sets->count; ++i) {
    for (size_t j = 0; j < given->count; ++j) {
      if (find(library, given->items[j].name) != constant) continue;
      cli_pairs_t set = declared_pairs(library, sets->items[i]);
      cli_pairs_add(&set, given->items[j]);
      GALVAN_TRY(add_set(&combined, set));
    }
  }
  if (combined.count) *sets = combined;
  return NULL;
}

galvan_status_t cli_constant_sets(const cli_options_t* options, const galvan_library_t* library,
                                  cli_constant_sets_t* out_sets) {
  *out_sets = (cli_constant_sets_t){0};
  for (size_t i = 0; i < options->constant_sets.count; ++i) {
    cli_pairs_t set = {0};
    cli_split_pairs(options->constant_sets.items[i], &set);
    GALVAN_TRY(add_set(out_sets, declared_pairs(library, set)));
  }
  if (out_sets->count == 0) GALVAN_TRY(add_set(out_sets, (cli_pairs_t){0}));
  const galvan_constant_info_t* constant;
  for (size_t i = 0; (constant = galvan_library_constant_at(library, i)); ++i) {
    GALVAN_TRY(combine(library, &options->constants, constant, out_sets));
  }
  return NULL;
}

static galvan_status_t check_declared(const cli_pairs_t* given, galvan_library_t* const* libraries,
                                      size_t library_count) {
  for (size_t i = 0; i < given->count; ++i) {
    const char* name = given->items[i].name;
    size_t owner = 0;
    while (owner < library_count && !find(libraries[owner], name)) ++owner;
    if (owner < library_count) continue;
    return cli_invalid("no function constant named '%s'; 'galvan reflect' lists them", name);
  }
  return NULL;
}

galvan_status_t cli_constants_check_declared(const cli_options_t* options,
                                             galvan_library_t* const* libraries, size_t count) {
  cli_pairs_t in_sets = {0};
  cli_split_pairs(cli_words_join(&options->constant_sets, " "), &in_sets);
  GALVAN_TRY(check_declared(&in_sets, libraries, count));
  return check_declared(&options->constants, libraries, count);
}

cli_words_t cli_constants_unset(const cli_job_t* job) {
  cli_words_t names = {0};
  const galvan_kernel_info_t* info = galvan_binary_info(job->binary);
  for (uint32_t i = 0; info && i < info->constant_count; ++i) {
    const galvan_constant_info_t* constant = info->constants[i];
    bool is_unset = !constant->is_optional;
    for (size_t j = 0; j < job->settings.constant_count; ++j) {
      is_unset &= !is_named(constant, job->settings.constants[j].name);
    }
    if (is_unset) cli_words_add(&names, constant->name);
  }
  return names;
}
