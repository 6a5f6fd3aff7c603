#include "hal/memory/buffer.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "base/options.h"
#include "base/status.h"
#include "base/trace.h"

#define LARGEST_BUFFER (UINT64_C(1) << 56)

galvan_status_t gv_buffer_create_shell(galvan_device_t* device, uint64_t size,
                                       galvan_buffer_t** out_buffer) {
  GALVAN_TRY(gv_device_check(device));
  uint64_t limit = device->info->limits->max_buffer_size;
  if (limit == 0 || limit > LARGEST_BUFFER) limit = LARGEST_BUFFER;
  if (size > limit) {
    return galvan_status_create(GALVAN_RESOURCE_EXHAUSTED,
                                "a buffer of %" PRIu64 " bytes exceeds the limit of %" PRIu64, size,
                                limit);
  }
  galvan_buffer_t* buffer = gv_allocate(sizeof *buffer);
  if (!buffer) return gv_out_of_memory();
  gv_refcount_init(&buffer->references);
  galvan_device_retain(device);
  buffer->device = device;
  buffer->size = size;
  *out_buffer = buffer;
  return NULL;
}

static uint64_t origin_of(const galvan_backend_memory_t* memory) {
  return memory->contents ? (uintptr_t)memory->contents : memory->address;
}

void gv_buffer_adopt(galvan_buffer_t* buffer, gv_block_t* block) {
  buffer->block = block;
  buffer->memory = block->memory;
  buffer->origin = origin_of(&block->memory);
}

static galvan_status_t allocate(galvan_buffer_t* buffer, galvan_storage_t storage,
                                galvan_queue_t* queue, uint64_t unwritten_size) {
  gv_pool_t* pool = buffer->device->pool;
  gv_block_t* block = NULL;
  gv_zone_t zone = gv_zone_begin("allocate");
  galvan_status_t status = gv_pool_take(pool, buffer->size, storage, &block);
  if (galvan_status_code(status) == GALVAN_RESOURCE_EXHAUSTED) {
    galvan_status_free(status);
    status = buffer->device->hooks->drain(queue);
    // Even if there was nothing to wait for: the last work may have ended since the refusal.
    if (!status) status = gv_pool_take(pool, buffer->size, storage, &block);
  }
  gv_zone_end(zone, NULL);
  if (status)
    return galvan_status_annotate(status, "while allocating %" PRIu64 " bytes", buffer->size);
  gv_buffer_adopt(buffer, block);
  const galvan_device_t* device = buffer->device;
  block->is_watched = device->backend->memory_renew &&
                      device->backend->memory_renew(device->state, &block->memory, unwritten_size);
  return NULL;
}

galvan_status_t gv_buffer_allocate(galvan_buffer_t* buffer, galvan_storage_t storage,
                                   galvan_queue_t* queue) {
  return allocate(buffer, storage, queue, buffer->size);
}

static galvan_backend_span_t span_of(const galvan_buffer_t* buffer, uint64_t offset, uint64_t size,
                                     galvan_access_t access) {
  return (galvan_backend_span_t){&buffer->memory, offset, size, 0, access};
}

static galvan_status_t unreachable(const galvan_device_t* device) {
  return galvan_status_create(GALVAN_UNSUPPORTED, "the %s driver cannot copy to or from the host",
                              device->backend->name);
}

galvan_status_t gv_buffer_copy_in(galvan_buffer_t* buffer, uint64_t offset, const void* data,
                                  uint64_t size) {
  galvan_device_t* device = buffer->device;
  if (size == 0) return NULL;
  if (buffer->memory.contents) {
    memmove((char*)buffer->memory.contents + offset, data, (size_t)size);
    return NULL;
  }
  if (!device->backend->memory_write) return unreachable(device);
  galvan_backend_span_t target = span_of(buffer, offset, size, GALVAN_ACCESS_WRITE);
  return device->hooks->observe(device, device->backend->memory_write(device->state, target, data));
}

