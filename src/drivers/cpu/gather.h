// The `gather` and `scatter` of gv_cpu_shared_t.
#ifndef GALVAN_DRIVERS_CPU_GATHER_H
#define GALVAN_DRIVERS_CPU_GATHER_H

#include "drivers/cpu/abi.h"

void gv_cpu_gather(void* values, char* const addresses[GV_CPU_LANES], uint32_t lanes,
                   uint32_t unit_size, uint32_t count);
void gv_cpu_scatter(void* values, char* const addresses[GV_CPU_LANES], uint32_t lanes,
                    uint32_t unit_size, uint32_t count);

#endif  // GALVAN_DRIVERS_CPU_GATHER_H
