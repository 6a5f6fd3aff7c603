// MTLTexture and MTLSamplerState.
#include "metal/resources.h"

static uint32_t narrow(NSUInteger number) { return (uint32_t)MIN(number, UINT32_MAX - 1ul); }

static galvan_texture_type_t type_of(MTLTextureType type) {
  static const galvan_texture_type_t types[] = {
      [MTLTextureType1D] = GALVAN_TEXTURE_1D,
      [MTLTextureType1DArray] = GALVAN_TEXTURE_1D_ARRAY,
      [MTLTextureType2D] = GALVAN_TEXTURE_2D,
      [MTLTextureType2DArray] = GALVAN_TEXTURE_2D_ARRAY,
      [MTLTextureTypeCube] = GALVAN_TEXTURE_CUBE,
      [MTLTextureTypeCubeArray] = GALVAN_TEXTURE_CUBE_ARRAY,
      [MTLTextureType3D] = GALVAN_TEXTURE_3D,
      [MTLTextureTypeTextureBuffer] = GALVAN_TEXTURE_BUFFER};
  SDK_REQUIRE(type < SDK_COUNT(types) && types[type],
              "Galvan does not have multisample textures, or the texture type %lu", type);
  return types[type];
}

static const galvan_format_info_t* format_of(MTLPixelFormat format) {
  const galvan_format_info_t* info = galvan_format_info((galvan_format_t)narrow(format));
  SDK_REQUIRE(
      info,
      "Galvan does not have the pixel format %lu; it has no compressed, video or stencil formats",
      format);
  return info;
}

static NSUInteger faces_of(MTLTextureType type) {
  return type == MTLTextureTypeCube || type == MTLTextureTypeCubeArray ? 6 : 1;
}

NSUInteger mtl_slice_count(MTLTexture* self) {
  return self->descriptor->array_length * faces_of(self->descriptor->texture_type);
}

static galvan_texture_options_t options_of(const MTLTextureDescriptor* descriptor) {
  SDK_REQUIRE(descriptor, "newTexture: the descriptor is nil");
  SDK_REQUIRE(
      descriptor->width && descriptor->height && descriptor->depth && descriptor->array_length &&
          descriptor->mipmap_level_count,
      "newTexture: the width, height, depth, arrayLength and mipmapLevelCount must not be zero");
  SDK_REQUIRE(descriptor->sample_count == 1, "Galvan does not have multisample textures");
  bool is_3d = descriptor->texture_type == MTLTextureType3D;
  SDK_REQUIRE(is_3d ? descriptor->array_length == 1 : descriptor->depth == 1,
              "newTexture: only a 3D texture has a depth, and only others have an arrayLength");
  NSUInteger slices = narrow(descriptor->array_length) * faces_of(descriptor->texture_type);
  return (galvan_texture_options_t){sizeof(galvan_texture_options_t),
                                    type_of(descriptor->texture_type),
                                    format_of(descriptor->pixel_format)->format,
                                    {narrow(descriptor->width), narrow(descriptor->height),
                                     narrow(is_3d ? descriptor->depth : slices)},
                                    narrow(descriptor->mipmap_level_count)};
}

MTLTextureDescriptor* mtl_describe_texture(MTLTextureType type, MTLPixelFormat format,
                                           NSUInteger width, NSUInteger height, bool has_levels) {
  MTLTextureDescriptor* descriptor = ns_temporary(&MTLTextureDescriptor_class);
  descriptor->texture_type = type;
  descriptor->pixel_format = format;
  descriptor->width = width;
  descriptor->height = height;
  if (has_levels) descriptor->mipmap_level_count = 64 - __builtin_clzl(width | height | 1);
  return descriptor;
}

MTLTextureDescriptor* mtl_describe_texture_buffer(MTLPixelFormat format, NSUInteger width,
                                                  MTLResourceOptions options,
                                                  MTLTextureUsage usage) {
  MTLTextureDescriptor* descriptor =
      mtl_describe_texture(MTLTextureTypeTextureBuffer, format, width, 1, false);
  descriptor->resource_options = options;
  descriptor->usage = usage;
  return descriptor;
}

static NSUInteger first_level_size(const galvan_texture_options_t* options) {
  return (NSUInteger)options->size.x * options->size.y * options->size.z *
         galvan_format_info(options->format)->size;
}

// All further levels together are smaller than the first.
NSUInteger mtl_texture_size(MTLTextureDescriptor* descriptor) {
  galvan_texture_options_t options = options_of(descriptor);
  return first_level_size(&options) * MIN(options.level_count, 2u);
}

