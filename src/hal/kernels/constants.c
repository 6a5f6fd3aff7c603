#include "hal/kernels/constants.h"

#include <math.h>

#include "base/memory.h"
#include "base/status.h"
#include "base/strings.h"
#include "facts/scalar.h"

enum { MAX_NUMBER_LENGTH = 127 };

static bool parse_integer(const char* text, const galvan_scalar_info_t* facts, void* out_value) {
  bool is_negative = text[0] == '-';
  uint64_t magnitude = strcmp(text, "true") == 0;
  bool is_word = magnitude || strcmp(text, "false") == 0;
  if (!is_word && !gv_parse_unsigned(text + (is_negative || text[0] == '+'), &magnitude))
    return false;
  if (magnitude > (is_negative ? -(uint64_t)gv_scalar_minimum(facts) : gv_scalar_maximum(facts)))
    return false;
  uint64_t bits = is_negative ? -magnitude : magnitude;
  memcpy(out_value, &bits, facts->size);
  return true;
}

static bool parse_scalar(const char* text, galvan_scalar_t scalar, void* out_value) {
  const galvan_scalar_info_t* facts = galvan_scalar_info(scalar);
  if (facts->kind != GALVAN_NUMBER_FLOAT)
    return facts->size && parse_integer(text, facts, out_value);
  double value;
  if (!gv_parse_double(text, &value)) return false;
  galvan_status_free(galvan_scalar_store(scalar, value, out_value));
  return isinf(value) || !isinf(galvan_scalar_load(scalar, out_value));
}

static bool parse_value(const char* text, galvan_backend_constant_t* constant) {
  const galvan_constant_info_t* info = constant->info;
  size_t size = galvan_scalar_size(info->scalar);
  if (info->count * size > sizeof constant->value) return false;
  for (uint32_t i = 0; i < info->count; i++) {
    if (i > 0 && *text++ != ',') return false;
    text += strspn(text, " ");
    char number[MAX_NUMBER_LENGTH + 1] = {0};
    size_t length = strcspn(text, ", ");
    if (length > MAX_NUMBER_LENGTH) return false;
    memcpy(number, text, length);
    if (!parse_scalar(number, info->scalar, constant->value + i * size)) return false;
    text += length + strspn(text + length, " ");
  }
  return *text == '\0';
}

static galvan_status_t refuse_value(const galvan_constant_info_t* info, const char* text) {
  const char* type = galvan_scalar_name(info->scalar);
  gv_text_t message = {0};
  gv_text_format(&message, "function constant '%s' is '%s", info->name, type ? type : "?");
  if (info->count > 1) gv_text_format(&message, "%u", info->count);
  gv_text_format(&message, "', which cannot hold '%s'", text);
  return gv_text_to_error(&message, GALVAN_INVALID_ARGUMENT);
}

static bool is_named(const galvan_constant_info_t* info, const char* name) {
  uint64_t index;
  return gv_parse_unsigned(name, &index) ? index == info->index : strcmp(info->name, name) == 0;
}

static galvan_status_t check_declared(const galvan_library_t* library,
                                      const galvan_constant_t* constant) {
  GV_REQUIRE(constant->name);
  GV_REQUIRE(constant->value);
  for (size_t i = 0; i < library->constant_count; i++) {
    if (is_named(library->constants[i], constant->name)) return NULL;
  }
  gv_nearest_t nearest = {.wanted = constant->name};
  for (size_t i = 0; i < library->constant_count; i++) {
    gv_nearest_offer(&nearest, library->constants[i]->name);
  }
  if (!nearest.best) {
    return galvan_status_create(GALVAN_NOT_FOUND, "no function constant '%s'; the library has none",
                                constant->name);
  }
  return galvan_status_create(GALVAN_NOT_FOUND, "no function constant '%s'; did you mean '%s'?",
                              constant->name, nearest.best);
}

galvan_status_t gv_constants_parse(const galvan_library_t* library, const gv_unit_t* unit,
                                   const galvan_constant_t* given, size_t given_count,
                                   gv_arena_t* arena, gv_constants_t* out_constants) {
  *out_constants = (gv_constants_t){0};
  if (given_count == 0) return NULL;
  GV_REQUIRE(given);
  for (size_t i = 0; i < given_count; i++) GALVAN_TRY(check_declared(library, &given[i]));
  galvan_backend_constant_t* items =
      gv_arena_allocate_array(arena, unit->constant_count, sizeof *items);
  if (!items) return gv_out_of_memory();
  size_t count = 0;
  for (size_t i = 0; i < unit->constant_count; i++) {
    const galvan_constant_info_t* info = unit->constants[i];
    for (size_t j = 0, first = count; j < given_count; j++) {
      if (!is_named(info, given[j].name)) continue;
      if (count > first) {
        return galvan_status_create(GALVAN_INVALID_ARGUMENT,
                                    "function constant '%s' is given twice", info->name);
      }
      items[count].info = info;
      if (!parse_value(given[j].value, &items[count++])) return refuse_value(info, given[j].value);
    }
  }
  *out_constants = (gv_constants_t){items, count};
  return NULL;
}

static const galvan_backend_constant_t* find_value(const gv_constants_t* constants,
                                                   const galvan_constant_info_t* info) {
  for (size_t i = 0; i < constants->count; i++) {
    const galvan_constant_info_t* known = constants->items[i].info;
    if (known->index == info->index && strcmp(known->name, info->name) == 0) {
      return &constants->items[i];
    }
  }
  return NULL;
}

static galvan_backend_constant_t placeholder(const galvan_constant_info_t* info) {
  galvan_backend_constant_t constant = {.info = info};
  size_t size = galvan_scalar_size(info->scalar);
  for (size_t i = 0; i < info->count && (i + 1) * size <= sizeof constant.value; i++) {
    galvan_status_free(galvan_scalar_store(info->scalar, 1, constant.value + i * size));
  }
  return constant;
}

galvan_status_t gv_constants_narrow(gv_constants_t* constants, const galvan_kernel_info_t* info,
                                    bool placeholders, gv_arena_t* arena) {
  galvan_backend_constant_t* items =
      gv_arena_allocate_array(arena, info->constant_count, sizeof *items);
  if (!items) return gv_out_of_memory();
  size_t count = 0;
  for (size_t i = 0; i < info->constant_count; i++) {
    const galvan_backend_constant_t* given = find_value(constants, info->constants[i]);
    if (given) {
      items[count++] = *given;
    } else if (placeholders && !info->constants[i]->is_optional) {
      items[count++] = placeholder(info->constants[i]);
    }
  }
  *constants = (gv_constants_t){items, count};
  return NULL;
}

void gv_constants_hash(const gv_constants_t* constants, gv_hash_t* hash) {
  gv_hash_number(hash, constants->count);
  for (size_t i = 0; i < constants->count; i++) {
    gv_hash_number(hash, constants->items[i].info->index);
    gv_hash_string(hash, constants->items[i].info->name);
    gv_hash_bytes(hash, constants->items[i].value, sizeof constants->items[i].value);
  }
}
