#include "drivers/metal/texture.h"

#include <float.h>
#include <inttypes.h>
#include <string.h>

#include "base/memory.h"

static const uint64_t types[] = {
    [GALVAN_TEXTURE_1D] = GV_MTLTextureType1D,
    [GALVAN_TEXTURE_1D_ARRAY] = GV_MTLTextureType1DArray,
    [GALVAN_TEXTURE_2D] = GV_MTLTextureType2D,
    [GALVAN_TEXTURE_2D_ARRAY] = GV_MTLTextureType2DArray,
    [GALVAN_TEXTURE_CUBE] = GV_MTLTextureTypeCube,
    [GALVAN_TEXTURE_CUBE_ARRAY] = GV_MTLTextureTypeCubeArray,
    [GALVAN_TEXTURE_3D] = GV_MTLTextureType3D,
    [GALVAN_TEXTURE_BUFFER] = GV_MTLTextureTypeTextureBuffer,
};

galvan_texture_type_t gv_metal_texture_type(uint64_t metal_type) {
  for (size_t type = GALVAN_TEXTURE_1D; type < GV_COUNT(types); type++) {
    if (types[type] == metal_type) return (galvan_texture_type_t)type;
  }
  return GALVAN_TEXTURE_NONE;
}

static uint32_t faces_of(galvan_texture_type_t type) {
  return type == GALVAN_TEXTURE_CUBE || type == GALVAN_TEXTURE_CUBE_ARRAY ? 6 : 1;
}

static uint32_t slices_of(const galvan_texture_info_t* info) {
  return info->type == GALVAN_TEXTURE_3D ? 1 : info->size.z;
}

// Textures ----------------------------------------------------------------------------------------

// Metal ends the process when it is asked for a format or a usage that the GPU lacks.
static galvan_status_t check_format(const gv_metal_gpu_t* gpu, const galvan_format_info_t* format) {
  bool is_packed_short = format->stored_count < strlen(format->channels) && format->size == 2;
  bool is_narrow_srgb = strstr(format->name, "_srgb") && format->size < 4;
  if (gpu->is_apple || !(is_packed_short || is_narrow_srgb || strstr(format->name, "_xr")))
    return NULL;
  return galvan_status_create(GALVAN_UNSUPPORTED, "'%s' has no format %s, which needs an Apple GPU",
                              gpu->info.name, format->name);
}

static uint64_t usage_of(const gv_metal_gpu_t* gpu, const galvan_backend_texture_t* texture) {
  const galvan_format_info_t* format = galvan_format_info(texture->info.format);
  bool needs_apple = strstr(format->name, "_srgb") || format->format == GALVAN_FORMAT_RGB9E5_FLOAT;
  bool is_writable =
      !texture->info.read_only && !format->is_depth && (gpu->is_apple || !needs_apple);
  bool has_atomics = is_writable && gv_objc.version.major >= 14 && !gpu->is_paravirtual &&
                     texture->info.level_count == 1 && format->kind != GALVAN_NUMBER_FLOAT &&
                     ((format->size == 4 && !format->channels[1]) ||
                      (format->format == GALVAN_FORMAT_RG32_UINT &&
                       (gpu->limits.features & GALVAN_FEATURE_INT64_ATOMICS)));
  return GV_MTLTextureUsageShaderRead | GV_MTLTextureUsagePixelFormatView |
         (is_writable ? GV_MTLTextureUsageShaderWrite : 0) |
         (has_atomics ? GV_MTLTextureUsageShaderAtomic : 0);
}

static gv_id_t new_descriptor(const gv_metal_gpu_t* gpu, const galvan_backend_texture_t* texture,
                              uint64_t storage) {
  const galvan_texture_info_t* info = &texture->info;
  gv_id_t descriptor = gv_objc_new("MTLTextureDescriptor");
  gv_send_set_texture_type(descriptor, types[info->type]);
  gv_send_set_pixel_format(descriptor, info->format);
  gv_send_set_width(descriptor, info->size.x);
  gv_send_set_height(descriptor, info->size.y);
  gv_send_set_depth(descriptor, info->size.z / slices_of(info));
  gv_send_set_array_length(descriptor, slices_of(info) / faces_of(info->type));
  gv_send_set_level_count(descriptor, info->level_count);
  gv_send_set_storage_mode(descriptor, storage);
  gv_send_set_usage(descriptor, usage_of(gpu, texture));
  return descriptor;
}

