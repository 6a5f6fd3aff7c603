#include "hal/devices/driver.h"

#include "base/arena.h"
#include "base/memory.h"
#include "base/options.h"
#include "base/status.h"
#include "base/strings.h"
#include "base/text.h"
#include "base/uri.h"

static galvan_status_t check_backend(const galvan_backend_t* backend) {
  bool has_kernels = backend->library_load || backend->compile;
  const struct {
    const char* name;
    bool is_present;
  } required[] = {
      {"name", backend->name != NULL},
      {"keys", backend->keys != NULL || backend->key_count == 0},
      {"driver_create", backend->driver_create != NULL},
      {"driver_destroy", backend->driver_destroy != NULL},
      {"driver_enumerate", backend->driver_enumerate != NULL},
      {"device_create", backend->device_create != NULL},
      {"device_destroy", backend->device_destroy != NULL},
      {"memory_create", backend->memory_create != NULL},
      {"memory_destroy", backend->memory_destroy != NULL},
      {"queue_create", backend->queue_create != NULL},
      {"queue_destroy", backend->queue_destroy != NULL},
      {"queue_execute", backend->queue_execute != NULL},
      {"library_destroy", backend->library_destroy || !backend->library_load},
      {"translate", backend->translate || !backend->compile},
      {"compiler_identity", backend->compiler_identity || !backend->compile},
      {"default_arch", backend->default_arch || !backend->compile},
      {"kernel_load", backend->kernel_load || !has_kernels},
      {"kernel_destroy", backend->kernel_destroy || !has_kernels},
  };
  for (size_t i = 0; i < GV_COUNT(required); i++) {
    if (required[i].is_present) continue;
    return galvan_status_create(GALVAN_INVALID_ARGUMENT, "the backend has no '%s'",
                                required[i].name);
  }
  if (backend->key_count <= GALVAN_MAX_DEVICE_PARAMETERS) return NULL;
  return galvan_status_create(GALVAN_OUT_OF_RANGE, "the backend's %zu keys exceed the limit of %d",
                              backend->key_count, GALVAN_MAX_DEVICE_PARAMETERS);
}

static galvan_status_t set_identifier(galvan_driver_t* driver, const char* identifier) {
  if (!gv_uri_is_driver_name(identifier)) {
    return galvan_status_create(
        GALVAN_INVALID_ARGUMENT,
        "'%s' cannot name a driver; use a letter, then letters, digits and \"_-+.\"", identifier);
  }
  driver->identifier = gv_arena_string(&driver->arena, identifier);
  return driver->identifier ? NULL : gv_out_of_memory();
}

static galvan_status_t set_defaults(galvan_driver_t* driver,
                                    const galvan_driver_options_t* options) {
  gv_settings_init(&driver->defaults);
  GALVAN_TRY(gv_settings_apply(&driver->defaults, &driver->backend, options->parameters,
                               options->parameter_count));
  for (size_t i = 0; i < driver->backend.key_count; i++) {
    galvan_backend_setting_t* setting = &driver->defaults.backend[i];
    if (!setting->text) continue;
    setting->text = gv_arena_string(&driver->arena, setting->text);
    if (!setting->text) return gv_out_of_memory();
  }
  return NULL;
}

static galvan_status_t initialize(galvan_driver_t* driver, const galvan_backend_t* backend,
                                  const galvan_driver_options_t* given) {
  galvan_driver_options_t options;
  GALVAN_TRY(GV_OPTIONS_READ(given, &options));
  GALVAN_TRY(GV_OPTIONS_READ(backend, &driver->backend));
  GALVAN_TRY(check_backend(&driver->backend));
  GALVAN_TRY(set_identifier(driver, options.identifier ? options.identifier : backend->name));
  GALVAN_TRY(set_defaults(driver, &options));
  return backend->driver_create(options.user_data, &driver->state);
}

galvan_status_t galvan_driver_create(const galvan_backend_t* backend,
                                     const galvan_driver_options_t* options,
                                     galvan_driver_t** out_driver) {
  GV_REQUIRE(out_driver);
  *out_driver = NULL;
  GV_REQUIRE(backend);
  galvan_driver_t* driver = gv_allocate(sizeof *driver);
  if (!driver) return gv_out_of_memory();
  driver->arena.block_size = 1024;
  galvan_status_t status = initialize(driver, backend, options);
  if (status) {
    gv_arena_free(&driver->arena);
    gv_free(driver);
    return status;
  }
  gv_refcount_init(&driver->references);
  pthread_mutex_init(&driver->mutex, NULL);
  *out_driver = driver;
  return NULL;
}

