// A texture is plain memory, which kernels can always address themselves. The units get a 2D
// texture with one level, if it is aligned for them and they convert its format exactly.
#include "drivers/cuda/texture.h"

#include <string.h>

#include "base/memory.h"
#include "stdlib/texture/layout.h"

enum { ADDRESS_ALIGNMENT = 512, PITCH_ALIGNMENT = 32, LARGEST_PITCH = 1 << 20 };
enum { LARGEST_TEXEL = 8 };  // Plain loads of a wider one are faster.

static const struct {
  galvan_scalar_t stored;
  uint32_t encoding;
  int format;
} formats[] = {
    {GALVAN_SCALAR_UINT8, GV_ENCODING_UNORM, GV_CU_AD_FORMAT_UNSIGNED_INT8},
    {GALVAN_SCALAR_UINT16, GV_ENCODING_UNORM, GV_CU_AD_FORMAT_UNSIGNED_INT16},
    {GALVAN_SCALAR_FLOAT16, GV_ENCODING_FLOAT, GV_CU_AD_FORMAT_HALF},
    {GALVAN_SCALAR_FLOAT32, GV_ENCODING_FLOAT, GV_CU_AD_FORMAT_FLOAT},
};

static const gv_cu_texture_t ways[GV_UNIT_COUNT] = {
    [GV_UNIT_READ] = {{GV_CU_TR_ADDRESS_MODE_BORDER, GV_CU_TR_ADDRESS_MODE_BORDER},
                      GV_CU_TR_FILTER_MODE_POINT},
    [GV_UNIT_READ_TO_EDGE] = {{GV_CU_TR_ADDRESS_MODE_CLAMP, GV_CU_TR_ADDRESS_MODE_CLAMP},
                              GV_CU_TR_FILTER_MODE_POINT},
    [GV_UNIT_FILTER_TO_EDGE] = {{GV_CU_TR_ADDRESS_MODE_CLAMP, GV_CU_TR_ADDRESS_MODE_CLAMP},
                                GV_CU_TR_FILTER_MODE_LINEAR},
    [GV_UNIT_FILTER_TO_ZERO] = {{GV_CU_TR_ADDRESS_MODE_BORDER, GV_CU_TR_ADDRESS_MODE_BORDER},
                                GV_CU_TR_FILTER_MODE_LINEAR},
};

// CUDA's number for the format of each channel, or 0 if the units cannot have the texture.
static int find_format(const galvan_backend_texture_t* texture,
                       const galvan_format_info_t* format) {
  const gv_texture_layout_t* layout = texture->layout;
  if (texture->info.type != GALVAN_TEXTURE_2D || layout->level_count > 1 ||
      layout->texels % ADDRESS_ALIGNMENT || layout->row_pitch % PITCH_ALIGNMENT ||
      layout->row_pitch > LARGEST_PITCH || format->size > LARGEST_TEXEL ||
      strlen(format->channels) != format->stored_count) {
    return 0;
  }
  for (size_t i = 0; i < GV_COUNT(formats); i++) {
    if (formats[i].stored == format->stored &&
        formats[i].encoding == (layout->traits >> GV_TRAIT_ENCODING & 15)) {
      return formats[i].format;
    }
  }
  return 0;
}

galvan_status_t gv_cuda_texture_create(void* state, galvan_backend_texture_t* texture) {
  gv_cuda_device_t* device = state;
  gv_texture_layout_t* layout = texture->layout;
  const galvan_format_info_t* format = galvan_format_info(texture->info.format);
  gv_cu_resource_t resource = {.type = GV_CU_RESOURCE_TYPE_PITCH2D,
                               .address = layout->texels,
                               .format = find_format(texture, format),
                               .channel_count = format->stored_count,
                               .width = layout->width,
                               .height = layout->height,
                               .pitch = layout->row_pitch};
  if (!resource.format || !device->uses_texture_units) return NULL;
  gv_cu_result_t result = 0;
  gv_cuda_scope_t scope = gv_cuda_enter(device);
  for (size_t i = 0; !result && i < GV_UNIT_COUNT; i++) {
    unsigned long long object = 0;
    result = gv_cu.texture_create(&object, &resource, &ways[i], NULL);
    layout->units[i] = result ? 0 : object;
  }
  gv_cuda_leave(scope);
  if (result) gv_cuda_texture_destroy(state, texture);
  if (!result) layout->traits |= UINT64_C(1) << GV_TRAIT_HAS_UNITS;
  return gv_cuda_check(device, result, "creating a texture object");
}

void gv_cuda_texture_destroy(void* state, const galvan_backend_texture_t* texture) {
  const gv_texture_layout_t* layout = texture->layout;
  gv_cuda_scope_t scope = gv_cuda_enter(state);
  for (size_t i = 0; i < GV_UNIT_COUNT; i++) {
    if (layout->units[i]) gv_cu.texture_destroy(layout->units[i]);
  }
  gv_cuda_leave(scope);
}
