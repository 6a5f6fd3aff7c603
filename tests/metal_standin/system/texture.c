// MTLTexture and MTLSamplerState, which are textures and samplers of the cpu driver. That driver
// keeps Metal's rules on sizes, views and regions, so its refusals count as broken rules.
#include <stdio.h>

#include "metal_standin/system/gpu.h"

static const char* const type_names[] = {
    [GALVAN_TEXTURE_1D] = "1D",     [GALVAN_TEXTURE_1D_ARRAY] = "1DArray",
    [GALVAN_TEXTURE_2D] = "2D",     [GALVAN_TEXTURE_2D_ARRAY] = "2DArray",
    [GALVAN_TEXTURE_CUBE] = "Cube", [GALVAN_TEXTURE_CUBE_ARRAY] = "CubeArray",
    [GALVAN_TEXTURE_3D] = "3D",     [GALVAN_TEXTURE_BUFFER] = "TextureBuffer",
};

uint64_t metal_texture_type(galvan_texture_type_t type) {
  char name[48];
  snprintf(name, sizeof name, "MTLTextureType%s", type_names[type]);
  return constant(name);
}

static galvan_texture_type_t type_of(uint64_t metal_type) {
  for (size_t type = GALVAN_TEXTURE_1D; type < COUNT(type_names); type++) {
    if (metal_texture_type(type) == metal_type) return type;
  }
  fail("the stand-in has no multisampled textures");
}

static uint32_t faces_of(galvan_texture_type_t type) {
  return strstr(type_names[type], "Cube") ? 6 : 1;
}

// What a descriptor's setter was given, or else Metal's default.
static uint64_t setting(const object_t* descriptor, const char* setter, uint64_t otherwise) {
  return find_property(descriptor, setter) ? get(descriptor, setter).number : otherwise;
}

// Textures ----------------------------------------------------------------------------------------

static void destroy_texture(object_t* object) { galvan_texture_release(texture_of(object)); }

static object_t* new_texture(object_t* device, galvan_texture_t* texture, uint64_t usage,
                             object_t* buffer) {
  const galvan_texture_info_t* info = galvan_texture_info(texture);
  const char* format = galvan_format_info(info->format)->name;
  bool is_written = usage & constant("MTLTextureUsageShaderWrite"),
       is_3d = info->type == GALVAN_TEXTURE_3D;
  require(is_apple_silicon(device) || !strstr(format, "_xr"), "only Apple GPUs have %s", format);
  require(!is_written ||
              (!strstr(format, "depth") && (is_apple_silicon(device) || !strstr(format, "_srgb"))),
          "this GPU cannot write %s", format);
  object_t* object = create("MTLTexture", sizeof texture, destroy_texture);
  *(galvan_texture_t**)object->data = texture;
  put_object(object, "device", retain(device));
  put_object(object, "buffer", retain(buffer));
  put_number(object, "textureType", metal_texture_type(info->type));
  put_number(object, "pixelFormat", info->format);
  put_number(object, "width", info->size.x);
  put_number(object, "height", info->size.y);
  put_number(object, "depth", is_3d ? info->size.z : 1);
  put_number(object, "arrayLength", is_3d ? 1 : info->size.z / faces_of(info->type));
  put_number(object, "mipmapLevelCount", info->level_count);
  put_number(object, "usage", usage);
  return object;
}

static object_t* new_described(object_t* device, const object_t* descriptor, object_t* buffer,
                               galvan_range_t range, uint64_t row_pitch) {
  galvan_texture_type_t type =
      type_of(setting(descriptor, "setTextureType:", constant("MTLTextureType2D")));
  uint64_t depth = setting(descriptor, "setDepth:", 1),
           length = setting(descriptor, "setArrayLength:", 1);
  require(type == GALVAN_TEXTURE_3D ? length == 1 : depth == 1,
          "only a 3D texture has a depth, and it is no array");
  galvan_texture_t* texture;
  expect_success(galvan_texture_create(
      cpu(),
      GALVAN_OPTIONS(
          galvan_texture_options_t, .type = type,
          .format = setting(descriptor, "setPixelFormat:", 0),
          .size = {setting(descriptor, "setWidth:", 1), setting(descriptor, "setHeight:", 1),
                   depth * length * faces_of(type)},
          .level_count = setting(descriptor, "setMipmapLevelCount:", 1), .range = range,
          .row_pitch = row_pitch),
      &texture));
  return new_texture(device, texture,
                     setting(descriptor, "setUsage:", constant("MTLTextureUsageShaderRead")),
                     buffer);
}

