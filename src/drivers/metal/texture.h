// Textures and samplers, as Metal's own objects.
#ifndef GALVAN_DRIVERS_METAL_TEXTURE_H
#define GALVAN_DRIVERS_METAL_TEXTURE_H

#include "drivers/metal/encoder.h"

galvan_status_t gv_metal_texture_create(void* state, galvan_backend_texture_t* texture);
void gv_metal_texture_destroy(void* state, const galvan_backend_texture_t* texture);
galvan_status_t gv_metal_sampler_create(void* state, galvan_backend_sampler_t* sampler);
void gv_metal_sampler_destroy(void* state, const galvan_backend_sampler_t* sampler);

// NONE for a type that Galvan lacks.
galvan_texture_type_t gv_metal_texture_type(uint64_t metal_type);

// A copy of texels, or the generating of mipmaps.
galvan_status_t gv_metal_encode_texels(gv_metal_encoder_t* encoder,
                                       const galvan_backend_command_t* command);

#endif  // GALVAN_DRIVERS_METAL_TEXTURE_H
