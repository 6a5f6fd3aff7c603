// Fills, copies and updates. Blit commands need offsets and lengths that are multiples of 4, and
// fill with a single byte; the kernels of transfer.metal do the rest.
#include <string.h>

#include "base/embedded.h"
#include "base/memory.h"
#include "drivers/metal/encoder.h"
#include "drivers/metal/library.h"

// Long ranges go in pieces: the kernels count bytes in 32 bits, and a blit of 4 GiB is reported to
// go wrong without an error.
#define PIECE_BYTES ((uint64_t)1 << 30)
enum { GROUP_SIZE = 256 };
enum { BINDING_ALIGNMENT = 16 };

// The device keeps the library from its first use.
static galvan_status_t find_library(gv_metal_device_t* device, gv_metal_library_t** out_library) {
  pthread_mutex_lock(&device->mutex);
  *out_library = device->transfer_library;
  pthread_mutex_unlock(&device->mutex);
  if (*out_library) return NULL;
  const gv_embedded_file_t* file = gv_embedded_find("src/drivers/metal/transfer.metal");
  galvan_backend_library_t loaded;
  GALVAN_TRY(
      gv_metal_library_load(device, &(galvan_backend_source_t){file->text, file->size}, &loaded));
  pthread_mutex_lock(&device->mutex);
  *out_library = device->transfer_library = loaded.state;
  pthread_mutex_unlock(&device->mutex);
  return NULL;
}

static galvan_status_t find_kernel(gv_metal_device_t* device, const char* name,
                                   galvan_backend_dispatch_t* dispatch) {
  gv_metal_library_t* library;
  GALVAN_TRY(find_library(device, &library));
  galvan_backend_kernel_request_t request = {.name = name, .library = library};
  return gv_metal_kernel_load(device, &request, NULL, 0, &dispatch->info, &dispatch->kernel);
}

// Moves the start of a buffer argument back to an offset that can be bound. Returns how far.
static uint32_t align_down(galvan_backend_argument_t* argument) {
  uint32_t excess = (uint32_t)(argument->span.offset % BINDING_ALIGNMENT);
  argument->span.offset -= excess;
  return excess;
}

// Copies `source` to `target`, or without one fills it with `word`.
static galvan_status_t encode_piece(gv_metal_encoder_t* encoder, galvan_backend_span_t target,
                                    const galvan_backend_argument_t* source, uint32_t word) {
  uint32_t transfer[4] = {0};
  galvan_backend_argument_t arguments[3] = {
      {.kind = GALVAN_ARGUMENT_BYTES, .index = 0, .bytes = transfer, .size = sizeof transfer},
      {.kind = GALVAN_ARGUMENT_BUFFER, .index = 1, .span = target}};
  if (source) arguments[2] = *source;
  transfer[0] = align_down(&arguments[1]);
  transfer[1] = transfer[0] + (uint32_t)target.length;
  transfer[2] = source ? align_down(&arguments[2]) : word;
  galvan_backend_dispatch_t dispatch = {
      .arguments = arguments, .argument_count = source ? 3 : 2, .grid_kind = GALVAN_GRID_GROUPS};
  GALVAN_TRY(find_kernel(encoder->device, source ? "copy_bytes" : "fill_bytes", &dispatch));
  uint32_t width = GV_MIN(GROUP_SIZE, dispatch.info->max_threads_per_threadgroup);
  dispatch.group_size = (galvan_size_t){width, 1, 1};
  dispatch.groups = (galvan_size_t){(transfer[1] + 4 * width - 1) / (4 * width), 1, 1};
  return gv_metal_encode_dispatch(encoder, &dispatch);
}

static galvan_backend_span_t piece_at(galvan_backend_span_t span, uint64_t start, uint64_t length) {
  return (galvan_backend_span_t){span.memory, span.offset + start,
                                 GV_MIN(length - start, PIECE_BYTES)};
}

static galvan_status_t blit_fill(gv_metal_encoder_t* encoder, galvan_backend_span_t target,
                                 uint8_t value) {
  GALVAN_TRY(gv_metal_encoder_open_blit(encoder));
  gv_send_fill(encoder->blit, gv_metal_span_memory(target)->buffer,
               (gv_ns_range_t){target.offset, target.length}, value);
  return NULL;
}

