// What the rest of the hal needs of a driver.
#ifndef GALVAN_HAL_DEVICES_DRIVER_H
#define GALVAN_HAL_DEVICES_DRIVER_H

#include <pthread.h>

#include "base/arena.h"
#include "base/refcount.h"
#include "hal/devices/settings.h"

struct galvan_driver_t {
  gv_refcount_t references;
  galvan_backend_t backend;
  void* state;
  const char* identifier;
  gv_settings_t defaults;

  pthread_mutex_t mutex;  // Guards the rest until `is_enumerated`.
  gv_arena_t arena;
  bool is_enumerated;
  galvan_device_info_t* infos;
  size_t info_count;
};

// A full-sized copy of the table, in which what an older backend lacks is NULL.
const galvan_backend_t* gv_driver_backend(const galvan_driver_t* driver);

void* gv_driver_state(const galvan_driver_t* driver);

// UNSUPPORTED for a backend that only moves memory.
galvan_status_t gv_driver_check_kernels(const galvan_driver_t* driver);

// Fills in `infos`, once.
galvan_status_t gv_driver_enumerate(galvan_driver_t* driver);

// NOT_FOUND, with a list of the devices. `format` describes the one that was asked for.
galvan_status_t gv_driver_refuse_device(const galvan_driver_t* driver, const char* format, ...)
    GALVAN_PRINTF(2, 3);

#endif  // GALVAN_HAL_DEVICES_DRIVER_H