static galvan_status_t make_over_buffer(const gv_metal_gpu_t* gpu,
                                        galvan_backend_texture_t* texture) {
  const gv_metal_memory_t* memory = gv_metal_span_memory(texture->span);
  uint64_t alignment = texture->info.type == GALVAN_TEXTURE_BUFFER
                           ? gv_send_texture_buffer_alignment(gpu->handle, texture->info.format)
                           : gv_send_linear_alignment(gpu->handle, texture->info.format);
  uint64_t pitch =
      texture->info.size.y > 1 ? texture->row_pitch : gv_align_up(texture->row_pitch, alignment);
  if ((texture->span.offset | pitch) % alignment ||
      texture->span.offset + pitch * texture->info.size.y > memory->length) {
    return galvan_status_create(GALVAN_INVALID_ARGUMENT,
                                "on '%s', a texture over a buffer needs whole rows, and an offset "
                                "and a row pitch that are multiples of %" PRIu64,
                                gpu->info.name, alignment);
  }
  gv_id_t descriptor = new_descriptor(gpu, texture, gv_send_storage_mode(memory->buffer));
  if (descriptor)
    texture->state =
        gv_send_new_buffer_texture(memory->buffer, descriptor, texture->span.offset, pitch);
  gv_objc_release(descriptor);
  return NULL;
}

static gv_id_t new_view(const galvan_backend_texture_t* view) {
  uint8_t channels[4];
  for (size_t i = 0; i < 4; i++)
    channels[i] = (uint8_t)strcspn("01rgba", (char[]){view->swizzle[i], 0});
  return gv_send_new_view(view->parent->state, view->info.format, types[view->info.type],
                          (gv_ns_range_t){view->first_level, view->info.level_count},
                          (gv_ns_range_t){view->first_slice, slices_of(&view->info)},
                          (gv_mtl_swizzle_t){channels[0], channels[1], channels[2], channels[3]});
}

static galvan_status_t import(const gv_metal_device_t* device, galvan_backend_texture_t* texture) {
  gv_id_t handle = texture->native.handle;
  GALVAN_TRY(gv_metal_check_native(device, texture->native, GALVAN_NATIVE_METAL_TEXTURE));
  galvan_texture_type_t type = gv_metal_texture_type(gv_send_texture_type(handle));
  if (!type)
    return galvan_status_create(GALVAN_UNSUPPORTED, "multisampled textures are not supported");
  uint64_t z =
      gv_send_texture_depth(handle) * gv_send_texture_array_length(handle) * faces_of(type);
  texture->info = (galvan_texture_info_t){type,
                                          (galvan_format_t)gv_send_pixel_format(handle),
                                          {(uint32_t)gv_send_texture_width(handle),
                                           (uint32_t)gv_send_texture_height(handle), (uint32_t)z},
                                          (uint32_t)gv_send_level_count(handle)};
  texture->state = gv_objc_retain(handle);
  return NULL;
}

static galvan_status_t obtain(const gv_metal_device_t* device, galvan_backend_texture_t* texture) {
  if (texture->native.kind) return import(device, texture);
  GALVAN_TRY(check_format(device->gpu, galvan_format_info(texture->info.format)));
  if (texture->parent) {
    texture->state = new_view(texture);
  } else if (texture->span.memory) {
    GALVAN_TRY(make_over_buffer(device->gpu, texture));
  } else {
    gv_id_t descriptor = new_descriptor(device->gpu, texture, GV_MTLStorageModePrivate);
    if (descriptor) texture->state = gv_send_new_texture(device->gpu->handle, descriptor);
    gv_objc_release(descriptor);
  }
  if (texture->state) return NULL;
  return galvan_status_create(
      GALVAN_RESOURCE_EXHAUSTED, "'%s' has no memory for a texture of %u x %u x %u",
      device->gpu->info.name, texture->info.size.x, texture->info.size.y, texture->info.size.z);
}

static bool has_ids(const gv_metal_device_t* device) {
  return device->gpu->limits.features & GALVAN_FEATURE_DEVICE_ADDRESSES;
}

galvan_status_t gv_metal_texture_create(void* state, galvan_backend_texture_t* texture) {
  void* pool = gv_objc_push();
  galvan_status_t status = obtain(state, texture);
  if (!status) {
    texture->kernels_only_read =
        !(gv_send_texture_usage(texture->state) & GV_MTLTextureUsageShaderWrite);
    if (has_ids(state)) texture->id = gv_send_texture_id(texture->state).bits;
  }
  gv_objc_pop(pool);
  return status;
}

static void release(gv_id_t object) {
  void* pool = gv_objc_push();
  gv_objc_release(object);
  gv_objc_pop(pool);
}

void gv_metal_texture_destroy(void* state, const galvan_backend_texture_t* texture) {
  (void)state;
  release(texture->state);
}

// Samplers ----------------------------------------------------------------------------------------

