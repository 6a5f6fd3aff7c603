// Asking the compiler about a whole source.
#ifndef GALVAN_HAL_KERNELS_CHECK_H
#define GALVAN_HAL_KERNELS_CHECK_H

#include "library/client/messages.h"

// For a request that names no kernel. The answer goes through the disk cache.
galvan_status_t gv_ask_compiler(gv_request_t* request, galvan_blob_t* out_answer);

#endif  // GALVAN_HAL_KERNELS_CHECK_H