static MTLTexture* adopt(galvan_texture_t* texture, MTLTextureDescriptor* descriptor) {
  MTLTexture* self = RT_NEW(MTLTexture);
  self->texture = texture;
  self->descriptor = rt_clone(descriptor, sizeof *descriptor);
  self->resource.resource_options = descriptor->resource_options;
  return self;
}

static void apply_swizzle(MTLTexture* self, galvan_texture_t* base, galvan_view_options_t view) {
  MTLTextureSwizzleChannels wanted = self->descriptor->swizzle;
  const MTLTextureSwizzle channels[] = {wanted.red, wanted.green, wanted.blue, wanted.alpha};
  char letters[5] = "";
  for (size_t i = 0; i < 4; i++) letters[i] = "01rgba?"[MIN(channels[i], 6)];
  if (strcmp(letters, "rgba") != 0) view.swizzle = letters;
  if (!view.swizzle && !view.format) return;
  galvan_texture_t* earlier = self->texture;
  mtl_check(galvan_texture_create_view(base, &view, &self->texture), "newTextureView");
  galvan_texture_release(earlier);
}

// Metal does not promise zeros, but a Mac gives them, and programs rely on that.
static galvan_status_t clear(galvan_texture_t* texture, const galvan_texture_options_t* options) {
  void* zeros = calloc(first_level_size(options), 1);
  galvan_status_t status =
      zeros ? NULL : galvan_status_create(GALVAN_RESOURCE_EXHAUSTED, "out of memory");
  for (uint32_t level = 0; !status && level < options->level_count; level++) {
    status = galvan_texture_write(galvan_level(texture, level), zeros, 0);
  }
  free(zeros);
  return status;
}

MTLTexture* mtl_new_texture(MTLTextureDescriptor* descriptor) {
  galvan_texture_options_t options = options_of(descriptor);
  galvan_texture_t* texture;
  if (!mtl_found_memory(galvan_texture_create(mtl_device->device, &options, &texture),
                        "newTexture"))
    return nil;
  MTLTexture* self = adopt(texture, descriptor);
  if (!mtl_found_memory(clear(texture, &options), "newTexture")) return ns_discard(self);
  self->resource.allocated_size = mtl_texture_size(descriptor);
  apply_swizzle(self, texture, (galvan_view_options_t){sizeof(galvan_view_options_t)});
  return self;
}

MTLTexture* mtl_new_buffer_texture(MTLBuffer* buffer, MTLTextureDescriptor* descriptor,
                                   NSUInteger offset, NSUInteger row_pitch) {
  galvan_texture_options_t options = options_of(descriptor);
  mtl_buffer_check(buffer, offset, 0, "newTexture");
  options.range = mtl_buffer_tail(buffer, offset);
  options.row_pitch = options.type == GALVAN_TEXTURE_BUFFER ? 0 : row_pitch;
  galvan_texture_t* texture;
  mtl_check(galvan_texture_create(mtl_device->device, &options, &texture), "newTexture");
  MTLTexture* self = adopt(texture, descriptor);
  self->resource.resource_options = buffer->resource.resource_options;
  self->buffer = objc_retain(buffer);
  self->buffer_offset = offset;
  self->buffer_bytes_per_row = row_pitch;
  apply_swizzle(self, texture, (galvan_view_options_t){sizeof(galvan_view_options_t)});
  return self;
}

MTLTexture* mtl_new_view(MTLTexture* self, MTLPixelFormat format, MTLTextureType type,
                         NSRange levels, NSRange slices, MTLTextureSwizzleChannels swizzle) {
  SDK_REQUIRE(levels.length && slices.length,
              "newTextureView: the levels and the slices must not be empty");
  MTLTexture* view = adopt(NULL, self->descriptor);
  MTLTextureDescriptor* descriptor = view->descriptor;
  descriptor->swizzle = swizzle;
  galvan_view_options_t options = {sizeof options, type_of(type), format_of(format)->format,
                                   narrow(levels.location), narrow(levels.length)};
  if (type != MTLTextureType3D) {
    options.first_slice = narrow(slices.location);
    options.slice_count = narrow(slices.length);
  }
  apply_swizzle(view, self->texture, options);
  galvan_size_t size = galvan_texture_info(view->texture)->size;
  descriptor->texture_type = type;
  descriptor->pixel_format = format;
  descriptor->width = size.x;
  descriptor->height = size.y;
  descriptor->depth = type == MTLTextureType3D ? size.z : 1;
  descriptor->array_length = slices.length / faces_of(type);
  descriptor->mipmap_level_count = levels.length;
  view->resource.resource_options = self->resource.resource_options;
  view->parent_texture = objc_retain(self);
  view->parent_relative_level = levels.location;
  view->parent_relative_slice = slices.location;
  return view;
}

