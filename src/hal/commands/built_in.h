// What the built-in operations can record beyond the public interface. It is all that src/ops sees
// of the hal.
#ifndef GALVAN_HAL_COMMANDS_BUILT_IN_H
#define GALVAN_HAL_COMMANDS_BUILT_IN_H

#include "galvan/backend.h"

// Whether the device's backend has a library for this product, whose spans are not set yet.
bool gv_device_accepts_matmul(const galvan_device_t* device, const galvan_backend_matmul_t* matmul);

// Records a product that was accepted. `ranges` are those of a, b and c, and cover the matrices.
galvan_status_t gv_command_buffer_matmul(galvan_command_buffer_t* commands,
                                         const galvan_backend_matmul_t* matmul,
                                         const galvan_range_t ranges[3]);

// Whether two checked ranges share bytes, and then how far `a` starts after `b`. Slots
// are looked up in `bindings`; if that is NULL, a slot meets only itself.
bool gv_ranges_meet(galvan_range_t a, galvan_range_t b, const galvan_range_t* bindings,
                    int64_t* out_distance);

// Looks at a binding table that suits every command. An error refuses that submission.
typedef galvan_status_t gv_rule_fn_t(const void* user_data, const galvan_range_t* bindings);

// Adds a rule for the last command, which gets a copy of the `size` bytes at `user_data`.
galvan_status_t gv_command_buffer_add_rule(galvan_command_buffer_t* commands, gv_rule_fn_t* check,
                                           const void* user_data, size_t size);

// What a kernel can tell the host about one run. It starts as zeros.
enum { GV_REPORT_SIZE = 16 };

// Reads a report once the whole list has run. An error fails that submission.
typedef galvan_status_t gv_report_reader_t(const void* user_data, const void* report);

// Adds a report, whose reader gets a copy of the `size` bytes at `user_data`.
galvan_status_t gv_command_buffer_add_report(galvan_command_buffer_t* commands,
                                             gv_report_reader_t* read, const void* user_data,
                                             size_t size);

// Binds the last report to [[buffer(index)]] of the last dispatch, in place of an empty buffer.
void gv_command_buffer_bind_report(galvan_command_buffer_t* commands, uint32_t index);

#endif  // GALVAN_HAL_COMMANDS_BUILT_IN_H
