// Libraries of generated code: SPIR-V and executables. Each entry point becomes a unit of MSL with
// notes (spirv/notes.h), and this is where the notes take effect.
#ifndef GALVAN_HAL_KERNELS_GENERATED_H
#define GALVAN_HAL_KERNELS_GENERATED_H

#include "galvan/executable.h"
#include "hal/kernels/constants.h"

// Each gives the library its units.
galvan_status_t gv_generated_read_spirv(galvan_library_t* library, const void* data, size_t size,
                                        const galvan_library_options_t* options);
galvan_status_t gv_generated_read_executable(galvan_library_t* library,
                                             const galvan_executable_entry_t* const* entries,
                                             size_t entry_count,
                                             const galvan_library_options_t* options);

// Reads the unit's notes, and keeps its source if it can be specialised.
galvan_status_t gv_generated_read_notes(gv_unit_t* unit, gv_arena_t* arena,
                                        const gv_preprocess_input_t* input);

// If `constants` has specialization constants, replaces `*entry` by one whose source has their
// values. The library keeps it. Thread-safe.
galvan_status_t gv_generated_specialize(galvan_library_t* library, const gv_constants_t* constants,
                                        const gv_entry_t** entry);

void gv_generated_free_specializations(galvan_library_t* library);

// Turns what the MSL says of a kernel into what the caller should see: with the threadgroup size
// and the constants of the notes, and without the parameter that Galvan binds itself.
galvan_status_t gv_generated_describe(const gv_unit_t* unit, gv_arena_t* arena,
                                      galvan_kernel_info_t* info);

// Whether this is that parameter. It takes the length of each buffer, by index, as a uint.
bool gv_generated_is_lengths(const galvan_parameter_t* parameter);

#endif  // GALVAN_HAL_KERNELS_GENERATED_H