static void new_with_descriptor(message_t* message) {
  message->result.object =
      new_described(message->self, message->arguments[0].object, NULL, (galvan_range_t){0}, 0);
}

static uint64_t alignment_on(const object_t* device) { return is_apple_silicon(device) ? 16 : 256; }

static void minimum_alignment(message_t* message) {
  message->result.number = alignment_on(message->self);
}

static void new_over_buffer(message_t* message) {
  object_t *device = get(message->self, "device").object,
           *descriptor = message->arguments[0].object;
  uint64_t offset = message->arguments[1].number, pitch = message->arguments[2].number;
  require((offset | pitch) % alignment_on(device) == 0,
          "the offset and bytesPerRow must be aligned");
  require(offset + pitch * setting(descriptor, "setHeight:", 1) <= buffer_of(message->self)->length,
          "the texture's rows reach past its buffer");
  require(get(descriptor, "setStorageMode:").number == get(message->self, "storageMode").number,
          "a texture must have its buffer's storage mode");
  galvan_range_t range = galvan_range(buffer_of(message->self)->for_kernels, offset, GALVAN_WHOLE);
  message->result.object = new_described(device, descriptor, message->self, range, pitch);
}

static void new_view(message_t* message) {
  static const char* const channels[] = {"Zero", "One", "Red", "Green", "Blue", "Alpha"};
  const value_t* arguments = message->arguments;
  uint64_t usage = get(message->self, "usage").number;
  require(arguments[0].number == get(message->self, "pixelFormat").number ||
              (usage & constant("MTLTextureUsagePixelFormatView")),
          "a view of another format needs MTLTextureUsagePixelFormatView");
  char swizzle[5] = "", name[48];
  for (size_t i = 0; i < 4 * COUNT(channels); i++) {
    snprintf(name, sizeof name, "MTLTextureSwizzle%s", channels[i / 4]);
    if ((arguments[4].number >> 8 * (i % 4) & 0xff) == constant(name))
      swizzle[i % 4] = "01rgba"[i / 4];
  }
  galvan_texture_t* view;
  expect_success(galvan_texture_create_view(
      texture_of(message->self),
      GALVAN_OPTIONS(galvan_view_options_t, type_of(arguments[1].number), arguments[0].number,
                     arguments[2].words[0], arguments[2].words[1], arguments[3].words[0],
                     arguments[3].words[1], swizzle),
      &view));
  message->result.object = new_texture(get(message->self, "device").object, view, usage,
                                       get(message->self, "buffer").object);
}

static void texture_id(message_t* message) {
  expect_success(galvan_texture_id(texture_of(message->self), &message->result.number));
}

// Samplers ----------------------------------------------------------------------------------------

static void destroy_sampler(object_t* object) { galvan_sampler_release(sampler_of(object)); }

static float real_setting(const object_t* descriptor, const char* setter) {
  float real;
  memcpy(&real, &(uint64_t){get(descriptor, setter).number}, sizeof real);
  return real;
}

// The enumerators are found by name, so that the driver's use of Galvan's numbers is checked.
static void set_option(galvan_sampler_options_t* options, const char* option,
                       const object_t* descriptor, const char* setter, const char* prefix,
                       const char* const names[][2]) {
  for (char name[64]; (*names)[0]; names++) {
    snprintf(name, sizeof name, "%s%s", prefix, (*names)[0]);
    if (constant(name) == get(descriptor, setter).number) {
      expect_success(galvan_sampler_options_set(options, option, (*names)[1]));
    }
  }
}

