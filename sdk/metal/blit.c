// MTLBlitCommandEncoder.
#include "metal/encoders.h"

// Where a command that uses these resources goes. One can be nil.
static galvan_command_buffer_t* commands_for(id encoder, id source, id target) {
  MTLCommandBuffer* owner = mtl_owner(encoder);
  if (owner->retained_references) mtl_keep(owner, source), mtl_keep(owner, target);
  return mtl_commands(owner);
}

void mtl_fill(id encoder, MTLBuffer* buffer, NSRange range, uint8_t value) {
  galvan_range_t target = mtl_buffer_range(buffer, range.location, range.length, "fillBuffer");
  mtl_check(galvan_command_buffer_fill(commands_for(encoder, nil, buffer), target, &value, 1),
            "fillBuffer");
}

static void copy_on_host(mtl_step_t* step) {
  const MTLBuffer *source = step->objects[0], *target = step->objects[1];
  memmove(target->contents + step->numbers[1], source->contents + step->numbers[0],
          step->numbers[2]);
}

// Pinning memory for one copy costs more than copying it twice, through memory that is pinned.
void mtl_copy_bytes(id encoder, MTLBuffer* source, NSUInteger source_offset, MTLBuffer* target,
                    NSUInteger target_offset, NSUInteger size) {
  const char* method = "copyFromBuffer";
  mtl_buffer_check(source, source_offset, size, method);
  mtl_buffer_check(target, target_offset, size, method);
  if (!size || (source == target && source_offset == target_offset)) return;
  bool is_pinned = source->memory && target->memory;
  if (!is_pinned && source->contents && target->contents) {
    mtl_add_step(mtl_owner(encoder), (mtl_step_t){.when_reached = copy_on_host,
                                                  .objects = {source, target},
                                                  .numbers = {source_offset, target_offset, size}});
    return;
  }
  MTLBuffer* staging = is_pinned ? nil : mtl_new_buffer(size, MTLResourceStorageModeShared, NULL);
  if (staging) {
    mtl_copy_bytes(encoder, source, source_offset, staging, 0, size);
    mtl_copy_bytes(encoder, staging, 0, target, target_offset, size);
    objc_release(staging);
    return;
  }
  mtl_check(galvan_command_buffer_copy(commands_for(encoder, source, target),
                                       mtl_buffer_range(source, source_offset, size, method),
                                       mtl_buffer_range(target, target_offset, size, method)),
            method);
}

void mtl_copy_rows(id encoder, mtl_texels_t texels, MTLBuffer* buffer, NSUInteger offset,
                   bool is_to_texture) {
  const char* method = is_to_texture ? "copyFromBuffer" : "copyFromTexture";
  for (NSUInteger z = 0; !mtl_is_empty(texels.region.size) && z < texels.region.size.depth; z++) {
    mtl_buffer_check(buffer, offset + z * texels.image_pitch, 0, method);
    galvan_range_t rows = mtl_buffer_tail(buffer, offset + z * texels.image_pitch);
    galvan_region_t plane = mtl_texels_plane(&texels, z, method);
    galvan_command_buffer_t* commands = commands_for(encoder, buffer, texels.texture);
    mtl_check(
        is_to_texture
            ? galvan_command_buffer_copy_to_texture(commands, rows, texels.row_pitch, plane)
            : galvan_command_buffer_copy_from_texture(commands, plane, rows, texels.row_pitch),
        method);
  }
}

void mtl_copy_texels(id encoder, mtl_texels_t source, mtl_texels_t target) {
  const char* method = "copyFromTexture";
  target.region.size = source.region.size;
  for (NSUInteger z = 0; !mtl_is_empty(source.region.size) && z < source.region.size.depth; z++) {
    mtl_check(galvan_command_buffer_copy_texture(
                  commands_for(encoder, source.texture, target.texture),
                  mtl_texels_plane(&source, z, method), mtl_texels_plane(&target, z, method)),
              method);
  }
}

static MTLSize level_size(const MTLTexture* texture, NSUInteger level) {
  SDK_REQUIRE(texture && level < texture->descriptor->mipmap_level_count,
              "copyFromTexture: a texture is nil, or has no level %lu", level);
  galvan_size_t size = galvan_texture_level_size(texture->texture, (uint32_t)level);
  return MTLSizeMake(size.x, size.y,
                     texture->descriptor->texture_type == MTLTextureType3D ? size.z : 1);
}

static bool are_equal(MTLSize first, MTLSize second) {
  return memcmp(&first, &second, sizeof first) == 0;
}

void mtl_copy_levels(id encoder, mtl_texels_t source, mtl_texels_t target, NSUInteger slice_count,
                     NSUInteger level_count) {
  for (NSUInteger level = 0; level < level_count; level++) {
    MTLSize size = level_size(source.texture, source.level + level);
    SDK_REQUIRE(are_equal(size, level_size(target.texture, target.level + level)),
                "copyFromTexture: the levels differ in size");
    for (NSUInteger slice = 0; slice < slice_count; slice++) {
      mtl_copy_texels(
          encoder,
          (mtl_texels_t){
              source.texture, source.level + level, source.slice + slice, {.size = size}},
          (mtl_texels_t){target.texture, target.level + level, target.slice + slice});
    }
  }
}

// It copies from the largest levels that have the same size, as many levels and slices as both
// have.
void mtl_copy_texture(id encoder, MTLTexture* source, MTLTexture* target) {
  mtl_texels_t from = {source}, to = {target};
  for (;;) {
    MTLSize first = level_size(source, from.level), second = level_size(target, to.level);
    if (are_equal(first, second)) break;
    (first.width + first.height + first.depth > second.width + second.height + second.depth ? &from
                                                                                            : &to)
        ->level++;
  }
  mtl_copy_levels(encoder, from, to, MIN(mtl_slice_count(source), mtl_slice_count(target)),
                  MIN(source->descriptor->mipmap_level_count - from.level,
                      target->descriptor->mipmap_level_count - to.level));
}

void mtl_generate_mipmaps(id encoder, MTLTexture* texture) {
  SDK_REQUIRE(texture && texture->descriptor->mipmap_level_count > 1,
              "generateMipmapsForTexture: the texture is nil, or has one level");
  mtl_check(
      galvan_command_buffer_generate_mipmaps(commands_for(encoder, nil, texture), texture->texture),
      "generateMipmapsForTexture");
}

void mtl_synchronize(id encoder, MTLResource* resource) {
  mtl_owner(encoder);
  SDK_REQUIRE(
      resource && mtl_mode(resource->resource_options, MTL_STORAGE_SHIFT) == MTLStorageModeManaged,
      "synchronizeResource: the resource is nil, or its storage mode is not managed");
}
