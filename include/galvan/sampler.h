// Samplers: how a kernel filters a texture. They are immutable, and all functions are thread-safe.
#ifndef GALVAN_SAMPLER_H
#define GALVAN_SAMPLER_H

#include "galvan/status.h"

// The values of these enumerations are Metal's.

typedef enum galvan_filter_t {
  GALVAN_FILTER_NEAREST = 0,
  GALVAN_FILTER_LINEAR = 1
} galvan_filter_t;

typedef enum galvan_mip_filter_t {
  GALVAN_MIP_FILTER_NONE = 0,  // Only level 0 is sampled.
  GALVAN_MIP_FILTER_NEAREST = 1,
  GALVAN_MIP_FILTER_LINEAR = 2,
} galvan_mip_filter_t;

typedef enum galvan_address_t {
  GALVAN_ADDRESS_CLAMP_TO_EDGE = 0,
  GALVAN_ADDRESS_MIRROR_CLAMP_TO_EDGE = 1,
  GALVAN_ADDRESS_REPEAT = 2,
  GALVAN_ADDRESS_MIRRORED_REPEAT = 3,
  GALVAN_ADDRESS_CLAMP_TO_ZERO = 4,
  GALVAN_ADDRESS_CLAMP_TO_BORDER = 5,
} galvan_address_t;

typedef enum galvan_border_t {
  GALVAN_BORDER_TRANSPARENT_BLACK = 0,
  GALVAN_BORDER_OPAQUE_BLACK = 1,
  GALVAN_BORDER_OPAQUE_WHITE = 2,
} galvan_border_t;

// How the value that a kernel gives must stand to a texel's depth.
typedef enum galvan_compare_t {
  GALVAN_COMPARE_NEVER = 0,
  GALVAN_COMPARE_LESS = 1,
  GALVAN_COMPARE_EQUAL = 2,
  GALVAN_COMPARE_LESS_EQUAL = 3,
  GALVAN_COMPARE_GREATER = 4,
  GALVAN_COMPARE_NOT_EQUAL = 5,
  GALVAN_COMPARE_GREATER_EQUAL = 6,
  GALVAN_COMPARE_ALWAYS = 7,
} galvan_compare_t;

typedef enum galvan_reduction_t {
  GALVAN_REDUCTION_WEIGHTED_AVERAGE = 0,
  GALVAN_REDUCTION_MINIMUM = 1,
  GALVAN_REDUCTION_MAXIMUM = 2,
} galvan_reduction_t;

typedef struct galvan_sampler_options_t {
  size_t struct_size;
  galvan_filter_t min_filter;
  galvan_filter_t mag_filter;
  galvan_mip_filter_t mip_filter;
  galvan_address_t address[3];  // For each axis.
  galvan_border_t border_color;
  galvan_compare_t compare;
  galvan_reduction_t reduction;
  uint32_t max_anisotropy;  // Up to 16; 0 is 1.
  float lod_min;
  float lod_max;
  bool clamps_lod;  // To the two above.
  // Coordinates count texels, and not from 0 to 1. That needs equal filters, no mip filter, no
  // anisotropy and addresses that clamp.
  bool is_pixel;
} galvan_sampler_options_t;

// Sets an option by the names that MSL's `sampler` uses: "filter" to "linear", "s_address" to
// "repeat", "lod_clamp" to "0,2.5". An error lists the names that there are.
GALVAN_API galvan_status_t galvan_sampler_options_set(galvan_sampler_options_t* options,
                                                      const char* name, const char* value);

GALVAN_API galvan_status_t galvan_sampler_create(galvan_device_t* device,
                                                 const galvan_sampler_options_t* options,
                                                 galvan_sampler_t** out_sampler);

GALVAN_API void galvan_sampler_retain(galvan_sampler_t* sampler);
GALVAN_API void galvan_sampler_release(galvan_sampler_t* sampler);

// The 8 bytes of a `sampler` in an argument buffer. Keep the sampler while work uses them.
GALVAN_API galvan_status_t galvan_sampler_id(galvan_sampler_t* sampler, uint64_t* out_id);

#endif  // GALVAN_SAMPLER_H