static void new_sampler(message_t* message) {
  static const char* const filters[][2] = {{"Nearest", "nearest"}, {"Linear", "linear"}, {0}};
  static const char* const addresses[][2] = {
      {"MirrorClampToEdge", "mirror_clamp_to_edge"}, {"Repeat", "repeat"},
      {"MirrorRepeat", "mirrored_repeat"},           {"ClampToZero", "clamp_to_zero"},
      {"ClampToBorderColor", "clamp_to_border"},     {0}};
  static const char* const borders[][2] = {
      {"OpaqueBlack", "opaque_black"}, {"OpaqueWhite", "opaque_white"}, {0}};
  static const char* const compares[][2] = {{"Less", "less"},
                                            {"Equal", "equal"},
                                            {"LessEqual", "less_equal"},
                                            {"Greater", "greater"},
                                            {"NotEqual", "not_equal"},
                                            {"GreaterEqual", "greater_equal"},
                                            {"Always", "always"},
                                            {0}};
  const object_t* given = message->arguments[0].object;
  galvan_sampler_options_t options = {
      sizeof options,
      .max_anisotropy = setting(given, "setMaxAnisotropy:", 1),
      .lod_min = real_setting(given, "setLodMinClamp:"),
      .lod_max = real_setting(given, "setLodMaxClamp:"),
      .clamps_lod = find_property(given, "setLodMaxClamp:"),
      .is_pixel = !setting(given, "setNormalizedCoordinates:", true)};
  require(options.max_anisotropy, "maxAnisotropy is at least 1");
  set_option(&options, "min_filter", given, "setMinFilter:", "MTLSamplerMinMagFilter", filters);
  set_option(&options, "mag_filter", given, "setMagFilter:", "MTLSamplerMinMagFilter", filters);
  set_option(&options, "mip_filter", given, "setMipFilter:", "MTLSamplerMipFilter", filters);
  set_option(&options, "s_address", given, "setSAddressMode:", "MTLSamplerAddressMode", addresses);
  set_option(&options, "t_address", given, "setTAddressMode:", "MTLSamplerAddressMode", addresses);
  set_option(&options, "r_address", given, "setRAddressMode:", "MTLSamplerAddressMode", addresses);
  set_option(&options, "border_color", given, "setBorderColor:", "MTLSamplerBorderColor", borders);
  set_option(&options, "compare_func", given, "setCompareFunction:", "MTLCompareFunction",
             compares);
  object_t* object = message->result.object =
      create("MTLSamplerState", sizeof(void*), destroy_sampler);
  expect_success(galvan_sampler_create(cpu(), &options, object->data));
  put_object(object, "device", retain(message->self));
  put_number(object, "has an id", get(given, "setSupportArgumentBuffers:").number);
}

// The default sampler's word is 0, which no id of Metal's is. Kernels ignore this bit.
static void sampler_id(message_t* message) {
  require(get(message->self, "has an id").number, "a sampler's id needs supportArgumentBuffers");
  expect_success(galvan_sampler_id(sampler_of(message->self), &message->result.number));
  message->result.number |= UINT32_C(1) << 31;
}

// Blits -------------------------------------------------------------------------------------------

void change_texture_residency(const object_t* texture, bool is_writable, int change) {
  object_t* buffer = get(texture, "buffer").object;
  if (buffer) change_residency(buffer, is_writable, change);
}

static galvan_region_t read_region(const object_t* object, const value_t* slice_level_origin,
                                   value_t size) {
  galvan_texture_t* texture = texture_of(object);
  const uint64_t* origin = slice_level_origin[2].words;
  uint64_t slice = slice_level_origin[0].number;
  require(size.words[0] && size.words[1] && size.words[2], "a copy cannot be empty");
  require(galvan_texture_info(texture)->type == GALVAN_TEXTURE_3D
              ? !slice
              : !origin[2] && size.words[2] == 1,
          "only a 3D texture has depth, and it has one slice");
  return (galvan_region_t){texture,
                           slice_level_origin[1].number,
                           {origin[0], origin[1], origin[2] + slice},
                           {size.words[0], size.words[1], size.words[2]}};
}

// From a buffer, an offset, bytesPerRow and bytesPerImage.
static binding_t read_rows(const value_t* arguments, galvan_region_t region) {
  uint64_t size = galvan_format_info(galvan_texture_info(region.texture)->format)->size;
  uint64_t offset = arguments[1].number, pitch = arguments[2].number;
  require((offset | pitch) % size == 0, "the offset and bytesPerRow must be multiples of a texel");
  require(region.size.z == 1 && !arguments[3].number,
          "the stand-in copies one plane, whose bytesPerImage is 0");
  require(offset + (region.size.y - 1) * pitch + region.size.x * size <=
              buffer_of(arguments[0].object)->length,
          "the rows reach past the buffer");
  return (binding_t){arguments[0].object, offset};
}

static void copy_to_texture(message_t* message) {
  const value_t* arguments = message->arguments;
  galvan_region_t to = read_region(arguments[5].object, arguments + 6, arguments[4]);
  add_texel_command(message, (command_t){COMMAND_TEXELS, .source = read_rows(arguments, to),
                                         .target = {arguments[5].object},
                                         .length = arguments[2].number, .regions[1] = to});
}

