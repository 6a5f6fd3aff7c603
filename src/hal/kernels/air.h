// Libraries of Apple's compiled code, for drivers that use Galvan's compiler.
#ifndef GALVAN_HAL_KERNELS_AIR_H
#define GALVAN_HAL_KERNELS_AIR_H

#include "hal/kernels/library.h"

// Lists the functions of a .metallib or of a file of AIR. The library keeps a copy of `file.data`,
// or else takes `file.descriptor` over, even if this fails.
galvan_status_t gv_air_read(galvan_library_t* library, gv_metallib_t file,
                            const galvan_library_options_t* options);

// Replaces `*entry` by one in `arena`, whose unit has that function alone.
galvan_status_t gv_air_extract(const galvan_library_t* library, gv_arena_t* arena,
                               const gv_entry_t** entry);

void gv_air_close(galvan_library_t* library);

#endif  // GALVAN_HAL_KERNELS_AIR_H
