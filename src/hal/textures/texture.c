#include "hal/textures/texture.h"

#include <inttypes.h>
#include <string.h>

#include "base/embedded.h"
#include "base/memory.h"
#include "base/options.h"
#include "base/status.h"

galvan_status_t gv_device_check_textures(const galvan_device_t* device) {
  const galvan_backend_t* backend = device->backend;
  bool has_samplers =
      backend->has_plain_textures || (backend->sampler_create && backend->sampler_destroy);
  if (backend->texture_create && backend->texture_destroy && has_samplers) return NULL;
  return galvan_status_create(GALVAN_UNSUPPORTED, "the %s driver has no textures or samplers",
                              backend->name);
}

// Making ------------------------------------------------------------------------------------------

static galvan_texture_t* allocate(galvan_device_t* device, galvan_texture_info_t info) {
  galvan_texture_t* texture = gv_allocate(sizeof *texture);
  if (!texture) return NULL;
  gv_refcount_init(&texture->references);
  galvan_device_retain(device);
  texture->device = device;
  texture->base = (galvan_backend_texture_t){.info = info, .swizzle = "rgba"};
  texture->format = galvan_format_info(info.format);
  return texture;
}

// Has the backend make its state, and hands the texture over. Or releases it and returns `status`.
static galvan_status_t deliver(galvan_status_t status, galvan_texture_t* texture,
                               galvan_texture_t** out_texture) {
  galvan_device_t* device = texture->device;
  galvan_range_t range = texture->range;
  if (!status && (device->backend->has_plain_textures || texture->base.row_pitch)) {
    texture->base.span = (galvan_backend_span_t){&range.buffer->memory, range.offset, range.length};
    texture->base.layout = &texture->layout;
    texture->layout.texels = range.buffer->memory.address + range.offset;
  }
  if (!status) status = device->backend->texture_create(device->state, &texture->base);
  texture->has_state = !status;
  if (status) galvan_texture_release(texture);
  if (!status) *out_texture = texture;
  return status;
}

static galvan_status_t take_memory(galvan_texture_t* texture) {
  galvan_device_t* device = texture->device;
  galvan_range_t* range = &texture->range;
  if (device->backend->has_plain_textures) {
    range->length = gv_texture_lay_out(texture);
    return galvan_buffer_create(device, range->length, NULL, &range->buffer);
  }
  range->length = 1;
  GALVAN_TRY(gv_buffer_create_shell(device, range->length, &range->buffer));
  range->buffer->origin = (uintptr_t)texture;
  return NULL;
}

static galvan_status_t check_can_share(const galvan_texture_t* texture,
                                       const galvan_texture_options_t* options) {
  const galvan_texture_info_t* info = &texture->base.info;
  const char* fault = NULL;
  if (options->range.buffer->device != texture->device) fault = "needs a buffer of its own device";
  if (options->contents) fault = "takes no 'contents'";
  if (texture->format->is_depth) fault = "cannot hold depths";
  if (info->level_count > 1 ||
      (info->type != GALVAN_TEXTURE_2D && info->type != GALVAN_TEXTURE_BUFFER)) {
    fault = "must be a texture2d with one level, or a texture_buffer";
  }
  if (fault)
    return galvan_status_create(GALVAN_INVALID_ARGUMENT, "a texture over a buffer %s", fault);
  return gv_buffer_check_memory(options->range.buffer);
}