static galvan_status_t blit_copy(gv_metal_encoder_t* encoder, galvan_backend_span_t source,
                                 galvan_backend_span_t target) {
  GALVAN_TRY(gv_metal_encoder_open_blit(encoder));
  gv_send_copy(encoder->blit, gv_metal_span_memory(source)->buffer, source.offset,
               gv_metal_span_memory(target)->buffer, target.offset, source.length);
  return NULL;
}

static galvan_status_t encode_fill(gv_metal_encoder_t* encoder, galvan_backend_span_t target,
                                   const unsigned char* pattern, size_t pattern_size) {
  // The pattern as it falls on an aligned word.
  uint32_t word = 0;
  for (uint64_t i = 0; i < 4; ++i) {
    word |= (uint32_t)pattern[i % pattern_size] << 8 * ((target.offset + i) % 4);
  }
  bool is_blit =
      word == pattern[0] * UINT32_C(0x01010101) && (target.offset | target.length) % 4 == 0;
  for (uint64_t start = 0; start < target.length; start += PIECE_BYTES) {
    galvan_backend_span_t piece = piece_at(target, start, target.length);
    GALVAN_TRY(is_blit ? blit_fill(encoder, piece, pattern[0])
                       : encode_piece(encoder, piece, NULL, word));
  }
  return NULL;
}

static galvan_status_t encode_copy(gv_metal_encoder_t* encoder, galvan_backend_span_t source,
                                   galvan_backend_span_t target) {
  bool is_blit = (source.offset | target.offset | source.length) % 4 == 0;
  for (uint64_t start = 0; start < source.length; start += PIECE_BYTES) {
    galvan_backend_argument_t from = {GALVAN_ARGUMENT_BUFFER, 2,
                                      piece_at(source, start, source.length)};
    galvan_backend_span_t to = piece_at(target, start, source.length);
    GALVAN_TRY(is_blit ? blit_copy(encoder, from.span, to) : encode_piece(encoder, to, &from, 0));
  }
  return NULL;
}

// Small updates travel inside the command buffer. Larger ones go through a buffer, which the
// command buffer keeps alive.
static galvan_status_t encode_update(gv_metal_encoder_t* encoder, galvan_backend_span_t target,
                                     const void* data, size_t size) {
  unsigned char padded[4096];
  target.length = size;
  if (size <= sizeof padded) {
    memcpy(padded, data, size);
    memset(padded + size, 0, gv_align_up(size, 16) - size);
    galvan_backend_argument_t bytes = {GALVAN_ARGUMENT_BYTES, 2, .bytes = padded, .size = size};
    return encode_piece(encoder, target, &bytes, 0);
  }
  gv_metal_memory_t staging = {gv_send_new_buffer_of_bytes(encoder->device->gpu->handle, data, size,
                                                           GV_MTLResourceStorageModeShared),
                               size};
  if (!staging.buffer) {
    return galvan_status_create(GALVAN_RESOURCE_EXHAUSTED,
                                "Metal has no memory for an update of %zu bytes", size);
  }
  galvan_backend_memory_t memory = {.state = &staging};
  galvan_status_t status = encode_copy(encoder, (galvan_backend_span_t){&memory, 0, size}, target);
  gv_objc_release(staging.buffer);
  return status;
}

galvan_status_t gv_metal_encode_transfer(gv_metal_encoder_t* encoder,
                                         const galvan_backend_command_t* command) {
  galvan_backend_span_t target = galvan_backend_resolve(encoder->work, command->target);
  if (command->kind == GALVAN_COMMAND_COPY) {
    return encode_copy(encoder, galvan_backend_resolve(encoder->work, command->source), target);
  }
  if (command->kind == GALVAN_COMMAND_FILL) {
    return encode_fill(encoder, target, command->data, command->data_size);
  }
  return command->data_size ? encode_update(encoder, target, command->data, command->data_size)
                            : NULL;
}
