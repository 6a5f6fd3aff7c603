#include "drivers/metal/memory.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "drivers/metal/queue.h"

#define STAGING_BYTES ((uint64_t)16 << 20)

// Making buffers ----------------------------------------------------------------------------------

static uint64_t storage_options(const gv_metal_device_t* device, galvan_storage_t storage) {
  if (storage == GALVAN_STORAGE_DEVICE && device->uses_private_storage) {
    return GV_MTLResourceStorageModePrivate;
  }
  if (storage == GALVAN_STORAGE_MANAGED && !device->gpu->info.unified_memory) {
    return GV_MTLResourceStorageModeManaged;
  }
  return GV_MTLResourceStorageModeShared;
}

static galvan_status_t check_size(const gv_metal_device_t* device, uint64_t size) {
  if (size <= device->gpu->limits.max_buffer_size) return NULL;
  return galvan_status_create(GALVAN_RESOURCE_EXHAUSTED,
                              "a buffer of %" PRIu64 " bytes exceeds the limit of %" PRIu64, size,
                              device->gpu->limits.max_buffer_size);
}

static galvan_status_t allocate(const gv_metal_device_t* device, uint64_t size,
                                galvan_storage_t storage, gv_metal_memory_t* memory) {
  GALVAN_TRY(check_size(device, size));
  uint64_t options = storage_options(device, storage);
  memory->length = GV_MAX(size, 4);  // Metal has no empty buffers.
  memory->is_managed = options == GV_MTLResourceStorageModeManaged;
  memory->buffer = gv_send_new_buffer(device->gpu->handle, memory->length, options);
  if (memory->buffer) return NULL;
  return galvan_status_create(GALVAN_RESOURCE_EXHAUSTED,
                              "'%s' has no memory for a buffer of %" PRIu64 " bytes",
                              device->gpu->info.name, size);
}

// Metal does not always refuse memory that is not whole pages.
static galvan_status_t wrap(const gv_metal_device_t* device, void* data, uint64_t size,
                            gv_metal_memory_t* memory) {
  uint64_t page_size = (uint64_t)sysconf(_SC_PAGESIZE);
  if ((uintptr_t)data % page_size || size % page_size) {
    return galvan_status_create(GALVAN_INVALID_ARGUMENT,
                                "Metal wraps whole pages: the address %p and the size %" PRIu64
                                " must be multiples of the page size, %" PRIu64,
                                data, size, page_size);
  }
  GALVAN_TRY(check_size(device, size));
  memory->length = size;
  memory->buffer = gv_send_new_buffer_no_copy(device->gpu->handle, data, size,
                                              GV_MTLResourceStorageModeShared, NULL);
  if (memory->buffer) return NULL;
  return galvan_status_create(GALVAN_INVALID_ARGUMENT,
                              "Metal cannot wrap the memory at %p; it must lie in one mapping",
                              data);
}

static galvan_status_t import(const gv_metal_device_t* device, galvan_native_t native,
                              uint64_t size, gv_metal_memory_t* memory) {
  GALVAN_TRY(gv_metal_check_native(device, native, GALVAN_NATIVE_METAL_BUFFER));
  memory->length = gv_send_buffer_length(native.handle);
  if (size > memory->length) {
    return galvan_status_create(GALVAN_OUT_OF_RANGE,
                                "%" PRIu64 " bytes do not fit in a Metal buffer of %" PRIu64, size,
                                memory->length);
  }
  memory->buffer = gv_objc_retain(native.handle);
  return NULL;
}

static galvan_status_t obtain(const gv_metal_device_t* device,
                              const galvan_backend_memory_request_t* request,
                              gv_metal_memory_t* memory) {
  if (request->native.kind) return import(device, request->native, request->size, memory);
  if (request->wrap && request->size) return wrap(device, request->wrap, request->size, memory);
  return allocate(device, request->size, request->wrap ? GALVAN_STORAGE_SHARED : request->storage,
                  memory);
}

