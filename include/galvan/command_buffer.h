// Command buffers: lists of commands, recorded once and submitted any number of times.
//
// Commands take effect in recorded order, with no barriers to write. Neighbours may overlap only
// where every access of both is declared and none conflicts, or by `is_concurrent`. A command is
// checked when it is recorded; one that is refused leaves the list as it was. The first submission
// ends recording.
//
// Record from one thread at a time. After that, any threads can submit it to any of the device's
// queues, even while it runs.
#ifndef GALVAN_COMMAND_BUFFER_H
#define GALVAN_COMMAND_BUFFER_H

#include "galvan/dispatch.h"

GALVAN_API galvan_status_t galvan_command_buffer_create(galvan_device_t* device,
                                                        galvan_command_buffer_t** out_commands);

GALVAN_API void galvan_command_buffer_retain(galvan_command_buffer_t* commands);
GALVAN_API void galvan_command_buffer_release(galvan_command_buffer_t* commands);

GALVAN_API galvan_device_t* galvan_command_buffer_device(const galvan_command_buffer_t* commands);

// The number of commands recorded.
GALVAN_API size_t galvan_command_buffer_count(const galvan_command_buffer_t* commands);

GALVAN_API galvan_status_t galvan_command_buffer_dispatch(galvan_command_buffer_t* commands,
                                                          const galvan_dispatch_t* dispatch);

// Repeats a pattern of 1, 2 or 4 bytes over `target`, which can start at any offset. Its length
// must be a multiple of `pattern_size`.
GALVAN_API galvan_status_t galvan_command_buffer_fill(galvan_command_buffer_t* commands,
                                                      galvan_range_t target, const void* pattern,
                                                      size_t pattern_size);

// Copies `source` to the start of `target`. If they overlap, it is INVALID_ARGUMENT.
GALVAN_API galvan_status_t galvan_command_buffer_copy(galvan_command_buffer_t* commands,
                                                      galvan_range_t source, galvan_range_t target);

// Writes `size` bytes to the start of `target`. They are copied from `data` now.
GALVAN_API galvan_status_t galvan_command_buffer_update(galvan_command_buffer_t* commands,
                                                        galvan_range_t target, const void* data,
                                                        size_t size);

// Each copies between a region and the start of a range, whose rows lie as for galvan_texture_read.
// That start and the pitch must be multiples of a texel's size.
GALVAN_API galvan_status_t galvan_command_buffer_copy_to_texture(galvan_command_buffer_t* commands,
                                                                 galvan_range_t source,
                                                                 uint64_t row_pitch,
                                                                 galvan_region_t target);
GALVAN_API galvan_status_t
galvan_command_buffer_copy_from_texture(galvan_command_buffer_t* commands, galvan_region_t source,
                                        galvan_range_t target, uint64_t row_pitch);

// Copies `source` to the origin of `target`. They must have one format, and must not overlap.
GALVAN_API galvan_status_t galvan_command_buffer_copy_texture(galvan_command_buffer_t* commands,
                                                              galvan_region_t source,
                                                              galvan_region_t target);

// Fills each mip level from the one before, with a linear filter. The format must be one of colours
// that kernels read as floats. On cpu and cuda this is a dispatch for each level, which needs the
// compiler or a warm cache.
GALVAN_API galvan_status_t galvan_command_buffer_generate_mipmaps(galvan_command_buffer_t* commands,
                                                                  galvan_texture_t* texture);

#endif  // GALVAN_COMMAND_BUFFER_H
