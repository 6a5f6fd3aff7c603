// Finds one of a driver's devices by path, ordinal, id or native handle, and opens it.
#ifndef GALVAN_HAL_OPEN_OPEN_H
#define GALVAN_HAL_OPEN_OPEN_H

#include "hal/devices/driver.h"

// As galvan_driver_open_path, with a URI's parameters, which override all others.
galvan_status_t gv_driver_open(galvan_driver_t* driver, const char* path,
                               const galvan_device_options_t* options,
                               const galvan_device_parameter_t* overrides, size_t override_count,
                               galvan_device_t** out_device);

#endif  // GALVAN_HAL_OPEN_OPEN_H