static void copy_from_texture(message_t* message) {
  const value_t* arguments = message->arguments;
  galvan_region_t from = read_region(arguments[0].object, arguments + 1, arguments[4]);
  add_texel_command(message, (command_t){COMMAND_TEXELS, .source = {arguments[0].object},
                                         .target = read_rows(arguments + 5, from),
                                         .length = arguments[7].number, .regions[0] = from});
}

static void copy_texture(message_t* message) {
  const value_t* arguments = message->arguments;
  add_texel_command(
      message,
      (command_t){COMMAND_TEXELS, .source = {arguments[0].object}, .target = {arguments[5].object},
                  .regions = {read_region(arguments[0].object, arguments + 1, arguments[4]),
                              read_region(arguments[5].object, arguments + 6, arguments[4])}});
}

static void generate_mipmaps(message_t* message) {
  object_t* texture = message->arguments[0].object;
  require(get(texture, "mipmapLevelCount").number > 1, "generating mipmaps needs several levels");
  add_texel_command(message, (command_t){COMMAND_TEXELS, .target = {texture},
                                         .regions[1] = {texture_of(texture)}});
}

static galvan_status_t record(galvan_command_buffer_t* commands, const command_t* command) {
  const galvan_region_t *from = &command->regions[0], *to = &command->regions[1];
  if (!command->source.object) return galvan_command_buffer_generate_mipmaps(commands, to->texture);
  if (from->texture && to->texture) return galvan_command_buffer_copy_texture(commands, *from, *to);
  binding_t rows = from->texture ? command->target : command->source;
  galvan_range_t range =
      galvan_range(buffer_of(rows.object)->for_kernels, rows.offset, GALVAN_WHOLE);
  return from->texture
             ? galvan_command_buffer_copy_from_texture(commands, *from, range, command->length)
             : galvan_command_buffer_copy_to_texture(commands, range, command->length, *to);
}

static void change_sides(const command_t* command, int change) {
  object_t* sides[] = {command->source.object, command->target.object};
  for (size_t i = !sides[0]; i < 2; i++) {
    if (is_buffer(sides[i])) change_residency(sides[i], i, change);
    if (!is_buffer(sides[i])) change_texture_residency(sides[i], i, change);
  }
}

void run_texel_command(const command_t* command, galvan_queue_t* queue) {
  galvan_command_buffer_t* commands;
  change_sides(command, 1);
  unlock();
  expect_success(galvan_command_buffer_create(cpu(), &commands));
  expect_success(record(commands, command));
  expect_success(
      galvan_queue_submit(queue, GALVAN_OPTIONS(galvan_submission_t, .commands = commands)));
  expect_success(galvan_queue_finish(queue, GALVAN_FOREVER));
  galvan_command_buffer_release(commands);
  lock();
  change_sides(command, -1);
}

const handler_t texture_handlers[] = {
    {"MTLDevice", "newTextureWithDescriptor:", new_with_descriptor},
    {"MTLDevice", "minimumLinearTextureAlignmentForPixelFormat:", minimum_alignment},
    {"MTLDevice", "minimumTextureBufferAlignmentForPixelFormat:", minimum_alignment},
    {"MTLDevice", "newSamplerStateWithDescriptor:", new_sampler},
    {"MTLBuffer", "newTextureWithDescriptor:offset:bytesPerRow:", new_over_buffer},
    {"MTLTexture", "newTextureViewWithPixelFormat:textureType:levels:slices:swizzle:", new_view},
    {"MTLTexture", "gpuResourceID", texture_id},
    {"MTLSamplerState", "gpuResourceID", sampler_id},
    {"MTLBlitCommandEncoder", "generateMipmapsForTexture:", generate_mipmaps},
    {"MTLBlitCommandEncoder",
     "copyFromBuffer:sourceOffset:sourceBytesPerRow:sourceBytesPerImage:sourceSize:toTexture:"
     "destinationSlice:destinationLevel:destinationOrigin:",
     copy_to_texture},
    {"MTLBlitCommandEncoder",
     "copyFromTexture:sourceSlice:sourceLevel:sourceOrigin:sourceSize:toBuffer:destinationOffset:"
     "destinationBytesPerRow:destinationBytesPerImage:",
     copy_from_texture},
    {"MTLBlitCommandEncoder",
     "copyFromTexture:sourceSlice:sourceLevel:sourceOrigin:sourceSize:toTexture:destinationSlice:"
     "destinationLevel:destinationOrigin:",
     copy_texture},
    {0},
};
