// MTLBuffer. Its memory is mapped twice, so that kernels can be denied it while the host is not.
#include <sys/mman.h>
#include <unistd.h>

#include "metal_standin/system/gpu.h"

static uint64_t page_size(void) { return (uint64_t)sysconf(_SC_PAGESIZE); }

static void destroy_buffer(object_t* object) {
  buffer_t* buffer = buffer_of(object);
  galvan_buffer_release(buffer->for_kernels);
  free(buffer->host_copy);
  if (buffer->is_wrapped) return;
  munmap(buffer->bytes, buffer->mapped_length);
  munmap(buffer->address, buffer->mapped_length + page_size());
}

static void map(buffer_t* buffer) {
  buffer->mapped_length = (buffer->length + page_size() - 1) / page_size() * page_size();
  int file = memfd_create("MTLBuffer", MFD_CLOEXEC);
  require(file >= 0 && ftruncate(file, (off_t)buffer->mapped_length) == 0, "no memory file");
  buffer->bytes = mmap(NULL, buffer->mapped_length, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  buffer->address = mmap(NULL, buffer->mapped_length + page_size(), PROT_NONE, MAP_SHARED, file, 0);
  require(buffer->bytes != MAP_FAILED && buffer->address != MAP_FAILED, "no address space");
  close(file);
}

static object_t* new_buffer(object_t* device, uint64_t length, uint64_t options, void* wrapped) {
  require(length > 0, "a buffer cannot be empty");
  require(length <= get(device, "maxBufferLength").number, "the buffer exceeds maxBufferLength");
  uint64_t mode = options >> 4 & 15;
  require(mode != constant("MTLStorageModeMemoryless"), "a buffer cannot be memoryless");
  object_t* object = create("MTLBuffer", sizeof(buffer_t), destroy_buffer);
  buffer_t* buffer = buffer_of(object);
  *buffer =
      (buffer_t){length,
                 length,
                 wrapped,
                 wrapped,
                 .is_wrapped = wrapped != NULL,
                 .is_untracked = options & constant("MTLResourceHazardTrackingModeUntracked")};
  if (!wrapped) map(buffer);
  if (mode == constant("MTLStorageModeManaged")) {
    buffer->host_copy = memset(aligned_alloc(page_size(), buffer->mapped_length), 0, length);
  }
  expect_success(galvan_buffer_wrap(cpu(), buffer->address, buffer->mapped_length, NULL,
                                    &buffer->for_kernels));
  put_object(object, "device", retain(device));
  put_number(object, "length", length);
  put_number(object, "storageMode", mode);
  void* contents = mode == constant("MTLStorageModeShared") ? buffer->bytes : buffer->host_copy;
  put(object, "contents", (value_t){.pointer = contents});
  return object;
}

static void new_with_length(message_t* message) {
  message->result.object =
      new_buffer(message->self, message->arguments[0].number, message->arguments[1].number, NULL);
}

static void new_with_bytes(message_t* message) {
  const value_t* arguments = message->arguments;
  object_t* object = new_buffer(message->self, arguments[1].number, arguments[2].number, NULL);
  void* contents = get(object, "contents").pointer;
  require(contents, "a private buffer cannot start with bytes");
  memcpy(contents, arguments[0].pointer, arguments[1].number);
  memcpy(buffer_of(object)->bytes, arguments[0].pointer, arguments[1].number);
  message->result.object = object;
}

static void new_without_copy(message_t* message) {
  const value_t* arguments = message->arguments;
  require(arguments[0].pointer && (arguments[0].number | arguments[1].number) % page_size() == 0,
          "memory that is wrapped must be whole pages");
  require(arguments[2].number == constant("MTLResourceStorageModeShared") && !arguments[3].pointer,
          "the stand-in wraps only shared memory, without a deallocator");
  message->result.object =
      new_buffer(message->self, arguments[1].number, arguments[2].number, arguments[0].pointer);
}

static void gpu_address(message_t* message) {
  require(!is_paravirtual(get(message->self, "device").object) || machine()->macos >= 1500,
          "the paravirtual device has addresses only from macOS 15");
  message->result.pointer = buffer_of(message->self)->address;
}

// Metal may copy at any time from now on, so doing it at once is allowed, and the harshest choice.
static void did_modify(message_t* message) {
  buffer_t* buffer = buffer_of(message->self);
  uint64_t start = message->arguments[0].words[0], length = message->arguments[0].words[1];
  require(buffer->host_copy, "didModifyRange: is only for managed buffers");
  require(start <= buffer->length && length <= buffer->length - start, "the range is too long");
  memcpy(buffer->bytes + start, buffer->host_copy + start, length);
}

void change_residency(object_t* object, bool is_writable, int change) {
  buffer_t* buffer = buffer_of(object);
  *(is_writable ? &buffer->writers : &buffer->readers) += (size_t)change;
  if (buffer->is_wrapped) return;
  int access = buffer->writers ? PROT_READ | PROT_WRITE : buffer->readers ? PROT_READ : PROT_NONE;
  require(mprotect(buffer->address, buffer->mapped_length, access) == 0, "mprotect failed");
}

const handler_t buffer_handlers[] = {
    {"MTLDevice", "newBufferWithLength:options:", new_with_length},
    {"MTLDevice", "newBufferWithBytes:length:options:", new_with_bytes},
    {"MTLDevice", "newBufferWithBytesNoCopy:length:options:deallocator:", new_without_copy},
    {"MTLBuffer", "gpuAddress", gpu_address},
    {"MTLBuffer", "didModifyRange:", did_modify},
    {0},
};
