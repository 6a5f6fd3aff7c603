// A buffer, as the rest of the hal sees it.
#ifndef GALVAN_HAL_MEMORY_BUFFER_H
#define GALVAN_HAL_MEMORY_BUFFER_H

#include "hal/devices/device.h"
#include "hal/memory/pool.h"

struct galvan_buffer_t {
  gv_refcount_t references;
  galvan_device_t* device;
  uint64_t size;
  galvan_backend_memory_t memory;
  // Where it starts among all of the device's memory. Buffers that alias have ranges that meet.
  uint64_t origin;
  bool is_read_only;
  bool is_foreign;  // The memory is wrapped or imported, and so comes from no pool.
  void (*release)(void* user_data);
  void* user_data;

  // Once there can be work, these change only under the timeline lock.
  gv_block_t* block;  // NULL once freed, or promised to a later buffer.
  bool is_being_freed;
  atomic_bool is_freed;
};

// Makes a buffer without memory.
galvan_status_t gv_buffer_create_shell(galvan_device_t* device, uint64_t size,
                                       galvan_buffer_t** out_buffer);

void gv_buffer_adopt(galvan_buffer_t* buffer, gv_block_t* block);

// Gives the buffer a block of the pool's. If memory is short, it first lets the running work of
// `queue` end, which may release some.
galvan_status_t gv_buffer_allocate(galvan_buffer_t* buffer, galvan_storage_t storage,
                                   galvan_queue_t* queue);

// Copy between the host and a checked range, without waiting for any work.
galvan_status_t gv_buffer_copy_in(galvan_buffer_t* buffer, uint64_t offset, const void* data,
                                  uint64_t size);
galvan_status_t gv_buffer_copy_out(galvan_buffer_t* buffer, uint64_t offset, void* data,
                                   uint64_t size);

// FAILED_PRECONDITION if galvan_queue_free has taken its memory.
galvan_status_t gv_buffer_check_memory(const galvan_buffer_t* buffer);

// Replaces a `*length` of GALVAN_WHOLE, and refuses a range that reaches past `size`.
galvan_status_t gv_range_fit(uint64_t size, uint64_t offset, uint64_t* length);

#endif  // GALVAN_HAL_MEMORY_BUFFER_H