void galvan_driver_retain(galvan_driver_t* driver) {
  if (driver) gv_refcount_retain(&driver->references);
}

void galvan_driver_release(galvan_driver_t* driver) {
  if (!driver || !gv_refcount_release(&driver->references)) return;
  driver->backend.driver_destroy(driver->state);
  pthread_mutex_destroy(&driver->mutex);
  gv_arena_free(&driver->arena);
  gv_free(driver);
}

const char* galvan_driver_identifier(const galvan_driver_t* driver) {
  return driver ? driver->identifier : NULL;
}

const galvan_backend_t* gv_driver_backend(const galvan_driver_t* driver) {
  return &driver->backend;
}

galvan_status_t gv_driver_check_kernels(const galvan_driver_t* driver) {
  if (driver->backend.library_load || driver->backend.compile) return NULL;
  return galvan_status_create(GALVAN_UNSUPPORTED, "the %s driver has no kernels",
                              driver->identifier);
}

void* gv_driver_state(const galvan_driver_t* driver) { return driver->state; }

static galvan_status_t find_devices(galvan_driver_t* driver) {
  static const galvan_limits_t unknown_limits;
  const galvan_device_info_t* const* found = NULL;
  size_t count = 0;
  GALVAN_TRY(driver->backend.driver_enumerate(driver->state, &found, &count));
  driver->infos = gv_arena_allocate_array(&driver->arena, count + 1, sizeof *driver->infos);
  if (!driver->infos) return gv_out_of_memory();
  for (size_t i = 0; i < count; i++) {
    galvan_device_info_t* info = &driver->infos[i];
    *info = *found[i];
    info->driver = driver->identifier;
    info->ordinal = (uint32_t)i;
    if (!info->limits) info->limits = &unknown_limits;
    const char** texts[] = {&info->path, &info->name, &info->family, &info->chips};
    for (size_t j = 0; j < GV_COUNT(texts); j++) {
      if (!*texts[j]) *texts[j] = "";
    }
  }
  driver->info_count = count;
  driver->is_enumerated = true;
  return NULL;
}

galvan_status_t gv_driver_enumerate(galvan_driver_t* driver) {
  pthread_mutex_lock(&driver->mutex);
  galvan_status_t status = driver->is_enumerated ? NULL : find_devices(driver);
  pthread_mutex_unlock(&driver->mutex);
  return status;
}

galvan_status_t galvan_driver_device_count(galvan_driver_t* driver, size_t* out_count) {
  GV_REQUIRE(out_count);
  *out_count = 0;
  GV_REQUIRE(driver);
  GALVAN_TRY(gv_driver_enumerate(driver));
  *out_count = driver->info_count;
  return NULL;
}

galvan_status_t gv_driver_refuse_device(const galvan_driver_t* driver, const char* format, ...) {
  gv_text_t text = {0};
  gv_text_format(&text, "the %s driver has no device ", driver->identifier);
  va_list arguments;
  va_start(arguments, format);
  gv_text_vformat(&text, format, arguments);
  va_end(arguments);
  gv_text_string(&text, driver->info_count ? "; it has " : "; it found none");
  for (size_t i = 0; i < driver->info_count; i++) {
    gv_text_format(&text, "%s%s://%s (%s)", i ? ", " : "", driver->identifier,
                   driver->infos[i].path, driver->infos[i].name);
  }
  return gv_text_to_error(&text, GALVAN_NOT_FOUND);
}

galvan_status_t galvan_driver_device_info(galvan_driver_t* driver, size_t ordinal,
                                          const galvan_device_info_t** out_info) {
  GV_REQUIRE(out_info);
  *out_info = NULL;
  GV_REQUIRE(driver);
  GALVAN_TRY(gv_driver_enumerate(driver));
  if (ordinal >= driver->info_count)
    return gv_driver_refuse_device(driver, "at ordinal %zu", ordinal);
  *out_info = &driver->infos[ordinal];
  return NULL;
}
