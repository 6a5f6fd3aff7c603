// Target environments: what a compiler that generates SPIR-V may assume of a device. Galvan runs
// every module that keeps to the device's environment, and refuses the others. All functions are
// thread-safe.
#ifndef GALVAN_TARGET_ENV_H
#define GALVAN_TARGET_ENV_H

#include "galvan/device.h"

// Names are those of the SPIR-V specification and of MLIR's SPIR-V dialect, and are static.
typedef struct galvan_target_env_t {
  size_t struct_size;
  uint32_t version_major;  // The newest version of SPIR-V; older ones are accepted too.
  uint32_t version_minor;
  const char* capabilities[64];  // Each list ends with NULL.
  const char* extensions[32];
  const char* client_api;   // "Metal" or "Unknown".
  const char* vendor;       // "Apple", "NVIDIA", "AMD", "Intel" or "Unknown".
  const char* device_type;  // "IntegratedGPU", "DiscreteGPU", "CPU" or "Unknown".
  uint32_t max_shared_memory;
  uint32_t max_invocations;  // In one workgroup.
  galvan_size_t max_workgroup_size;
  // The usual size. Where the two bounds differ, each kernel must read its own.
  uint32_t subgroup_size;
  uint32_t min_subgroup_size;
  uint32_t max_subgroup_size;
} galvan_target_env_t;

// Each fills as much of `env` as its `struct_size` holds. The family "metal3" stands for Apple's
// own Metal 3 GPUs. A family for which Apple publishes no limits is an INVALID_ARGUMENT.
GALVAN_API galvan_status_t galvan_target_env_of_device(const galvan_device_info_t* info,
                                                       galvan_target_env_t* env);
GALVAN_API galvan_status_t galvan_target_env_of_family(const char* name, galvan_target_env_t* env);

typedef enum galvan_target_env_format_t {
  GALVAN_TARGET_ENV_MLIR = 0,  // A `#spirv.target_env` attribute.
  GALVAN_TARGET_ENV_JSON = 1,
} galvan_target_env_format_t;

GALVAN_API galvan_status_t galvan_target_env_describe(const galvan_target_env_t* env,
                                                      galvan_target_env_format_t format,
                                                      galvan_blob_t* out_text);

#endif  // GALVAN_TARGET_ENV_H
