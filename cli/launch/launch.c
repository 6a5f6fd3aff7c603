#include "launch/launch.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "launch/results.h"
#include "launch/source.h"
#include "launch/textures.h"
#include "support/clock.h"
#include "support/memory.h"
#include "support/messages.h"

// A device enforces the timeout itself. The program's own wait is a backstop, so it ends later.
#define GRACE_SECONDS 0.5

static void print_log(void* user_data, const char* kernel, const char* message) {
  (void)user_data;
  (void)kernel;
  cli_note(message);
}

static bool is_sanitized(const cli_options_t* options) {
  return options->sanitize || options->sarif || options->sanitize_levels.count;
}

static bool is_cpu(const char* uri) { return strncmp(uri, "cpu", 3) == 0; }

// The sanitizer passes over a default device that is a GPU.
static const char* choose_uri(const cli_options_t* options) {
  if (options->device) return options->device;
  const char* uri = getenv("GALVAN_DEVICE");
  if (is_sanitized(options) && !(uri && is_cpu(uri))) return "cpu";
  return uri ? uri : "";
}

// The value that the URI gives `key`, or NULL.
static const char* value_in_uri(const char* uri, const char* key) {
  const char* prefix = cli_format("%s=", key);
  for (const char* at = strchr(uri, '?'); at; at = strchr(at, '&')) {
    if (strncmp(++at, prefix, strlen(prefix)) != 0) continue;
    at += strlen(prefix);
    return cli_copy_text(at, strcspn(at, "&"));
  }
  return NULL;
}

// A URI overrides a device's other parameters, so it would silently undo an option.
static galvan_status_t check_uri_agrees(const char* uri, const galvan_device_parameter_t* wanted) {
  const char* value = value_in_uri(uri, wanted->key);
  if (!value || strcmp(value, wanted->value) == 0) return NULL;
  return cli_invalid("the device '%s' and an option both set '%s'; keep one", uri, wanted->key);
}

static galvan_status_t open_device(const cli_options_t* options, galvan_device_t** out_device) {
  galvan_device_parameter_t parameters[4];
  size_t count = 0;
  const char* uri = choose_uri(options);
  if (options->timeout > 0) {
    const char* seconds = cli_format("%.6f", fmax(options->timeout, 1e-6));
    parameters[count++] = (galvan_device_parameter_t){"timeout", seconds};
  }
  if (is_sanitized(options)) {
    if (!is_cpu(uri)) return cli_invalid("the sanitizer runs on cpu, not on '%s'", uri);
    parameters[count++] = (galvan_device_parameter_t){"sanitize", "1"};
    if (options->profile) {
      parameters[count++] = (galvan_device_parameter_t){"sanitize_profile", options->profile};
    }
  }
  if (options->sanitize_levels.count) {
    const char* rules = cli_words_join(&options->sanitize_levels, ",");
    parameters[count++] = (galvan_device_parameter_t){"sanitize_levels", rules};
  }
  for (size_t i = 0; i < count; ++i) GALVAN_TRY(check_uri_agrees(uri, &parameters[i]));
  galvan_device_options_t settings = {.struct_size = sizeof(settings),
                                      .parameters = parameters,
                                      .parameter_count = count,
                                      .log = print_log};
  return galvan_device_open(uri, &settings, out_device);
}

static galvan_grid_t grid_of(const cli_options_t* options) {
  galvan_size_t threads = options->threads.size, groups = options->groups.size;
  if (options->threads.is_set) return galvan_threads(threads.x, threads.y, threads.z);
  return galvan_groups(groups.x, groups.y, groups.z);
}

galvan_status_t cli_launch_prepare(const cli_options_t* options, cli_launch_t* out_launch) {
  cli_launch_t* launch = out_launch;
  *launch = (cli_launch_t){.options = options};
  GALVAN_TRY(open_device(options, &launch->device));
  GALVAN_TRY(
      cli_load_library(options, options->operands.items[0], launch->device, &launch->library));
  galvan_kernel_options_t settings = {sizeof(settings), options->constants.items,
                                      options->constants.count};
  GALVAN_TRY(galvan_kernel_create(launch->library, options->operands.items[1], &settings,
                                  &launch->kernel));
  launch->info = galvan_kernel_info(launch->kernel);
  if (options->groups.is_set && !options->group_size.is_set &&
      !launch->info->required_group_size.x) {
    return cli_invalid("--groups needs --group-size, because kernel '%s' does not fix one",
                       launch->info->name);
  }
  launch->dispatch = (galvan_dispatch_t){.struct_size = sizeof(galvan_dispatch_t),
                                         .kernel = launch->kernel,
                                         .grid = grid_of(options),
                                         .group_size = options->group_size.size};
  GALVAN_TRY(cli_launch_bind(launch));
  if (options->threads.is_set || options->groups.is_set) return NULL;
  return cli_grid_of_textures(launch, &launch->dispatch.grid);
}

