// Puts a device together with its pool and its own queue, and takes it apart.
#ifndef GALVAN_HAL_OPEN_ASSEMBLE_H
#define GALVAN_HAL_OPEN_ASSEMBLE_H

#include "hal/devices/device.h"

galvan_status_t gv_device_create(galvan_driver_t* driver, const galvan_device_info_t* info,
                                 const gv_settings_t* settings,
                                 const galvan_device_options_t* options,
                                 galvan_device_t** out_device);

#endif  // GALVAN_HAL_OPEN_ASSEMBLE_H