static void describe_sampler(gv_id_t descriptor, const galvan_sampler_options_t* options) {
  gv_send_set_min_filter(descriptor, options->min_filter);
  gv_send_set_mag_filter(descriptor, options->mag_filter);
  gv_send_set_mip_filter(descriptor, options->mip_filter);
  gv_send_set_s_address(descriptor, options->address[0]);
  gv_send_set_t_address(descriptor, options->address[1]);
  gv_send_set_r_address(descriptor, options->address[2]);
  gv_send_set_border_color(descriptor, options->border_color);
  gv_send_set_compare(descriptor, options->compare);
  gv_send_set_anisotropy(descriptor, GV_MAX(options->max_anisotropy, 1));
  gv_send_set_normalized(descriptor, (gv_bool_t)!options->is_pixel);
  gv_send_set_lod_min(descriptor, options->clamps_lod ? options->lod_min : 0);
  gv_send_set_lod_max(descriptor, options->clamps_lod ? options->lod_max : FLT_MAX);
  if (options->reduction) gv_send_set_reduction(descriptor, options->reduction);
}

static galvan_status_t make_sampler(const gv_metal_device_t* device, gv_id_t descriptor,
                                    galvan_backend_sampler_t* sampler) {
  if (sampler->options.reduction &&
      !(gv_objc_can(descriptor, GV_METHOD_set_reduction) &&
        gv_send_supports_family(device->gpu->handle, GV_MTLGPUFamilyApple10))) {
    return galvan_status_create(GALVAN_UNSUPPORTED,
                                "a sampler's reduction needs macOS 26 and the family apple10");
  }
  describe_sampler(descriptor, &sampler->options);
  gv_send_set_supports_ids(descriptor, (gv_bool_t)has_ids(device));
  if (descriptor) sampler->state = gv_send_new_sampler(device->gpu->handle, descriptor);
  if (!sampler->state)
    return galvan_status_create(GALVAN_RESOURCE_EXHAUSTED, "Metal could not make a sampler");
  if (has_ids(device)) sampler->id = gv_send_sampler_id(sampler->state).bits;
  return NULL;
}

galvan_status_t gv_metal_sampler_create(void* state, galvan_backend_sampler_t* sampler) {
  void* pool = gv_objc_push();
  gv_id_t descriptor = gv_objc_new("MTLSamplerDescriptor");
  galvan_status_t status = make_sampler(state, descriptor, sampler);
  gv_objc_release(descriptor);
  gv_objc_pop(pool);
  return status;
}

void gv_metal_sampler_destroy(void* state, const galvan_backend_sampler_t* sampler) {
  (void)state;
  release(sampler->state);
}

// Copies ------------------------------------------------------------------------------------------

// Where Metal finds plane `z` of one side of a copy.
typedef struct place_t {
  gv_id_t object;
  uint64_t slice_or_offset;
  gv_mtl_origin_t origin;
} place_t;

static place_t place_of(const galvan_backend_texels_t* side, galvan_backend_span_t span,
                        uint32_t z) {
  if (!side->texture)
    return (place_t){gv_metal_span_memory(span)->buffer, span.offset + z * side->plane_pitch};
  bool is_3d = side->texture->info.type == GALVAN_TEXTURE_3D;
  z += side->origin.z;
  return (place_t){
      side->texture->state, is_3d ? 0 : z, {side->origin.x, side->origin.y, is_3d ? z : 0}};
}

// A blit takes one slice, so this takes one plane of any type.
static void copy_plane(const gv_metal_encoder_t* encoder, const galvan_backend_command_t* command,
                       uint32_t z) {
  const galvan_backend_texels_t *source = &command->texels->source,
                                *target = &command->texels->target;
  place_t from = place_of(source, galvan_backend_resolve(encoder->work, command->source), z);
  place_t to = place_of(target, galvan_backend_resolve(encoder->work, command->target), z);
  gv_mtl_size_t size = {command->texels->size.x, command->texels->size.y, 1};
  if (!source->texture) {
    gv_send_copy_to_texture(encoder->blit, from.object, from.slice_or_offset, source->row_pitch, 0,
                            size, to.object, to.slice_or_offset, target->level, to.origin);
  } else if (!target->texture) {
    gv_send_copy_from_texture(encoder->blit, from.object, from.slice_or_offset, source->level,
                              from.origin, size, to.object, to.slice_or_offset, target->row_pitch,
                              0);
  } else {
    gv_send_copy_texture(encoder->blit, from.object, from.slice_or_offset, source->level,
                         from.origin, size, to.object, to.slice_or_offset, target->level,
                         to.origin);
  }
}

galvan_status_t gv_metal_encode_texels(gv_metal_encoder_t* encoder,
                                       const galvan_backend_command_t* command) {
  GALVAN_TRY(gv_metal_encoder_open_blit(encoder));
  if (command->kind == GALVAN_COMMAND_GENERATE_MIPMAPS) {
    gv_send_generate_mipmaps(encoder->blit, command->texels->target.texture->state);
    return NULL;
  }
  for (uint32_t z = 0; z < command->texels->size.z; z++) copy_plane(encoder, command, z);
  return NULL;
}
