// A device, as the rest of the hal sees it.
#ifndef GALVAN_HAL_DEVICE_H
#define GALVAN_HAL_DEVICE_H

#include "base/refcount.h"
#include "hal/pool.h"
#include "hal/settings.h"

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
  gv_pool_t pool;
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

galvan_status_t gv_device_create(galvan_driver_t* driver, const galvan_device_info_t* info,
                                 const gv_settings_t* settings,
                                 const galvan_device_options_t* options,
                                 galvan_device_t** out_device);

// A forked child has the device's memory but none of its threads, and perhaps its locks held.
bool gv_device_is_inherited(const galvan_device_t* device);

// Refuses such a device.
galvan_status_t gv_device_check_process(const galvan_device_t* device);

// Drops a reference. If it was the last, returns true and the caller calls gv_device_destroy.
static inline bool gv_device_drop(galvan_device_t* device) {
  return gv_refcount_release(&device->references);
}

void gv_device_destroy(galvan_device_t* device);

// Asks the backend for a handle of `state`, which belongs to a `noun` such as "queue". The caller
// says whether `kind` is one that such an object can have.
galvan_status_t gv_device_native_handle(galvan_device_t* device, const char* noun, void* state,
                                        galvan_native_kind_t kind, bool kind_applies,
                                        void** out_handle);

#endif  // GALVAN_HAL_DEVICE_H