galvan_status_t gv_buffer_copy_out(galvan_buffer_t* buffer, uint64_t offset, void* data,
                                   uint64_t size) {
  galvan_device_t* device = buffer->device;
  if (size == 0) return NULL;
  if (buffer->memory.contents) {
    memmove(data, (const char*)buffer->memory.contents + offset, (size_t)size);
    return NULL;
  }
  if (!device->backend->memory_read) return unreachable(device);
  galvan_backend_span_t source = span_of(buffer, offset, size, GALVAN_ACCESS_READ);
  return device->hooks->observe(device, device->backend->memory_read(device->state, source, data));
}

// Hands over the finished buffer, or releases it and returns `status`.
static galvan_status_t deliver(galvan_status_t status, galvan_buffer_t* buffer,
                               galvan_buffer_t** out_buffer) {
  if (status) galvan_buffer_release(buffer);
  if (!status) *out_buffer = buffer;
  return status;
}

galvan_status_t galvan_buffer_create(galvan_device_t* device, uint64_t size,
                                     const galvan_buffer_options_t* options,
                                     galvan_buffer_t** out_buffer) {
  GV_REQUIRE(out_buffer);
  *out_buffer = NULL;
  GV_REQUIRE(device);
  galvan_buffer_options_t settings;
  GALVAN_TRY(GV_OPTIONS_READ(options, &settings));
  if ((unsigned)settings.storage >= GV_POOL_STORAGE_COUNT) {
    return galvan_status_create(GALVAN_INVALID_ARGUMENT, "unknown storage %d",
                                (int)settings.storage);
  }
  galvan_buffer_t* buffer = NULL;
  GALVAN_TRY(gv_buffer_create_shell(device, size, &buffer));
  // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): it takes a new error for success.
  buffer->is_read_only = settings.read_only;
  galvan_status_t status =
      allocate(buffer, settings.storage, device->queue, settings.contents ? 0 : size);
  if (!status && settings.contents) status = gv_buffer_copy_in(buffer, 0, settings.contents, size);
  return deliver(status, buffer, out_buffer);
}

static galvan_status_t attach(galvan_buffer_t* buffer,
                              const galvan_backend_memory_request_t* request) {
  galvan_device_t* device = buffer->device;
  // Backends cannot map nothing, and an empty buffer needs its padding like any other.
  if (request->size == 0) return gv_buffer_allocate(buffer, request->storage, device->queue);
  GALVAN_TRY(device->backend->memory_create(device->state, request, &buffer->memory));
  buffer->is_foreign = true;
  buffer->origin = origin_of(&buffer->memory);
  return NULL;
}

static galvan_status_t create_foreign(galvan_device_t* device,
                                      galvan_backend_memory_request_t request,
                                      const galvan_buffer_options_t* options,
                                      galvan_buffer_t** out_buffer) {
  galvan_buffer_options_t settings;
  GALVAN_TRY(GV_OPTIONS_READ(options, &settings));
  if (settings.contents) {
    return galvan_status_create(GALVAN_INVALID_ARGUMENT,
                                "'contents' is for allocated buffers; use galvan_buffer_write");
  }
  galvan_buffer_t* buffer = NULL;
  GALVAN_TRY(gv_buffer_create_shell(device, request.size, &buffer));
  // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): it takes a new error for success.
  buffer->is_read_only = request.read_only = settings.read_only;
  galvan_status_t status = attach(buffer, &request);
  if (!status) {
    buffer->release = settings.release;
    buffer->user_data = settings.user_data;
  }
  return deliver(status, buffer, out_buffer);
}

galvan_status_t galvan_buffer_wrap(galvan_device_t* device, void* data, uint64_t size,
                                   const galvan_buffer_options_t* options,
                                   galvan_buffer_t** out_buffer) {
  GV_REQUIRE(out_buffer);
  *out_buffer = NULL;
  GV_REQUIRE(device);
  if (size) GV_REQUIRE(data);
  galvan_backend_memory_request_t request = {
      .size = size, .storage = GALVAN_STORAGE_SHARED, .wrap = data};
  return create_foreign(device, request, options, out_buffer);
}

static bool is_buffer_kind(galvan_native_kind_t kind) {
  return kind == GALVAN_NATIVE_METAL_BUFFER || kind == GALVAN_NATIVE_CUDA_POINTER;
}