static galvan_status_t await(cli_launch_t* launch, size_t count, double start) {
  galvan_queue_t* queue = galvan_device_queue(launch->device);
  double timeout = launch->options->timeout;
  if (timeout == 0) return galvan_queue_finish(queue, GALVAN_FOREVER);
  galvan_status_t status =
      galvan_queue_finish(queue, (uint64_t)((timeout * (double)count + GRACE_SECONDS) * 1e9));
  // The system has time limits of its own, which can come first.
  if (galvan_status_code(status) != GALVAN_DEADLINE_EXCEEDED || cli_now() - start < timeout)
    return status;
  galvan_status_free(status);
  return galvan_status_create(GALVAN_DEADLINE_EXCEEDED,
                              "kernel '%s' timed out: it did not end within %g s (--timeout)",
                              launch->info->name, timeout);
}

galvan_status_t cli_launch_run(cli_launch_t* launch, size_t count, galvan_timing_t* timings) {
  double start = cli_now();
  galvan_status_t status = NULL;
  for (size_t i = 0; i < count && !status; ++i) {
    status = galvan_queue_submit(galvan_device_queue(launch->device),
                                 GALVAN_OPTIONS(galvan_submission_t, .dispatch = &launch->dispatch,
                                                .timings = timings ? &timings[i] : NULL));
  }
  galvan_status_t ended = await(launch, count, start);
  if (!status) return ended;
  galvan_status_free(ended);
  return status;
}

static galvan_status_t compare_all(cli_launch_t* launch) {
  const cli_options_t* options = launch->options;
  bool has_difference = false;
  for (size_t i = 0; i < options->expectations.count; ++i) {
    cli_binding_t* binding;
    GALVAN_TRY(cli_launch_find(launch, options->expectations.items[i].name, &binding));
    galvan_status_t status =
        cli_value_compare(&binding->value, &launch->expectations[i], options->tolerance);
    if (status) cli_report(status);
    has_difference |= status != NULL;
    galvan_status_free(status);
  }
  return has_difference ? cli_already_reported() : NULL;
}

galvan_status_t cli_launch_report(cli_launch_t* launch) {
  const cli_options_t* options = launch->options;
  cli_binding_t* binding;
  for (uint32_t i = 0; i < launch->info->parameter_count; ++i) {
    binding = &launch->bindings[i];
    if (!binding->is_output) continue;
    cli_value_t* value = &binding->value;
    GALVAN_TRY(binding->texture
                   ? galvan_texture_read(galvan_level(binding->texture, 0), value->bytes, 0)
                   : galvan_buffer_read(binding->buffer, 0, value->bytes, value->size));
  }
  for (size_t i = 0; i < options->prints.count; ++i) {
    GALVAN_TRY(cli_launch_find(launch, options->prints.items[i], &binding));
    cli_value_print(&binding->value);
  }
  fflush(stdout);
  for (size_t i = 0; i < options->saves.count; ++i) {
    GALVAN_TRY(cli_launch_find(launch, options->saves.items[i].name, &binding));
    GALVAN_TRY(cli_value_save(&binding->value, options->saves.items[i].value));
  }
  return compare_all(launch);
}

void cli_launch_release(cli_launch_t* launch) {
  for (uint32_t i = 0; launch->bindings && i < launch->info->parameter_count; ++i) {
    galvan_buffer_release(launch->bindings[i].buffer);
    galvan_texture_release(launch->bindings[i].texture);
    galvan_sampler_release(launch->bindings[i].sampler);
  }
  galvan_kernel_release(launch->kernel);
  galvan_library_release(launch->library);
  galvan_device_release(launch->device);
}
