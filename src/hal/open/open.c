#include "hal/open/open.h"

#include <inttypes.h>
#include <string.h>

#include "base/options.h"
#include "base/status.h"
#include "base/strings.h"
#include "hal/open/assemble.h"

static galvan_status_t find_path(const galvan_driver_t* driver, const char* path,
                                 size_t* out_ordinal) {
  *out_ordinal = 0;
  if (!path || !*path) {
    if (driver->info_count) return NULL;
    return galvan_status_create(GALVAN_UNAVAILABLE, "the %s driver found no devices",
                                driver->identifier);
  }
  for (; *out_ordinal < driver->info_count; ++*out_ordinal) {
    if (strcmp(driver->infos[*out_ordinal].path, path) == 0) return NULL;
  }
  // With leading zeros, digits are more likely another machine's path than an ordinal.
  uint64_t ordinal = 0;
  bool is_ordinal = (path[0] != '0' || !path[1]) && gv_parse_unsigned(path, &ordinal);
  if (!is_ordinal || ordinal >= driver->info_count)
    return gv_driver_refuse_device(driver, "'%s'", path);
  *out_ordinal = (size_t)ordinal;
  return NULL;
}

static galvan_status_t open_device(galvan_driver_t* driver, size_t ordinal,
                                   const galvan_device_options_t* given,
                                   const galvan_device_parameter_t* overrides,
                                   size_t override_count, galvan_device_t** out_device) {
  galvan_device_options_t options;
  GALVAN_TRY(GV_OPTIONS_READ(given, &options));
  gv_settings_t settings = driver->defaults;
  GALVAN_TRY(
      gv_settings_apply(&settings, &driver->backend, options.parameters, options.parameter_count));
  GALVAN_TRY(gv_settings_apply(&settings, &driver->backend, overrides, override_count));
  return gv_device_create(driver, &driver->infos[ordinal], &settings, &options, out_device);
}

galvan_status_t gv_driver_open(galvan_driver_t* driver, const char* path,
                               const galvan_device_options_t* options,
                               const galvan_device_parameter_t* overrides, size_t override_count,
                               galvan_device_t** out_device) {
  size_t ordinal = 0;
  GALVAN_TRY(gv_driver_enumerate(driver));
  GALVAN_TRY(find_path(driver, path, &ordinal));
  return open_device(driver, ordinal, options, overrides, override_count, out_device);
}

galvan_status_t galvan_driver_open_path(galvan_driver_t* driver, const char* path,
                                        const galvan_device_options_t* options,
                                        galvan_device_t** out_device) {
  GV_REQUIRE(out_device);
  *out_device = NULL;
  GV_REQUIRE(driver);
  return galvan_status_annotate(gv_driver_open(driver, path, options, NULL, 0, out_device),
                                "while opening '%s://%s'", driver->identifier, path ? path : "");
}

galvan_status_t galvan_driver_open_ordinal(galvan_driver_t* driver, size_t ordinal,
                                           const galvan_device_options_t* options,
                                           galvan_device_t** out_device) {
  GV_REQUIRE(out_device);
  *out_device = NULL;
  GV_REQUIRE(driver);
  const galvan_device_info_t* info = NULL;
  galvan_status_t status = galvan_driver_device_info(driver, ordinal, &info);
  if (!status) status = open_device(driver, ordinal, options, NULL, 0, out_device);
  return galvan_status_annotate(status, "while opening '%s://%zu'", driver->identifier, ordinal);
}

galvan_status_t galvan_driver_open_id(galvan_driver_t* driver, uint64_t id,
                                      const galvan_device_options_t* options,
                                      galvan_device_t** out_device) {
  GV_REQUIRE(out_device);
  *out_device = NULL;
  GV_REQUIRE(driver);
  GALVAN_TRY(gv_driver_enumerate(driver));
  for (size_t i = 0; i < driver->info_count; i++) {
    if (driver->infos[i].id != id) continue;
    return galvan_driver_open_ordinal(driver, i, options, out_device);
  }
  return gv_driver_refuse_device(driver, "with the id 0x%" PRIx64, id);
}

galvan_status_t galvan_driver_open_native(galvan_driver_t* driver, galvan_native_t native,
                                          const galvan_device_options_t* options,
                                          galvan_device_t** out_device) {
  GV_REQUIRE(out_device);
  *out_device = NULL;
  GV_REQUIRE(driver);
  if (!driver->backend.driver_identify) {
    return galvan_status_create(GALVAN_UNSUPPORTED, "the %s driver has no native devices",
                                driver->identifier);
  }
  uint64_t id = 0;
  GALVAN_TRY(gv_driver_enumerate(driver));
  GALVAN_TRY(driver->backend.driver_identify(driver->state, native, &id));
  return galvan_driver_open_id(driver, id, options, out_device);
}
