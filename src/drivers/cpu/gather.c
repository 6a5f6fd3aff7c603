#include "drivers/cpu/gather.h"

#include <stdbool.h>
#include <stddef.h>

#include "drivers/cpu/context.h"

// Inlining makes each size a constant, and so each copy one instruction.
#define SPECIALIZED GV_CPU_KERNEL_SIDE __attribute__((always_inline)) static inline

SPECIALIZED void move_lane(char* values, char* address, size_t size, size_t count, bool is_store) {
  for (size_t i = 0; i < count; i++) {
    char* value = values + i * GV_CPU_LANES * size;
    char* place = address + i * size;
    __builtin_memcpy(is_store ? place : value, is_store ? value : place, size);
  }
}

SPECIALIZED void move_lanes(char* values, char* const* addresses, uint32_t lanes, size_t size,
                            size_t count, bool is_store) {
  if (lanes == UINT32_MAX) {
#pragma GCC unroll 8
    for (size_t lane = 0; lane < GV_CPU_LANES; lane++) {
      move_lane(values + lane * size, addresses[lane], size, count, is_store);
    }
    return;
  }
  for (; lanes; lanes &= lanes - 1) {
    size_t lane = __builtin_ctz(lanes);
    move_lane(values + lane * size, addresses[lane], size, count, is_store);
  }
}

SPECIALIZED void move_units(char* values, char* const* addresses, uint32_t lanes, size_t size,
                            size_t count, bool is_store) {
  switch (count) {
    case 1: move_lanes(values, addresses, lanes, size, 1, is_store); break;
    case 2: move_lanes(values, addresses, lanes, size, 2, is_store); break;
    case 4: move_lanes(values, addresses, lanes, size, 4, is_store); break;
    default: move_lanes(values, addresses, lanes, size, count, is_store); break;
  }
}

SPECIALIZED void move(char* values, char* const* addresses, uint32_t lanes, size_t size,
                      size_t count, bool is_store) {
  switch (size) {
    case 1: move_units(values, addresses, lanes, 1, count, is_store); break;
    case 2: move_units(values, addresses, lanes, 2, count, is_store); break;
    case 4: move_units(values, addresses, lanes, 4, count, is_store); break;
    default: move_units(values, addresses, lanes, 8, count, is_store); break;
  }
}

GV_CPU_KERNEL_SIDE void gv_cpu_gather(void* values, char* const addresses[GV_CPU_LANES],
                                      uint32_t lanes, uint32_t unit_size, uint32_t count) {
  move(values, addresses, lanes, unit_size, count, false);
}

GV_CPU_KERNEL_SIDE void gv_cpu_scatter(void* values, char* const addresses[GV_CPU_LANES],
                                       uint32_t lanes, uint32_t unit_size, uint32_t count) {
  move(values, addresses, lanes, unit_size, count, true);
}
