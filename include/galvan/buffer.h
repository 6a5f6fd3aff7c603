// Buffers: memory that kernels read and write. All functions are thread-safe.
#ifndef GALVAN_BUFFER_H
#define GALVAN_BUFFER_H

#include "galvan/native.h"

typedef enum galvan_storage_t {
  // The device's fastest memory. The host reaches it through reads, writes and copies.
  GALVAN_STORAGE_DEVICE = 0,
  // The host can also use it through galvan_buffer_contents, while no work that uses it runs.
  GALVAN_STORAGE_SHARED = 1,
  // As SHARED, but a Mac's discrete GPU keeps its own copy, which Galvan synchronises.
  GALVAN_STORAGE_MANAGED = 2,
} galvan_storage_t;

typedef struct galvan_buffer_options_t {
  size_t struct_size;
  galvan_storage_t storage;  // For allocated buffers.
  const void* contents;      // Copied into an allocated buffer; without it the bytes are arbitrary.
  bool read_only;            // Commands that say they write the buffer are refused.
  // For wrapped and imported buffers: called once, on any thread, when Galvan has finished with
  // the memory. It must not wait for the device. Not called if the buffer could not be made.
  void (*release)(void* user_data);
  void* user_data;
} galvan_buffer_options_t;

// Allocates `size` bytes, which may be 0, aligned to 256 and padded so that small over-reads are
// harmless. Returns RESOURCE_EXHAUSTED past the device's memory or budget.
GALVAN_API galvan_status_t galvan_buffer_create(galvan_device_t* device, uint64_t size,
                                                const galvan_buffer_options_t* options,
                                                galvan_buffer_t** out_buffer);

// Makes a shared buffer of the caller's memory, without copying. On metal, `data` and `size` must
// be multiples of the page size.
GALVAN_API galvan_status_t galvan_buffer_wrap(galvan_device_t* device, void* data, uint64_t size,
                                              const galvan_buffer_options_t* options,
                                              galvan_buffer_t** out_buffer);

// Makes a buffer of the first `size` bytes of a Metal buffer or behind a CUDA pointer.
GALVAN_API galvan_status_t galvan_buffer_import(galvan_device_t* device, galvan_native_t native,
                                                uint64_t size,
                                                const galvan_buffer_options_t* options,
                                                galvan_buffer_t** out_buffer);

GALVAN_API void galvan_buffer_retain(galvan_buffer_t* buffer);
GALVAN_API void galvan_buffer_release(galvan_buffer_t* buffer);

GALVAN_API galvan_device_t* galvan_buffer_device(const galvan_buffer_t* buffer);
GALVAN_API uint64_t galvan_buffer_size(const galvan_buffer_t* buffer);

// The host's pointer to the bytes, or NULL if the host cannot reach them.
GALVAN_API void* galvan_buffer_contents(galvan_buffer_t* buffer);

// The address that a kernel uses for the first byte, to store in another buffer. List the buffer
// in the dispatch's `uses`. Returns UNSUPPORTED without GALVAN_FEATURE_DEVICE_ADDRESSES.
GALVAN_API galvan_status_t galvan_buffer_address(galvan_buffer_t* buffer, uint64_t* out_address);

// Waits until the host can touch these bytes. That is for the device's own queue, as
// galvan_queue_finish does and with its errors, and for the work of other queues that uses them,
// unless it is parked on a semaphore that no submission will signal.
GALVAN_API galvan_status_t galvan_buffer_wait(galvan_buffer_t* buffer, uint64_t offset,
                                              uint64_t size);

// Each waits as galvan_buffer_wait does, then copies and returns when the copy is complete.
GALVAN_API galvan_status_t galvan_buffer_read(galvan_buffer_t* buffer, uint64_t offset, void* data,
                                              uint64_t size);
GALVAN_API galvan_status_t galvan_buffer_write(galvan_buffer_t* buffer, uint64_t offset,
                                               const void* data, uint64_t size);

// A length that reaches to the end of the buffer.
#define GALVAN_WHOLE UINT64_MAX

// Some bytes of a buffer. With a NULL `buffer` and a nonzero `slot`, they are bytes of whatever
// entry `slot - 1` of a submission's binding table holds. Make ranges with the functions below.
typedef struct galvan_range_t {
  galvan_buffer_t* buffer;
  uint64_t offset;
  uint64_t length;
  uint32_t slot;
} galvan_range_t;

static inline galvan_range_t galvan_range(galvan_buffer_t* buffer, uint64_t offset,
                                          uint64_t length) {
  galvan_range_t range = {buffer, offset, length, 0};
  return range;
}

static inline galvan_range_t galvan_whole(galvan_buffer_t* buffer) {
  return galvan_range(buffer, 0, GALVAN_WHOLE);
}

// Bytes of entry `index`, counted from 0, of the binding table.
static inline galvan_range_t galvan_slot(uint32_t index, uint64_t offset, uint64_t length) {
  galvan_range_t range = {NULL, offset, length, index + 1};
  return range;
}

#endif  // GALVAN_BUFFER_H
