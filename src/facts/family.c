// What each of Apple's GPU families guarantees, from Apple's Metal Feature Set Tables. A device has
// the union of the families that it reports.
#include "galvan/family.h"

#include <string.h>

#include "base/memory.h"
#include "base/status.h"
#include "base/text.h"

static const struct {
  galvan_features_t feature;
  const char* name;
} feature_names[] = {
    {GALVAN_FEATURE_NONUNIFORM_THREADGROUPS, "nonuniform_threadgroups"},
    {GALVAN_FEATURE_SIMD_PERMUTE, "simd_permute"},
    {GALVAN_FEATURE_SIMD_REDUCE, "simd_reduce"},
    {GALVAN_FEATURE_SIMD_MATRIX, "simd_matrix"},
    {GALVAN_FEATURE_SIMD_SHIFT_AND_FILL, "simd_shift_and_fill"},
    {GALVAN_FEATURE_QUAD_PERMUTE, "quad_permute"},
    {GALVAN_FEATURE_QUAD_REDUCE, "quad_reduce"},
    {GALVAN_FEATURE_FLOAT_ATOMICS, "float_atomics"},
    {GALVAN_FEATURE_INT64_ATOMICS, "int64_atomics"},
    {GALVAN_FEATURE_INT64, "int64"},
    {GALVAN_FEATURE_BFLOAT, "bfloat"},
    {GALVAN_FEATURE_DEVICE_ADDRESSES, "device_addresses"},
};

// Pointers in buffers come with the second tier of argument buffers.
#define APPLE3 GALVAN_FEATURE_INT64
#define APPLE4 (APPLE3 | GALVAN_FEATURE_NONUNIFORM_THREADGROUPS | GALVAN_FEATURE_QUAD_PERMUTE)
#define APPLE6 \
  (APPLE4 | GALVAN_FEATURE_SIMD_PERMUTE | GALVAN_FEATURE_BFLOAT | GALVAN_FEATURE_DEVICE_ADDRESSES)
#define APPLE7                                                                                     \
  (APPLE6 | GALVAN_FEATURE_SIMD_REDUCE | GALVAN_FEATURE_SIMD_MATRIX | GALVAN_FEATURE_QUAD_REDUCE | \
   GALVAN_FEATURE_FLOAT_ATOMICS)
#define APPLE8 (APPLE7 | GALVAN_FEATURE_SIMD_SHIFT_AND_FILL)
#define APPLE9 (APPLE8 | GALVAN_FEATURE_INT64_ATOMICS)
#define MAC2                                                                               \
  (GALVAN_FEATURE_NONUNIFORM_THREADGROUPS | GALVAN_FEATURE_SIMD_PERMUTE |                  \
   GALVAN_FEATURE_SIMD_REDUCE | GALVAN_FEATURE_QUAD_PERMUTE | GALVAN_FEATURE_QUAD_REDUCE | \
   GALVAN_FEATURE_FLOAT_ATOMICS | GALVAN_FEATURE_BFLOAT | GALVAN_FEATURE_DEVICE_ADDRESSES)
#define METAL3 (MAC2 | GALVAN_FEATURE_INT64)

#define LIMITS(feature_set, threads, memory, alignment, tier, width)                  \
  &(const galvan_limits_t) {                                                          \
    .features = (feature_set), .max_threads_per_threadgroup = (threads),              \
    .max_threadgroup_memory = (memory), .max_inline_bytes = 4096, .buffer_slots = 31, \
    .constant_offset_alignment = (alignment), .argument_buffer_tier = (tier),         \
    .simd_width = (width)                                                             \
  }

// Apple publishes no figures for the common families, and the SIMD width of mac2 and metal3 depends
// on the GPU's maker. apple11 is newer than the tables, and has what it inherits from apple10.
static const galvan_family_t families[] = {
    {"apple1", "A7", 1001, LIMITS(0, 512, 0, 4, 0, 32)},
    {"apple2", "A8", 1002, LIMITS(0, 512, 16352, 4, 1, 32)},
    {"apple3", "A9, A10", 1003, LIMITS(APPLE3, 512, 16384, 4, 1, 32)},
    {"apple4", "A11", 1004, LIMITS(APPLE4, 1024, 32768, 4, 1, 32)},
    {"apple5", "A12", 1005, LIMITS(APPLE4, 1024, 32768, 4, 1, 32)},
    {"apple6", "A13", 1006, LIMITS(APPLE6, 1024, 32768, 4, 2, 32)},
    {"apple7", "A14, M1", 1007, LIMITS(APPLE7, 1024, 32768, 4, 2, 32)},
    {"apple8", "A15, A16, M2", 1008, LIMITS(APPLE8, 1024, 32768, 4, 2, 32)},
    {"apple9", "A17 Pro, A18, M3, M4", 1009, LIMITS(APPLE9, 1024, 32768, 4, 2, 32)},
    {"apple10", "A19, M5", 1010, LIMITS(APPLE9, 1024, 32768, 4, 2, 32)},
    {"apple11", "M6", 1011, LIMITS(APPLE9, 1024, 32768, 4, 2, 32)},
    {"mac2", "Intel and AMD GPUs in Macs", 2002, LIMITS(MAC2, 1024, 32768, 32, 2, 0)},
    {"common1", "", 3001, LIMITS(0, 0, 0, 0, 0, 0)},
    {"common2", "", 3002, LIMITS(0, 0, 0, 0, 0, 0)},
    {"common3", "", 3003, LIMITS(0, 0, 0, 0, 0, 0)},
    {"metal3", "A14, M1 and later; AMD Vega, 5000 and 6000 series; Intel UHD 630, Iris Plus", 5001,
     LIMITS(METAL3, 1024, 32768, 32, 2, 0)},
    {"metal4", "A14, M1 and later", 5002, LIMITS(APPLE7, 1024, 32768, 4, 2, 32)},
};

const char* galvan_feature_name(galvan_features_t feature) {
  for (size_t i = 0; i < GV_COUNT(feature_names); ++i) {
    if (feature_names[i].feature == feature) return feature_names[i].name;
  }
  return NULL;
}

const galvan_family_t* galvan_family_at(size_t index) {
  return index < GV_COUNT(families) ? &families[index] : NULL;
}

galvan_status_t galvan_family_find(const char* name, const galvan_family_t** out_family) {
  GV_REQUIRE(out_family);
  *out_family = NULL;
  GV_REQUIRE(name);
  for (size_t i = 0; i < GV_COUNT(families); ++i) {
    if (strcmp(families[i].name, name) != 0) continue;
    *out_family = &families[i];
    return NULL;
  }
  gv_text_t message = {0};
  gv_text_format(&message, "no GPU family named '%s'; the families are", name);
  for (size_t i = 0; i < GV_COUNT(families); ++i) {
    gv_text_format(&message, "%s %s", i ? "," : "", families[i].name);
  }
  return gv_text_to_error(&message, GALVAN_NOT_FOUND);
}
