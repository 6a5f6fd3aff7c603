// Reading and writing the size-prefixed structs of the public interface.
#ifndef GALVAN_BASE_OPTIONS_H
#define GALVAN_BASE_OPTIONS_H

#include "galvan/backend.h"
#include "galvan/galvan.h"

// NOLINTBEGIN(bugprone-macro-parentheses): it is an association of _Generic, not an expression.
#define GV_ENDED_WITH(type, member) \
  type* : (offsetof(type, member) + sizeof(((type*)0)->member) + 7) / 8 * 8
// NOLINTEND(bugprone-macro-parentheses)

// The size that a struct had when it was first released, which a `struct_size` of 0 stands for. A
// row never changes, so a struct can grow without anyone having to remember this.
// clang-format off
#define GV_FIRST_SIZE(pointer) _Generic((pointer),                   \
    GV_ENDED_WITH(galvan_allocator_t, user_data),                    \
    GV_ENDED_WITH(galvan_backend_t, matmul_accepts),                 \
    GV_ENDED_WITH(galvan_buffer_options_t, user_data),               \
    GV_ENDED_WITH(galvan_cache_statistics_t, limit_bytes),           \
    GV_ENDED_WITH(galvan_compile_options_t, placeholders),           \
    GV_ENDED_WITH(galvan_device_options_t, log_user_data),           \
    GV_ENDED_WITH(galvan_dispatch_t, use_count),                     \
    GV_ENDED_WITH(galvan_driver_options_t, user_data),               \
    GV_ENDED_WITH(galvan_executable_entry_t, push_constant_slot),    \
    GV_ENDED_WITH(galvan_kernel_options_t, constant_count),          \
    GV_ENDED_WITH(galvan_library_options_t, debug),                  \
    GV_ENDED_WITH(galvan_memory_statistics_t, reuse_count),          \
    GV_ENDED_WITH(galvan_ops_options_t, no_vendor_library),          \
    GV_ENDED_WITH(galvan_order_t, signal_count),                     \
    GV_ENDED_WITH(galvan_queue_options_t, native),                   \
    GV_ENDED_WITH(galvan_sampler_options_t, is_pixel),               \
    GV_ENDED_WITH(galvan_submission_t, signal_count),                \
    GV_ENDED_WITH(galvan_target_env_t, max_subgroup_size),           \
    GV_ENDED_WITH(galvan_texture_options_t, read_only),              \
    GV_ENDED_WITH(galvan_view_options_t, swizzle))
// clang-format on

// Copies the caller's options, which may be NULL, into the full-sized `out_options`, with zeros
// for what the caller's version lacks. Refuses members that a newer caller set and we do not know.
#define GV_OPTIONS_READ(options, out_options) \
  gv_options_read(options, GV_FIRST_SIZE(out_options), out_options, sizeof *(out_options))

// Copies `*value` into the caller's struct, as far as the `struct_size` there allows.
#define GV_OPTIONS_WRITE(out_value, value) \
  gv_options_write(out_value, GV_FIRST_SIZE(out_value), value, sizeof *(value))

galvan_status_t gv_options_read(const void* options, size_t first_size, void* out_options,
                                size_t size);
void gv_options_write(void* out_value, size_t first_size, const void* value, size_t size);

#endif  // GALVAN_BASE_OPTIONS_H
