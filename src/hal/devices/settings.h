// Device parameters, checked and turned into values.
#ifndef GALVAN_HAL_DEVICES_SETTINGS_H
#define GALVAN_HAL_DEVICES_SETTINGS_H

#include "galvan/backend.h"

typedef struct gv_settings_t {
  uint64_t arena_block_size;
  uint64_t timeout_ns;
  uint64_t memory_budget;  // 0 is none.
  // One for each of the backend's keys. The texts are those of the parameters applied.
  galvan_backend_setting_t backend[GALVAN_MAX_DEVICE_PARAMETERS];
} gv_settings_t;

void gv_settings_init(gv_settings_t* settings);

// Overrides `settings` with one list of parameters.
galvan_status_t gv_settings_apply(gv_settings_t* settings, const galvan_backend_t* backend,
                                  const galvan_device_parameter_t* parameters, size_t count);

#endif  // GALVAN_HAL_DEVICES_SETTINGS_H
