// galvan devices
#include <stdio.h>
#include <string.h>

#include "commands/commands.h"
#include "support/json.h"
#include "support/memory.h"
#include "support/messages.h"

static void write_limits(cli_json_t* json, const galvan_limits_t* limits) {
  cli_json_features(json, "features", limits->features);
  cli_json_open(json, "limits", '{');
  cli_json_integer(json, "max_buffer_size", limits->max_buffer_size);
  cli_json_integer(json, "max_threads_per_threadgroup", limits->max_threads_per_threadgroup);
  cli_json_integer(json, "max_threadgroup_memory", limits->max_threadgroup_memory);
  cli_json_integer(json, "max_inline_bytes", limits->max_inline_bytes);
  cli_json_integer(json, "buffer_slots", limits->buffer_slots);
  cli_json_integer(json, "constant_offset_alignment", limits->constant_offset_alignment);
  cli_json_integer(json, "argument_buffer_tier", limits->argument_buffer_tier);
  cli_json_integer(json, "simd_width", limits->simd_width);
  cli_json_close(json, '}');
}

static void write_device(cli_json_t* json, const galvan_device_info_t* info) {
  cli_json_open(json, NULL, '{');
  cli_json_string(json, "uri", cli_uri_of(info));
  cli_json_string(json, "driver", info->driver);
  cli_json_string(json, "path", info->path);
  cli_json_string(json, "name", info->name);
  cli_json_string(json, "family", info->family);
  cli_json_string(json, "chips", info->chips);
  cli_json_integer(json, "ordinal", info->ordinal);
  cli_json_integer(json, "compute_units", info->compute_units);
  cli_json_integer(json, "memory_size", info->memory_size);
  cli_json_bool(json, "unified_memory", info->unified_memory);
  write_limits(json, info->limits);
  cli_json_close(json, '}');
}

static galvan_status_t print_device(const galvan_device_info_t* info) {
  galvan_blob_t text;
  GALVAN_TRY(galvan_device_info_describe(info, &text));
  puts(cli_uri_of(info));
  for (const char* line = text.data; *line;) {
    size_t length = strcspn(line, "\n");
    printf("  %.*s\n", (int)length, line);
    line += length + (line[length] == '\n');
  }
  galvan_blob_free(&text);
  return NULL;
}

typedef struct survey_t {
  const galvan_device_info_t** devices;
  size_t device_count;
  cli_pairs_t absences;  // Each driver without devices, and why.
} survey_t;

static void add_device(survey_t* survey, const galvan_device_info_t* info) {
  survey->devices = (const galvan_device_info_t**)cli_grow((void*)survey->devices,
                                                           survey->device_count, sizeof(void*));
  survey->devices[survey->device_count++] = info;
}

static galvan_status_t add_driver(survey_t* survey, galvan_driver_t* driver) {
  size_t count = 0;
  galvan_status_t status = galvan_driver_device_count(driver, &count);
  if (status || count == 0) {
    cli_pairs_t* absences = &survey->absences;
    absences->items = cli_grow(absences->items, absences->count, sizeof(*absences->items));
    absences->items[absences->count++] = (galvan_constant_t){
        galvan_driver_identifier(driver),
        cli_format("%s", status ? galvan_status_message(status) : "it found no devices")};
    galvan_status_free(status);
    return NULL;
  }
  for (size_t i = 0; i < count; ++i) {
    const galvan_device_info_t* info;
    GALVAN_TRY(galvan_driver_device_info(driver, i, &info));
    add_device(survey, info);
  }
  return NULL;
}

static void write_survey(const survey_t* survey) {
  cli_json_t json = {0};
  cli_json_open(&json, NULL, '{');
  cli_json_open(&json, "devices", '[');
  for (size_t i = 0; i < survey->device_count; ++i) write_device(&json, survey->devices[i]);
  cli_json_close(&json, ']');
  cli_json_open(&json, "unavailable", '[');
  for (size_t i = 0; i < survey->absences.count; ++i) {
    cli_json_open(&json, NULL, '{');
    cli_json_string(&json, "driver", survey->absences.items[i].name);
    cli_json_string(&json, "reason", survey->absences.items[i].value);
    cli_json_close(&json, '}');
  }
  cli_json_close(&json, ']');
  cli_json_close(&json, '}');
}

static galvan_status_t print_survey(const survey_t* survey) {
  for (size_t i = 0; i < survey->device_count; ++i) GALVAN_TRY(print_device(survey->devices[i]));
  for (size_t i = 0; i < survey->absences.count; ++i) {
    const galvan_constant_t* absence = &survey->absences.items[i];
    printf("%s is unavailable: %s\n", absence->name, absence->value);
  }
  return NULL;
}

galvan_status_t cli_devices(const cli_options_t* options) {
  galvan_registry_t* registry;
  galvan_device_t* device = NULL;
  survey_t survey = {0};
  GALVAN_TRY(galvan_registry_create(&registry));
  galvan_status_t status = galvan_registry_add_builtins(registry);
  if (!status && options->operands.count) {
    status = galvan_registry_open(registry, options->operands.items[0], NULL, &device);
    if (!status) add_device(&survey, galvan_device_info(device));
  }
  for (size_t i = 0; !status && !device && galvan_registry_driver_at(registry, i); ++i) {
    status = add_driver(&survey, galvan_registry_driver_at(registry, i));
  }
  if (!status && options->json) write_survey(&survey);
  if (!status && !options->json) status = print_survey(&survey);
  galvan_device_release(device);
  galvan_registry_release(registry);
  return status;
}