MTLTexture* mtl_new_whole_view(MTLTexture* self, MTLPixelFormat format) {
  return mtl_new_view(self, format, self->descriptor->texture_type,
                      NSMakeRange(0, self->descriptor->mipmap_level_count),
                      NSMakeRange(0, mtl_slice_count(self)), MTLTextureSwizzleChannelsDefault);
}

MTLResourceID mtl_texture_id(MTLTexture* self) {
  MTLResourceID result;
  mtl_check(galvan_texture_id(self->texture, &result._impl), "gpuResourceID");
  return result;
}

galvan_region_t mtl_texels_plane(const mtl_texels_t* texels, NSUInteger plane, const char* method) {
  SDK_REQUIRE(texels->texture, "%s: the texture is nil", method);
  MTLRegion region = texels->region;
  bool is_3d = texels->texture->descriptor->texture_type == MTLTextureType3D;
  SDK_REQUIRE(is_3d ? !texels->slice : !region.origin.z && region.size.depth == 1,
              "%s: only a 3D texture has a depth, and only others have slices", method);
  return (galvan_region_t){texels->texture->texture,
                           narrow(texels->level),
                           {narrow(region.origin.x), narrow(region.origin.y),
                            narrow(region.origin.z + texels->slice + plane)},
                           {narrow(region.size.width), narrow(region.size.height), 1}};
}

void mtl_texture_transfer(mtl_texels_t texels, const void* bytes, bool is_writing) {
  const char* method = is_writing ? "replaceRegion" : "getBytes";
  SDK_REQUIRE(!mtl_is_private(&texels.texture->resource),
              "%s: the host cannot reach a private texture; copy it with a blit", method);
  for (NSUInteger z = 0; !mtl_is_empty(texels.region.size) && z < texels.region.size.depth; z++) {
    galvan_region_t plane = mtl_texels_plane(&texels, z, method);
    char* rows = (char*)bytes + z * texels.image_pitch;
    mtl_check(is_writing ? galvan_texture_write(plane, rows, texels.row_pitch)
                         : galvan_texture_read(plane, rows, texels.row_pitch),
              method);
  }
}

// Samplers ----------------------------------------------------------------------------------------

static MTLSamplerState* new_sampler(galvan_sampler_options_t options, float lod_min,
                                    float lod_max) {
  MTLSamplerState* self = RT_NEW(MTLSamplerState);
  self->options = options;
  self->options.lod_min = lod_min;
  self->options.lod_max = lod_max;
  self->options.clamps_lod = lod_min != 0 || lod_max != FLT_MAX;
  mtl_check(galvan_sampler_create(mtl_device->device, &self->options, &self->sampler),
            "newSamplerState");
  return self;
}

// Galvan's enumerations have Metal's values.
MTLSamplerState* mtl_new_sampler(MTLSamplerDescriptor* descriptor) {
  SDK_REQUIRE(descriptor, "newSamplerState: the descriptor is nil");
  SDK_REQUIRE(descriptor->lod_bias == 0, "Galvan's SDK does not have a sampler's lodBias");
  galvan_sampler_options_t options = {
      sizeof options,
      descriptor->min_filter,
      descriptor->mag_filter,
      descriptor->mip_filter,
      {descriptor->s_address_mode, descriptor->t_address_mode, descriptor->r_address_mode},
      descriptor->border_color,
      descriptor->compare_function,
      descriptor->reduction_mode,
      narrow(descriptor->max_anisotropy),
      .is_pixel = !descriptor->normalized_coordinates};
  MTLSamplerState* self =
      new_sampler(options, descriptor->lod_min_clamp, descriptor->lod_max_clamp);
  self->label = objc_retain(descriptor->label);
  self->supports_argument_buffers = descriptor->support_argument_buffers;
  return self;
}

MTLSamplerState* mtl_clamped_sampler(MTLSamplerState* self, float lod_min, float lod_max) {
  return self ? objc_autorelease(new_sampler(self->options, lod_min, lod_max)) : nil;
}

MTLResourceID mtl_sampler_id(MTLSamplerState* self) {
  SDK_REQUIRE(self->supports_argument_buffers,
              "a sampler in an argument buffer needs supportArgumentBuffers in its descriptor");
  MTLResourceID result;
  mtl_check(galvan_sampler_id(self->sampler, &result._impl), "gpuResourceID");
  return result;
}
