#include "hal/devices/settings.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "base/strings.h"
#include "base/text.h"

static galvan_status_t read_number(const galvan_device_parameter_t* parameter, uint64_t minimum,
                                   uint64_t maximum, uint64_t* out_value) {
  if (!gv_parse_unsigned(parameter->value, out_value)) {
    return galvan_status_create(GALVAN_INVALID_ARGUMENT,
                                "device parameter '%s' must be a whole number, not '%s'",
                                parameter->key, parameter->value);
  }
  if (*out_value >= minimum && *out_value <= maximum) return NULL;
  bool is_low = *out_value < minimum;
  return galvan_status_create(
      GALVAN_INVALID_ARGUMENT, "device parameter '%s' must be at %s %" PRIu64 ", not %s",
      parameter->key, is_low ? "least" : "most", is_low ? minimum : maximum, parameter->value);
}

static galvan_status_t set_arena(gv_settings_t* settings, const galvan_device_parameter_t* given) {
  return read_number(given, 4096, UINT64_C(1) << 30, &settings->arena_block_size);
}

static galvan_status_t set_budget(gv_settings_t* settings, const galvan_device_parameter_t* given) {
  return read_number(given, 0, UINT64_MAX, &settings->memory_budget);
}

static galvan_status_t set_timeout(gv_settings_t* settings,
                                   const galvan_device_parameter_t* given) {
  double seconds = 0;
  if (!gv_parse_double(given->value, &seconds) || !(seconds >= 0 && seconds <= 1e9)) {
    return galvan_status_create(
        GALVAN_INVALID_ARGUMENT,
        "device parameter 'timeout' must be a number of seconds, or 0 for none, not '%s'",
        given->value);
  }
  settings->timeout_ns = seconds > 0 ? GV_MAX((uint64_t)(seconds * 1e9), 1) : GALVAN_FOREVER;
  return NULL;
}

static const struct {
  const char* name;
  galvan_status_t (*set)(gv_settings_t* settings, const galvan_device_parameter_t* given);
} common_keys[] = {
    {"arena_block_size", set_arena},
    {"memory_budget", set_budget},
    {"timeout", set_timeout},
};

static galvan_status_t unknown_key(const galvan_backend_t* backend, const char* key) {
  gv_text_t text = {0};
  gv_text_format(&text, "unknown device parameter '%s'; the %s driver takes ", key, backend->name);
  for (size_t i = 0; i < GV_COUNT(common_keys); i++) {
    gv_text_format(&text, "%s%s", i ? ", " : "", common_keys[i].name);
  }
  for (size_t i = 0; i < backend->key_count; i++) {
    gv_text_format(&text, ", %s", backend->keys[i].name);
  }
  return gv_text_to_error(&text, GALVAN_INVALID_ARGUMENT);
}

static galvan_status_t apply_one(gv_settings_t* settings, const galvan_backend_t* backend,
                                 const galvan_device_parameter_t* given) {
  for (size_t i = 0; i < GV_COUNT(common_keys); i++) {
    if (strcmp(given->key, common_keys[i].name) == 0) return common_keys[i].set(settings, given);
  }
  for (size_t i = 0; i < backend->key_count; i++) {
    const galvan_backend_key_t* key = &backend->keys[i];
    if (strcmp(given->key, key->name) != 0) continue;
    settings->backend[i].text = given->value;
    if (key->is_text) return NULL;
    return read_number(given, key->minimum, key->maximum, &settings->backend[i].number);
  }
  return unknown_key(backend, given->key);
}

void gv_settings_init(gv_settings_t* settings) {
  *settings = (gv_settings_t){.arena_block_size = 32768, .timeout_ns = GALVAN_FOREVER};
}

galvan_status_t gv_settings_apply(gv_settings_t* settings, const galvan_backend_t* backend,
                                  const galvan_device_parameter_t* parameters, size_t count) {
  if (count > GALVAN_MAX_DEVICE_PARAMETERS) {
    return galvan_status_create(GALVAN_OUT_OF_RANGE, "%zu device parameters exceed the limit of %d",
                                count, GALVAN_MAX_DEVICE_PARAMETERS);
  }
  for (size_t i = 0; i < count; i++) {
    if (!parameters || !parameters[i].key || !parameters[i].value) {
      return galvan_status_create(GALVAN_INVALID_ARGUMENT,
                                  "device parameter %zu lacks a key or a value", i);
    }
    for (size_t j = 0; j < i; j++) {
      if (strcmp(parameters[i].key, parameters[j].key) != 0) continue;
      return galvan_status_create(GALVAN_INVALID_ARGUMENT, "device parameter '%s' is given twice",
                                  parameters[i].key);
    }
    GALVAN_TRY(apply_one(settings, backend, &parameters[i]));
  }
  return NULL;
}