// Only its owner knows which copy of an imported managed buffer is current, so that is used as if
// it were private.
static galvan_backend_memory_t describe(const gv_metal_device_t* device,
                                        gv_metal_memory_t* memory) {
  galvan_backend_memory_t result = {.state = memory};
  if (memory->is_managed || gv_send_storage_mode(memory->buffer) == GV_MTLStorageModeShared) {
    result.contents = gv_send_contents(memory->buffer);
  }
  if (device->gpu->limits.features & GALVAN_FEATURE_DEVICE_ADDRESSES) {
    result.address = gv_send_gpu_address(memory->buffer);
  }
  return result;
}

galvan_status_t gv_metal_memory_create(void* state, const galvan_backend_memory_request_t* request,
                                       galvan_backend_memory_t* out_memory) {
  gv_metal_memory_t* memory = gv_allocate(sizeof *memory);
  if (!memory) return gv_out_of_memory();
  void* pool = gv_objc_push();
  galvan_status_t status = obtain(state, request, memory);
  if (status) {
    gv_free(memory);
  } else {
    *out_memory = describe(state, memory);
  }
  gv_objc_pop(pool);
  return status;
}

void gv_metal_memory_destroy(void* state, const galvan_backend_memory_t* memory) {
  (void)state;
  void* pool = gv_objc_push();
  gv_objc_release(((gv_metal_memory_t*)memory->state)->buffer);
  gv_objc_pop(pool);
  gv_free(memory->state);
}

// Copies between the host and private memory ------------------------------------------------------

static galvan_status_t copy_and_wait(gv_metal_device_t* device, galvan_backend_span_t source,
                                     galvan_backend_span_t target) {
  pthread_mutex_lock(&device->staging_mutex);
  void* queue = device->staging_queue;
  galvan_status_t status =
      queue ? NULL : gv_metal_queue_create(device, (galvan_native_t){0}, &queue);
  if (!status) {
    device->staging_queue = queue;
    galvan_backend_command_t copy = {
        .kind = GALVAN_COMMAND_COPY, .source = source, .target = target};
    galvan_backend_work_t work = {++device->staging_serial, &copy, 1};
    uint64_t ended;
    status = gv_metal_queue_execute(queue, &work);
    if (!status) status = gv_metal_queue_await(queue, work.serial, GALVAN_FOREVER, &ended);
  }
  pthread_mutex_unlock(&device->staging_mutex);
  return status;
}

// Moves `span` to `read_into` or from `write_from`, a piece at a time.
static galvan_status_t stage(gv_metal_device_t* device, galvan_backend_span_t span, char* read_into,
                             const char* write_from) {
  if (span.length == 0) return NULL;
  galvan_backend_memory_request_t request = {GV_MIN(span.length, STAGING_BYTES),
                                             GALVAN_STORAGE_SHARED};
  galvan_backend_memory_t staging = {0};
  galvan_status_t status = gv_metal_memory_create(device, &request, &staging);
  if (!staging.state) return status;
  if (!staging.contents) status = gv_out_of_memory();
  for (uint64_t done = 0; staging.contents && !status && done < span.length; done += request.size) {
    uint64_t size = GV_MIN(span.length - done, request.size);
    galvan_backend_span_t near = {&staging, 0, size};
    galvan_backend_span_t far = {span.memory, span.offset + done, size};
    if (write_from) memcpy(staging.contents, write_from + done, size);
    status = write_from ? copy_and_wait(device, near, far) : copy_and_wait(device, far, near);
    if (read_into && !status) memcpy(read_into + done, staging.contents, size);
  }
  gv_metal_memory_destroy(device, &staging);
  return status;
}

galvan_status_t gv_metal_memory_read(void* state, galvan_backend_span_t source, void* data) {
  return stage(state, source, data, NULL);
}

galvan_status_t gv_metal_memory_write(void* state, galvan_backend_span_t target, const void* data) {
  return stage(state, target, NULL, data);
}
