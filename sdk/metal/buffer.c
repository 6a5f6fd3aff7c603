// MTLBuffer.
#include "metal/resources.h"

static MTLBuffer* new_shell(NSUInteger length, MTLResourceOptions options) {
  MTLBuffer* buffer = RT_NEW(MTLBuffer);
  buffer->length = buffer->resource.allocated_size = length;
  buffer->resource.resource_options = options;
  return buffer;
}

galvan_status_t mtl_run_now(galvan_command_buffer_t* commands) {
  galvan_queue_t* queue = galvan_device_queue(mtl_device->device);
  galvan_status_t status =
      galvan_queue_submit(queue, GALVAN_OPTIONS(galvan_submission_t, .commands = commands));
  galvan_command_buffer_release(commands);
  return status ? status : galvan_queue_finish(queue, GALVAN_FOREVER);
}

static galvan_status_t clear(galvan_buffer_t* memory) {
  if (galvan_buffer_contents(memory)) {
    memset(galvan_buffer_contents(memory), 0, galvan_buffer_size(memory));
    return NULL;
  }
  galvan_command_buffer_t* commands;
  GALVAN_TRY(galvan_command_buffer_create(mtl_device->device, &commands));
  mtl_check(galvan_command_buffer_fill(commands, galvan_whole(memory), "", 1), "newBuffer");
  return mtl_run_now(commands);
}

MTLBuffer* mtl_new_buffer(NSUInteger length, MTLResourceOptions options, const void* bytes) {
  MTLStorageMode mode = mtl_mode(options, MTL_STORAGE_SHIFT);
  SDK_REQUIRE(mode <= MTLStorageModePrivate, "newBuffer: a buffer cannot be memoryless");
  SDK_REQUIRE(!bytes || mode != MTLStorageModePrivate,
              "newBufferWithBytes: a private buffer cannot be given bytes; copy them with a blit");
  if (!length) return nil;
  galvan_buffer_t* memory;
  galvan_status_t status = galvan_buffer_create(
      mtl_device->device, length,
      GALVAN_OPTIONS(
          galvan_buffer_options_t,
          .storage = mode == MTLStorageModePrivate ? GALVAN_STORAGE_DEVICE : GALVAN_STORAGE_SHARED,
          .contents = bytes),
      &memory);
  if (!status && !bytes) status = clear(memory);
  if (!mtl_found_memory(status, "newBuffer")) {
    galvan_buffer_release(memory);
    return nil;
  }
  MTLBuffer* buffer = new_shell(length, options);
  buffer->memory = memory;
  if (mode != MTLStorageModePrivate) buffer->contents = galvan_buffer_contents(memory);
  return buffer;
}

void mtl_loan_destroy(MTLLoan* self) {
  if (!self->deallocator) return;
  RT_BLOCK(self->deallocator, void*, NSUInteger)(self->deallocator, self->bytes, self->length);
  _Block_release(self->deallocator);
}

// The pages may be a file's that cannot be written.
galvan_buffer_t* mtl_buffer_pin(MTLBuffer* self) {
  galvan_buffer_options_t options = {sizeof options, .release = objc_release,
                                     .user_data = objc_retain(self->loan)};
  galvan_buffer_t *memory, *earlier = NULL;
  if (!mtl_succeeded(
          galvan_buffer_wrap(mtl_device->device, self->contents, self->length, &options, &memory),
          nil, 0, NULL)) {
    options.read_only = true;
    mtl_check(
        galvan_buffer_wrap(mtl_device->device, self->contents, self->length, &options, &memory),
        "newBufferWithBytesNoCopy");
  }
  if (!atomic_compare_exchange_strong(&self->memory, &earlier, memory))
    galvan_buffer_release(memory);
  return self->memory;
}

MTLBuffer* mtl_new_loaned_buffer(void* bytes, NSUInteger length, MTLResourceOptions options,
                                 id deallocator) {
  SDK_REQUIRE(mtl_mode(options, MTL_STORAGE_SHIFT) < MTLStorageModePrivate,
              "newBufferWithBytesNoCopy: the storage mode must be shared or managed");
  if (!length || !bytes) return nil;
  MTLBuffer* buffer = new_shell(length, options);
  buffer->contents = bytes;
  buffer->loan = RT_NEW(MTLLoan);
  *buffer->loan = (MTLLoan){&MTLLoan_class, bytes, length, _Block_copy(deallocator)};
  if (mtl_device->info->unified_memory) mtl_buffer_pin(buffer);
  return buffer;
}

uint64_t mtl_buffer_address(MTLBuffer* self) {
  uint64_t address;
  mtl_check(galvan_buffer_address(mtl_buffer_tail(self, 0).buffer, &address), "gpuAddress");
  return address + self->start;
}

void mtl_buffer_check(MTLBuffer* self, uint64_t offset, uint64_t length, const char* method) {
  SDK_REQUIRE(self, "%s: the buffer is nil", method);
  SDK_REQUIRE(sdk_fits(offset, length, self->length),
              "%s: %lu bytes at offset %lu are beyond the buffer's length of %lu", method, length,
              offset, self->length);
}

galvan_range_t mtl_buffer_range(MTLBuffer* self, uint64_t offset, uint64_t length,
                                const char* method) {
  mtl_buffer_check(self, offset, length, method);
  galvan_range_t range = mtl_buffer_tail(self, offset);
  range.length = length;
  return range;
}

// Managed storage is shared storage here, as on Apple silicon.
void mtl_buffer_did_modify(MTLBuffer* self, NSRange range) {
  SDK_REQUIRE(mtl_mode(self->resource.resource_options, MTL_STORAGE_SHIFT) == MTLStorageModeManaged,
              "didModifyRange: the buffer's storage mode is not managed");
  mtl_buffer_check(self, range.location, range.length, "didModifyRange");
}
