// The metal driver: Apple GPUs through Metal, loaded at run time.
#ifndef GALVAN_DRIVERS_METAL_BACKEND_H
#define GALVAN_DRIVERS_METAL_BACKEND_H

#include "galvan/backend.h"

extern const galvan_backend_t gv_metal_backend;

#endif  // GALVAN_DRIVERS_METAL_BACKEND_H
