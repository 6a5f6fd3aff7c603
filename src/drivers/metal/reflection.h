// Metal's reflection in Galvan's terms. Results live in the given arena.
#ifndef GALVAN_DRIVERS_METAL_REFLECTION_H
#define GALVAN_DRIVERS_METAL_REFLECTION_H

#include "base/map.h"
#include "drivers/metal/device.h"

// The MTLDataType of a scalar, or of a vector of `count`.
uint64_t gv_metal_data_type(galvan_scalar_t scalar, uint32_t count);

// The reverse. Returns false for any other kind of type.
bool gv_metal_vector_of(uint64_t data_type, galvan_scalar_t* out_scalar, uint32_t* out_count);

// What a buffer or threadgroup binding points to, or NULL without memory.
const galvan_type_t* gv_metal_buffer_type(gv_arena_t* arena, gv_id_t binding);
// That of a texture's binding, or for nil that of a sampler.
const galvan_type_t* gv_metal_resource_type(gv_arena_t* arena, gv_id_t binding);
const galvan_type_t* gv_metal_opaque_type(gv_arena_t* arena, uint64_t size, uint64_t alignment);

// The function constants of some functions, each once. Start from `{.arena = arena}`.
typedef struct gv_metal_constant_set_t {
  gv_arena_t* arena;
  gv_map_t by_name;
} gv_metal_constant_set_t;

galvan_status_t gv_metal_constants_add(gv_metal_constant_set_t* set, gv_id_t function);

// Frees the set. Unless `status` is an error, which it returns, it lists the constants by index.
galvan_status_t gv_metal_constants_finish(gv_metal_constant_set_t* set, galvan_status_t status,
                                          const galvan_constant_info_t* const** out_constants,
                                          size_t* out_count);

// Fills in the parameters and the position of `info`. `declared` is Galvan's own reading of the
// entry point, or NULL.
galvan_status_t gv_metal_reflect_parameters(gv_id_t reflection,
                                            const galvan_kernel_info_t* declared,
                                            const galvan_limits_t* limits, gv_arena_t* arena,
                                            galvan_kernel_info_t* info);

#endif  // GALVAN_DRIVERS_METAL_REFLECTION_H
