// Features and limits, and what each of Apple's GPU families guarantees of them.
#ifndef GALVAN_FAMILY_H
#define GALVAN_FAMILY_H

#include "galvan/status.h"

// A set of GALVAN_FEATURE_ bits.
typedef uint64_t galvan_features_t;

#define GALVAN_FEATURE_NONUNIFORM_THREADGROUPS (UINT64_C(1) << 0)
#define GALVAN_FEATURE_SIMD_PERMUTE (UINT64_C(1) << 1)
#define GALVAN_FEATURE_SIMD_REDUCE (UINT64_C(1) << 2)
#define GALVAN_FEATURE_SIMD_MATRIX (UINT64_C(1) << 3)
#define GALVAN_FEATURE_SIMD_SHIFT_AND_FILL (UINT64_C(1) << 4)
#define GALVAN_FEATURE_QUAD_PERMUTE (UINT64_C(1) << 5)
#define GALVAN_FEATURE_QUAD_REDUCE (UINT64_C(1) << 6)
#define GALVAN_FEATURE_FLOAT_ATOMICS (UINT64_C(1) << 7)
#define GALVAN_FEATURE_INT64_ATOMICS (UINT64_C(1) << 8)
#define GALVAN_FEATURE_INT64 (UINT64_C(1) << 9)
#define GALVAN_FEATURE_BFLOAT (UINT64_C(1) << 10)
#define GALVAN_FEATURE_DEVICE_ADDRESSES (UINT64_C(1) << 11)  // Pointers stored in buffers.

// The name of one feature bit, such as "simd_reduce", or NULL if `feature` is not one.
GALVAN_API const char* galvan_feature_name(galvan_features_t feature);

// What a device can do, or what a family guarantees. Zero means unknown.
typedef struct galvan_limits_t {
  galvan_features_t features;
  uint64_t max_buffer_size;
  uint32_t max_threads_per_threadgroup;
  uint32_t max_threadgroup_memory;  // Bytes, static and dynamic together.
  uint32_t max_inline_bytes;        // For one argument passed by value.
  uint32_t buffer_slots;
  uint32_t constant_offset_alignment;  // For a buffer bound to a `constant` parameter.
  uint32_t argument_buffer_tier;       // 1 or 2.
  uint32_t simd_width;
} galvan_limits_t;

typedef struct galvan_family_t {
  const char* name;   // "apple7", "mac2", "metal3", ...
  const char* chips;  // "A14, M1"; empty where Apple names none.
  uint32_t value;     // The MTLGPUFamily.
  const galvan_limits_t* limits;
} galvan_family_t;

// The family at `index`, or NULL past the last.
GALVAN_API const galvan_family_t* galvan_family_at(size_t index);

// Returns NOT_FOUND, listing the families, for an unknown name.
GALVAN_API galvan_status_t galvan_family_find(const char* name, const galvan_family_t** out_family);

#endif  // GALVAN_FAMILY_H
