// Devices. All functions are thread-safe.
//
// A device URI is `driver[://path][?key=value&...]`. The path is empty for the driver's default
// device, an ordinal, or the stable path in the device's info.
#ifndef GALVAN_DEVICE_H
#define GALVAN_DEVICE_H

#include "galvan/family.h"
#include "galvan/native.h"

#define GALVAN_MAX_DEVICE_PARAMETERS 128

typedef struct galvan_device_info_t {
  const char* driver;  // The driver's identifier.
  const char* path;    // Stable across runs: "driver://path" opens this device.
  const char* name;
  const char* family;  // "apple9", "sm_90", "x86-64-v3", ...
  const char* chips;   // Examples of the family; may be empty.
  uint64_t id;         // Unique within the driver.
  uint32_t ordinal;
  uint32_t compute_units;  // Cores or multiprocessors; 0 if unknown.
  uint64_t memory_size;
  bool unified_memory;
  const galvan_limits_t* limits;
} galvan_device_info_t;

// One `key=value` of a device URI. docs/devices.md lists the keys.
typedef struct galvan_device_parameter_t {
  const char* key;
  const char* value;
} galvan_device_parameter_t;

// Receives one formatted `os_log` message of a kernel, on any thread, before its work has ended.
// That work waits for it, so a wait for the device, as in reading a buffer, is FAILED_PRECONDITION.
typedef void (*galvan_log_fn_t)(void* user_data, const char* kernel, const char* message);

typedef struct galvan_device_options_t {
  size_t struct_size;
  // These override the driver's defaults, and a URI overrides them.
  const galvan_device_parameter_t* parameters;
  size_t parameter_count;
  galvan_log_fn_t log;  // Without one, messages are dropped.
  void* log_user_data;
} galvan_device_options_t;

// Opens a device of a built-in driver. A NULL or empty `uri` means GALVAN_DEVICE if that is set,
// and otherwise the first available of metal, cuda and cpu.
GALVAN_API galvan_status_t galvan_device_open(const char* uri,
                                              const galvan_device_options_t* options,
                                              galvan_device_t** out_device);

// The process's shared device, opened as galvan_device_open(NULL) on first use.
GALVAN_API galvan_status_t galvan_device_default(galvan_device_t** out_device);

GALVAN_API void galvan_device_retain(galvan_device_t* device);

// Work in flight keeps the device alive until it ends.
GALVAN_API void galvan_device_release(galvan_device_t* device);

GALVAN_API const galvan_device_info_t* galvan_device_info(const galvan_device_t* device);

// Writes `info`, which came from Galvan, as lines of "field: value". Every driver's devices have
// the same fields.
GALVAN_API galvan_status_t galvan_device_info_describe(const galvan_device_info_t* info,
                                                       galvan_blob_t* out_text);

// The device's own queue, borrowed. Buffer reads and writes are ordered on it.
GALVAN_API galvan_queue_t* galvan_device_queue(galvan_device_t* device);

// Waits for the work so far on all of the device's queues, released ones too, but not for what is
// parked on a semaphore that no submission will signal. Call it before exiting.
//
// Returns, once, the first failure of the device's work that no wait or query has returned. If
// there is none and work is still running after `timeout_ns`, returns DEADLINE_EXCEEDED.
GALVAN_API galvan_status_t galvan_device_finish(galvan_device_t* device, uint64_t timeout_ns);

typedef struct galvan_memory_statistics_t {
  size_t struct_size;
  uint64_t used_bytes;    // In live buffers, with their padding.
  uint64_t cached_bytes;  // Released, and kept for reuse.
  uint64_t peak_bytes;    // The most that was ever used and cached together.
  uint64_t budget_bytes;  // The device parameter `memory_budget`; 0 is none.
  uint64_t allocation_count;
  uint64_t reuse_count;  // Allocations that the cache served.
} galvan_memory_statistics_t;

// Fills as much of `statistics` as its `struct_size` holds.
GALVAN_API void galvan_device_memory_statistics(galvan_device_t* device,
                                                galvan_memory_statistics_t* statistics);

// Returns cached memory to the system.
GALVAN_API void galvan_device_trim(galvan_device_t* device);

#endif  // GALVAN_DEVICE_H
