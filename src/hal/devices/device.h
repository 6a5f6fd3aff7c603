// A device, as the rest of the hal sees it.
#ifndef GALVAN_HAL_DEVICES_DEVICE_H
#define GALVAN_HAL_DEVICES_DEVICE_H

#include <stdatomic.h>

#include "base/list.h"
#include "base/refcount.h"
#include "hal/devices/settings.h"

// The only calls from lower folders to the device's queues. hal/open fills them in.
typedef struct gv_device_hooks_t {
  void (*destroy)(galvan_device_t* device);
  // Waits a bounded time for the queue's work, which may release memory.
  galvan_status_t (*drain)(galvan_queue_t* queue);
  // Returns `status`, after losing the device if that is what it reports.
  galvan_status_t (*observe)(galvan_device_t* device, galvan_status_t status);
} gv_device_hooks_t;

struct galvan_device_t {
  gv_refcount_t references;
  galvan_driver_t* driver;
  const galvan_backend_t* backend;
  void* state;
  const galvan_device_info_t* info;
  size_t arena_block_size;
  uint64_t timeout_ns;
  galvan_log_fn_t log;
  void* log_user_data;
  galvan_queue_t* queue;  // Shares the device's reference count.
  struct gv_pool_t* pool;
  const gv_device_hooks_t* hooks;
  unsigned fork_count;  // The process's, when the device was opened.

  // These change only under the timeline lock.
  gv_link_t queues;
  _Atomic(galvan_status_t) loss;  // Set once.
  bool has_stopped;               // The backend reported the loss, so none of its work still runs.
  atomic_size_t running;          // Submissions that have begun and not ended.
  uint64_t free_count;            // Buffers that were freed in queue order.
  uint64_t submission_count;
  galvan_status_t failures[16];  // Of work, oldest first. The program may not know of them.
  size_t failure_count;
};

static inline void* gv_device_state(const galvan_device_t* device) { return device->state; }

// The error that lost the device, if one did.
static inline galvan_status_t gv_device_check(galvan_device_t* device) {
  galvan_status_t loss = atomic_load_explicit(&device->loss, memory_order_acquire);
  return loss ? galvan_status_clone(loss) : NULL;
}

// Drops a reference. If it was the last, returns true and the caller calls the `destroy` hook.
static inline bool gv_device_drop(galvan_device_t* device) {
  return gv_refcount_release(&device->references);
}

// Asks the backend for a handle of `state`, which belongs to a `noun` such as "queue". The caller
// says whether `kind` is one that such an object can have.
galvan_status_t gv_device_native_handle(galvan_device_t* device, const char* noun, void* state,
                                        galvan_native_kind_t kind, bool kind_applies,
                                        void** out_handle);

#endif  // GALVAN_HAL_DEVICES_DEVICE_H
