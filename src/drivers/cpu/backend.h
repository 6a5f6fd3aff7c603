// The cpu driver: kernels compiled by the system's C++ compiler and run on a pool of threads.
#ifndef GALVAN_DRIVERS_CPU_BACKEND_H
#define GALVAN_DRIVERS_CPU_BACKEND_H

#include "galvan/backend.h"

extern const galvan_backend_t gv_cpu_backend;

#endif  // GALVAN_DRIVERS_CPU_BACKEND_H
