// The steps from an entry point to a checked binary, shared by kernels and ahead-of-time compiles.
#ifndef GALVAN_HAL_KERNELS_BUILD_H
#define GALVAN_HAL_KERNELS_BUILD_H

#include "hal/kernels/constants.h"
#include "library/formats/binary.h"

// What to build. All that it points to lives in `arena` or the library.
typedef struct gv_plan_t {
  gv_arena_t arena;
  galvan_library_t* library;
  const gv_entry_t* entry;
  gv_constants_t constants;
  galvan_kernel_info_t info;  // The entry's, with what gv_plan_reach found.
} gv_plan_t;

// One way of building a plan.
typedef struct gv_variant_key_t {
  uint64_t id;             // The backend's.
  const uint64_t* traits;  // As in galvan_backend_kernel_request_t.
  size_t trait_count;
} gv_variant_key_t;

// Parses the constants. Free `plan->arena` afterwards, even on failure.
galvan_status_t gv_plan_begin(gv_plan_t* plan, galvan_library_t* library, size_t entry_index,
                              const galvan_constant_t* constants, size_t constant_count);

// Finds the constants and features that the entry point reaches, and drops the other constants.
galvan_status_t gv_plan_reach(gv_plan_t* plan, bool placeholders);

galvan_backend_kernel_request_t gv_plan_request(const gv_plan_t* plan, const char* arch,
                                                gv_variant_key_t variant);

// Stands for the plan's source, entry point and constants, this build of Galvan, and the backend.
gv_digest_t gv_plan_key(const gv_plan_t* plan, const galvan_backend_t* backend);

// Gives the binary from the disk cache, or else from the driver's compiler.
galvan_status_t gv_plan_compile(const gv_plan_t* plan, galvan_driver_t* driver, const char* arch,
                                gv_variant_key_t variant, galvan_blob_t* out_binary);

// Refuses a kernel that needs more than `limits`, which are those of `owner`.
galvan_status_t gv_check_kernel_fits(const galvan_kernel_info_t* info,
                                     const galvan_limits_t* limits, const char* owner);

// Holds a kernel to the library's profile, if it has one, and lowers its thread limit to match.
galvan_status_t gv_apply_profile(const galvan_library_t* library, galvan_kernel_info_t* info);

#endif  // GALVAN_HAL_KERNELS_BUILD_H
