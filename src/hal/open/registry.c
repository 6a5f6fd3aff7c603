#include "galvan/registry.h"

#include <pthread.h>
#include <string.h>

#include "base/memory.h"
#include "base/refcount.h"
#include "base/status.h"
#include "base/strings.h"
#include "base/text.h"
#include "base/uri.h"
#include "hal/open/open.h"

struct galvan_registry_t {
  gv_refcount_t references;
  pthread_mutex_t mutex;
  galvan_driver_t** drivers;
  size_t count;
  size_t capacity;
};

galvan_status_t galvan_registry_create(galvan_registry_t** out_registry) {
  GV_REQUIRE(out_registry);
  galvan_registry_t* registry = *out_registry = gv_allocate(sizeof *registry);
  if (!registry) return gv_out_of_memory();
  gv_refcount_init(&registry->references);
  pthread_mutex_init(&registry->mutex, NULL);
  return NULL;
}

void galvan_registry_retain(galvan_registry_t* registry) {
  if (registry) gv_refcount_retain(&registry->references);
}

void galvan_registry_release(galvan_registry_t* registry) {
  if (!registry || !gv_refcount_release(&registry->references)) return;
  for (size_t i = 0; i < registry->count; i++) galvan_driver_release(registry->drivers[i]);
  pthread_mutex_destroy(&registry->mutex);
  gv_free((void*)registry->drivers);
  gv_free(registry);
}

static galvan_driver_t* find(const galvan_registry_t* registry, const char* identifier) {
  for (size_t i = 0; i < registry->count; i++) {
    galvan_driver_t* driver = registry->drivers[i];
    if (strcmp(galvan_driver_identifier(driver), identifier) == 0) return driver;
  }
  return NULL;
}

static galvan_status_t add(galvan_registry_t* registry, galvan_driver_t* driver) {
  const char* identifier = galvan_driver_identifier(driver);
  if (find(registry, identifier)) {
    return galvan_status_create(GALVAN_ALREADY_EXISTS,
                                "there is already a driver named '%s'; give this one another "
                                "identifier",
                                identifier);
  }
  if (!gv_reserve((void*)&registry->drivers, &registry->capacity, registry->count + 1,
                  sizeof(galvan_driver_t*))) {
    return gv_out_of_memory();
  }
  galvan_driver_retain(driver);
  registry->drivers[registry->count++] = driver;
  return NULL;
}

galvan_status_t galvan_registry_add(galvan_registry_t* registry, galvan_driver_t* driver) {
  GV_REQUIRE(registry);
  GV_REQUIRE(driver);
  pthread_mutex_lock(&registry->mutex);
  galvan_status_t status = add(registry, driver);
  pthread_mutex_unlock(&registry->mutex);
  return status;
}

galvan_driver_t* galvan_registry_driver_at(galvan_registry_t* registry, size_t index) {
  if (!registry) return NULL;
  pthread_mutex_lock(&registry->mutex);
  galvan_driver_t* driver = index < registry->count ? registry->drivers[index] : NULL;
  pthread_mutex_unlock(&registry->mutex);
  return driver;
}

// Completes `text` with the drivers that have devices, and why the others have none.
static galvan_status_t list_drivers(galvan_registry_t* registry, gv_text_t* text,
                                    galvan_code_t code) {
  gv_text_t reasons = {0};
  size_t usable = 0;
  galvan_driver_t* driver = NULL;
  gv_text_string(text, "; available: ");
  for (size_t i = 0; (driver = galvan_registry_driver_at(registry, i)); i++) {
    size_t count = 0;
    galvan_status_t status = galvan_driver_device_count(driver, &count);
    const char* identifier = galvan_driver_identifier(driver);
    if (count) {
      gv_text_format(text, "%s%s", usable++ ? ", " : "", identifier);
    } else {
      gv_text_format(&reasons, "%s%s: %s", reasons.size ? "; " : "", identifier,
                     status ? galvan_status_message(status) : "no devices");
    }
    galvan_status_free(status);
  }
  if (!usable) gv_text_string(text, "none");
  if (reasons.size) gv_text_format(text, " (%s)", gv_text_get(&reasons));
  gv_text_free(&reasons);
  return gv_text_to_error(text, code);
}

static galvan_status_t find_driver(galvan_registry_t* registry, const char* identifier,
                                   galvan_driver_t** out_driver) {
  pthread_mutex_lock(&registry->mutex);
  *out_driver = find(registry, identifier);
  pthread_mutex_unlock(&registry->mutex);
  if (*out_driver) return NULL;
  gv_text_t text = {0};
  gv_text_format(&text, "no driver named '%s'", identifier);
  return list_drivers(registry, &text, GALVAN_NOT_FOUND);
}

static galvan_status_t open_first(galvan_registry_t* registry,
                                  const galvan_device_options_t* options,
                                  galvan_device_t** out_device) {
  galvan_driver_t* driver = NULL;
  for (size_t i = 0; (driver = galvan_registry_driver_at(registry, i)); i++) {
    size_t count = 0;
    galvan_status_t status = galvan_driver_device_count(driver, &count);
    if (count) return galvan_driver_open_path(driver, NULL, options, out_device);
    // A shortage of memory says nothing about the machine, and must not change the default.
    if (galvan_status_code(status) == GALVAN_RESOURCE_EXHAUSTED) return status;
    galvan_status_free(status);
  }
  gv_text_t text = {0};
  gv_text_string(&text, "no driver has a device");
  return list_drivers(registry, &text, GALVAN_UNAVAILABLE);
}

static galvan_status_t open_uri(galvan_registry_t* registry, const char* text,
                                const galvan_device_options_t* options,
                                galvan_device_t** out_device) {
  gv_arena_t arena = {.block_size = 1024};
  gv_uri_t uri;
  galvan_driver_t* driver = NULL;
  galvan_status_t status = gv_uri_parse(&arena, text, &uri);
  if (!status) status = find_driver(registry, uri.driver, &driver);
  if (!status) {
    status =
        gv_driver_open(driver, uri.path, options, uri.parameters, uri.parameter_count, out_device);
  }
  gv_arena_free(&arena);
  return status;
}

galvan_status_t galvan_registry_open(galvan_registry_t* registry, const char* uri,
                                     const galvan_device_options_t* options,
                                     galvan_device_t** out_device) {
  GV_REQUIRE(out_device);
  *out_device = NULL;
  GV_REQUIRE(registry);
  bool is_given = uri && *uri;
  if (!is_given) uri = gv_environment("GALVAN_DEVICE");
  if (!uri) return open_first(registry, options, out_device);
  return galvan_status_annotate(open_uri(registry, uri, options, out_device),
                                "while opening '%s'%s", uri,
                                is_given ? "" : ", from GALVAN_DEVICE");
}