static galvan_status_t share_memory(galvan_texture_t* texture,
                                    const galvan_texture_options_t* options) {
  galvan_backend_texture_t* base = &texture->base;
  galvan_range_t range = options->range;
  uint64_t length;
  GALVAN_TRY(check_can_share(texture, options));
  base->row_pitch = options->row_pitch;
  GALVAN_TRY(gv_rows_check(base->info.size, texture->format->size, &base->row_pitch, &length));
  GALVAN_TRY(gv_range_fit(range.buffer->size, range.offset, &range.length));
  GALVAN_TRY(gv_range_fit(range.length, 0, &length));
  if (base->info.size.y == 1 && !options->row_pitch) {
    base->row_pitch = gv_align_up(length, GALVAN_TEXTURE_ALIGNMENT);
  }
  if (((range.buffer->origin + range.offset) | base->row_pitch) % GALVAN_TEXTURE_ALIGNMENT) {
    return galvan_status_create(GALVAN_INVALID_ARGUMENT,
                                "a texture over a buffer starts at offset %" PRIu64
                                " and has a row pitch of %" PRIu64
                                ", but its address and its pitch must be multiples of %d",
                                range.offset, base->row_pitch, GALVAN_TEXTURE_ALIGNMENT);
  }
  galvan_buffer_retain(range.buffer);
  texture->range = galvan_range(range.buffer, range.offset, length);
  base->info.read_only |= range.buffer->is_read_only;
  gv_texture_lay_out(texture);
  return NULL;
}

galvan_status_t gv_texture_create(galvan_device_t* device, const galvan_texture_options_t* options,
                                  galvan_texture_t** out_texture) {
  galvan_texture_info_t info = {options->type, options->format, options->size, options->level_count,
                                options->read_only};
  GALVAN_TRY(gv_device_check_textures(device));
  GALVAN_TRY(gv_texture_check_shape(&info));
  if (options->range.slot) {
    return galvan_status_create(GALVAN_INVALID_ARGUMENT, "a texture cannot lie over a slot");
  }
  galvan_texture_t* texture = allocate(device, info);
  if (!texture) return gv_out_of_memory();
  return deliver(options->range.buffer ? share_memory(texture, options) : take_memory(texture),
                 texture, out_texture);
}

galvan_status_t galvan_texture_create_view(galvan_texture_t* texture,
                                           const galvan_view_options_t* options,
                                           galvan_texture_t** out_view) {
  GV_REQUIRE(out_view);
  *out_view = NULL;
  GV_REQUIRE(texture);
  galvan_view_options_t given;
  galvan_texture_info_t info;
  GALVAN_TRY(GV_OPTIONS_READ(options, &given));
  GALVAN_TRY(gv_texture_check_view(texture, &given, &info));
  galvan_texture_t* view = allocate(texture->device, info);
  if (!view) return gv_out_of_memory();
  galvan_texture_t* parent = view->parent = texture->parent ? texture->parent : texture;
  galvan_backend_texture_t* base = &view->base;
  base->parent = &parent->base;
  base->row_pitch = parent->base.row_pitch;
  base->first_level = texture->base.first_level + given.first_level;
  base->first_slice = texture->base.first_slice + given.first_slice;
  for (size_t i = 0; i < 4; i++) {
    size_t channel = strcspn("rgba", (char[]){given.swizzle[i], 0});
    base->swizzle[i] = (char)(channel < 4 ? texture->base.swizzle[channel] : given.swizzle[i]);
  }
  view->range = parent->range;
  if (view->device->backend->has_plain_textures) {
    view->range.offset += gv_texture_locate(
        parent,
        &(galvan_backend_texels_t){.level = base->first_level, .origin.z = base->first_slice});
    view->range.length = gv_texture_lay_out(view);
  }
  galvan_texture_retain(parent);
  galvan_buffer_retain(view->range.buffer);
  return deliver(NULL, view, out_view);
}

galvan_status_t galvan_texture_import(galvan_device_t* device, galvan_native_t native,
                                      galvan_texture_t** out_texture) {
  GV_REQUIRE(out_texture);
  *out_texture = NULL;
  GV_REQUIRE(device);
  GV_REQUIRE(native.handle);
  GALVAN_TRY(gv_device_check_textures(device));
  if (native.kind != GALVAN_NATIVE_METAL_TEXTURE || device->backend->has_plain_textures) {
    return galvan_status_create(GALVAN_UNSUPPORTED,
                                "only a metal device can import a texture, and only a Metal one");
  }
  galvan_texture_t* texture = allocate(device, (galvan_texture_info_t){0});
  if (!texture) return gv_out_of_memory();
  texture->base.native = native;
  GALVAN_TRY(deliver(take_memory(texture), texture, out_texture));
  // Two imports of one texture must be ordered as one.
  texture->range.buffer->origin = (uintptr_t)native.handle;
  texture->format = galvan_format_info(texture->base.info.format);
  galvan_status_t status = gv_texture_check_shape(&texture->base.info);
  if (status) galvan_texture_release(texture);
  *out_texture = status ? NULL : texture;
  return status;
}