galvan_status_t galvan_buffer_import(galvan_device_t* device, galvan_native_t native, uint64_t size,
                                     const galvan_buffer_options_t* options,
                                     galvan_buffer_t** out_buffer) {
  GV_REQUIRE(out_buffer);
  *out_buffer = NULL;
  GV_REQUIRE(device);
  if (size) GV_REQUIRE(native.handle);
  if (!is_buffer_kind(native.kind)) {
    return galvan_status_create(GALVAN_INVALID_ARGUMENT,
                                "only a Metal buffer or a CUDA pointer can become a buffer");
  }
  galvan_backend_memory_request_t request = {.size = size, .native = native};
  return create_foreign(device, request, options, out_buffer);
}

void galvan_buffer_retain(galvan_buffer_t* buffer) {
  if (buffer) gv_refcount_retain(&buffer->references);
}

void galvan_buffer_release(galvan_buffer_t* buffer) {
  if (!buffer || !gv_refcount_release(&buffer->references)) return;
  galvan_device_t* device = buffer->device;
  if (buffer->block) gv_pool_give(device->pool, buffer->block);
  if (buffer->is_foreign) device->backend->memory_destroy(device->state, &buffer->memory);
  if (buffer->release) buffer->release(buffer->user_data);
  gv_free(buffer);
  galvan_device_release(device);
}

galvan_device_t* galvan_buffer_device(const galvan_buffer_t* buffer) {
  return buffer ? buffer->device : NULL;
}

uint64_t galvan_buffer_size(const galvan_buffer_t* buffer) { return buffer ? buffer->size : 0; }

void* galvan_buffer_contents(galvan_buffer_t* buffer) {
  return buffer && !atomic_load(&buffer->is_freed) ? buffer->memory.contents : NULL;
}

galvan_status_t gv_buffer_check_memory(const galvan_buffer_t* buffer) {
  if (!atomic_load_explicit(&buffer->is_freed, memory_order_relaxed)) return NULL;
  return galvan_status_create(GALVAN_FAILED_PRECONDITION,
                              "a buffer of %" PRIu64 " bytes is used after galvan_queue_free",
                              buffer->size);
}

galvan_status_t galvan_buffer_address(galvan_buffer_t* buffer, uint64_t* out_address) {
  GV_REQUIRE(out_address);
  *out_address = 0;
  GV_REQUIRE(buffer);
  GALVAN_TRY(gv_buffer_check_memory(buffer));
  const galvan_device_info_t* info = buffer->device->info;
  if (!(info->limits->features & GALVAN_FEATURE_DEVICE_ADDRESSES) || !buffer->memory.address) {
    return galvan_status_create(GALVAN_UNSUPPORTED, "%s has no device addresses", info->name);
  }
  *out_address = buffer->memory.address;
  return NULL;
}

galvan_status_t galvan_buffer_native(galvan_buffer_t* buffer, galvan_native_kind_t kind,
                                     void** out_handle) {
  GV_REQUIRE(buffer);
  GV_REQUIRE(out_handle);
  GALVAN_TRY(gv_buffer_check_memory(buffer));
  return gv_device_native_handle(buffer->device, "buffer", &buffer->memory, kind,
                                 is_buffer_kind(kind), out_handle);
}

galvan_status_t gv_range_fit(uint64_t size, uint64_t offset, uint64_t* length) {
  if (offset > size) {
    return galvan_status_create(GALVAN_OUT_OF_RANGE,
                                "offset %" PRIu64 " is past the end of %" PRIu64 " bytes", offset,
                                size);
  }
  if (*length == GALVAN_WHOLE) *length = size - offset;
  if (*length <= size - offset) return NULL;
  return galvan_status_create(GALVAN_OUT_OF_RANGE,
                              "%" PRIu64 " bytes at offset %" PRIu64
                              " reach past the end of %" PRIu64 " bytes",
                              *length, offset, size);
}

void galvan_device_memory_statistics(galvan_device_t* device,
                                     galvan_memory_statistics_t* statistics) {
  if (!device || !statistics) return;
  galvan_memory_statistics_t current = gv_pool_statistics(device->pool);
  GV_OPTIONS_WRITE(statistics, &current);
}

void galvan_device_trim(galvan_device_t* device) {
  if (device) gv_pool_trim(device->pool);
}
