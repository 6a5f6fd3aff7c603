// The shape of a dispatch: its threadgroup, chosen or checked, and its grid.
#ifndef GALVAN_HAL_COMMANDS_GRID_H
#define GALVAN_HAL_COMMANDS_GRID_H

#include "galvan/backend.h"

// Fills in the grid and threadgroup of `dispatch`, whose `info` is set, but not its `counts`.
galvan_status_t gv_grid_resolve(const galvan_limits_t* limits, const galvan_grid_t* grid,
                                galvan_size_t group_size, galvan_backend_dispatch_t* dispatch);

static inline bool gv_size_is_empty(galvan_size_t size) { return !size.x || !size.y || !size.z; }

#endif  // GALVAN_HAL_COMMANDS_GRID_H