// Using -------------------------------------------------------------------------------------------

void galvan_texture_retain(galvan_texture_t* texture) {
  if (texture) gv_refcount_retain(&texture->references);
}

void galvan_texture_release(galvan_texture_t* texture) {
  if (!texture || !gv_refcount_release(&texture->references)) return;
  galvan_device_t* device = texture->device;
  if (texture->has_state) device->backend->texture_destroy(device->state, &texture->base);
  galvan_kernel_release(texture->mipmapper);
  galvan_buffer_release(texture->stored_layout);
  galvan_buffer_release(texture->range.buffer);
  galvan_texture_release(texture->parent);
  gv_free(texture);
  galvan_device_release(device);
}

galvan_device_t* galvan_texture_device(const galvan_texture_t* texture) {
  return texture ? texture->device : NULL;
}

const galvan_texture_info_t* galvan_texture_info(const galvan_texture_t* texture) {
  return texture ? &texture->base.info : NULL;
}

galvan_status_t galvan_texture_native(galvan_texture_t* texture, galvan_native_kind_t kind,
                                      void** out_handle) {
  GV_REQUIRE(texture);
  GV_REQUIRE(out_handle);
  return gv_device_native_handle(texture->device, "texture", &texture->base, kind,
                                 kind == GALVAN_NATIVE_METAL_TEXTURE, out_handle);
}

galvan_status_t galvan_texture_id(galvan_texture_t* texture, uint64_t* out_id) {
  GV_REQUIRE(out_id);
  *out_id = 0;
  GV_REQUIRE(texture);
  galvan_device_t* device = texture->device;
  if (!device->backend->has_plain_textures) {
    *out_id = texture->base.id;
    if (*out_id) return NULL;
    return galvan_status_create(GALVAN_UNSUPPORTED, "%s has no ids for textures",
                                device->info->name);
  }
  if (!atomic_load(&texture->stored_layout)) {
    galvan_buffer_t *stored, *none = NULL;
    GALVAN_TRY(galvan_buffer_create(
        device, sizeof texture->layout,
        GALVAN_OPTIONS(galvan_buffer_options_t, .contents = &texture->layout), &stored));
    if (!atomic_compare_exchange_strong(&texture->stored_layout, &none, stored)) {
      galvan_buffer_release(stored);
    }
  }
  return galvan_buffer_address(atomic_load(&texture->stored_layout), out_id);
}

// The texture keeps it, and not the device, because a kernel keeps its device alive.
galvan_status_t gv_texture_mipmapper(galvan_texture_t* texture, galvan_kernel_t** out_kernel) {
  if ((*out_kernel = atomic_load(&texture->mipmapper))) return NULL;
  const gv_embedded_file_t* file = gv_embedded_find("src/hal/textures/mipmaps.metal");
  const char* name = texture->base.info.type == GALVAN_TEXTURE_3D ? "halve_volume" : "halve_slices";
  galvan_library_t* library;
  galvan_kernel_t *kernel, *none = NULL;
  GALVAN_TRY(galvan_library_create(texture->device, file->text, file->size, NULL, &library));
  galvan_status_t status = galvan_kernel_create(library, name, NULL, &kernel);
  galvan_library_release(library);
  if (!atomic_compare_exchange_strong(&texture->mipmapper, &none, kernel))
    galvan_kernel_release(kernel);
  *out_kernel = atomic_load(&texture->mipmapper);
  return status;
}
