// The features that a kernel needs, as far as the names in it tell.
#include "msl/scan/features.h"

#include "base/memory.h"
#include "base/strings.h"
#include "msl/scan/reflect.h"

// The first prefix that matches decides.
static const struct {
  const char* prefix;
  galvan_features_t features;
} prefixes[] = {
    {"simd_shuffle_and_fill_", GALVAN_FEATURE_SIMD_SHIFT_AND_FILL},
    {"quad_shuffle_and_fill_", GALVAN_FEATURE_SIMD_SHIFT_AND_FILL},
    {"simd_shuffle", GALVAN_FEATURE_SIMD_PERMUTE},
    {"simd_broadcast", GALVAN_FEATURE_SIMD_PERMUTE},
    {"simd_prefix_", GALVAN_FEATURE_SIMD_REDUCE},
    {"quad_shuffle", GALVAN_FEATURE_QUAD_PERMUTE},
    {"quad_broadcast", GALVAN_FEATURE_QUAD_PERMUTE},
    {"quad_prefix_", GALVAN_FEATURE_QUAD_REDUCE},
    {"simdgroup_multiply", GALVAN_FEATURE_SIMD_MATRIX},
    {"simdgroup_matrix", GALVAN_FEATURE_SIMD_MATRIX},
    {"simdgroup_float8x8", GALVAN_FEATURE_SIMD_MATRIX},
    {"simdgroup_half8x8", GALVAN_FEATURE_SIMD_MATRIX},
    {"simdgroup_bfloat8x8", GALVAN_FEATURE_SIMD_MATRIX | GALVAN_FEATURE_BFLOAT},
    {"atomic_float", GALVAN_FEATURE_FLOAT_ATOMICS},
    {"atomic_ulong", GALVAN_FEATURE_INT64_ATOMICS | GALVAN_FEATURE_INT64},
    {"packed_bfloat", GALVAN_FEATURE_BFLOAT},
};

// What follows `simd_` or `quad_`.
static const char* const reductions[] = {"sum", "product", "min", "max", "and", "or", "xor"};
static const char* const votes[] = {"all", "any", "ballot", "is_first", "active_threads_mask"};

static bool is_among(const char* name, const char* const* names, size_t count) {
  for (size_t i = 0; i < count; i++) {
    if (strcmp(name, names[i]) == 0) return true;
  }
  return false;
}

static galvan_features_t features_of_type(const gv_outline_t* outline, uint32_t at,
                                          galvan_scalar_t scalar) {
  bool is_atomic = gv_word(outline, at - 1) == GV_LESS && gv_spelled(outline, at - 2, "atomic");
  switch (scalar) {
    case GALVAN_SCALAR_BFLOAT16: return GALVAN_FEATURE_BFLOAT;
    case GALVAN_SCALAR_FLOAT32: return is_atomic ? GALVAN_FEATURE_FLOAT_ATOMICS : 0;
    case GALVAN_SCALAR_INT64:
    case GALVAN_SCALAR_UINT64:
      // Every family has `size_t` and `ptrdiff_t`.
      if (strchr("sp", gv_spelling(outline, at)[0])) return 0;
      return GALVAN_FEATURE_INT64 | (is_atomic ? GALVAN_FEATURE_INT64_ATOMICS : 0);
    default: return 0;
  }
}

galvan_features_t gv_features_of_name(const gv_outline_t* outline, uint32_t at) {
  const char* name = gv_spelling(outline, at);
  galvan_scalar_t scalar;
  uint32_t count;
  if (gv_parse_type_name(name, &scalar, &count)) return features_of_type(outline, at, scalar);
  return gv_features_of_library_name(name);
}

galvan_features_t gv_features_of_library_name(const char* name) {
  for (size_t i = 0; i < GV_COUNT(prefixes); i++) {
    if (name[0] == prefixes[i].prefix[0] && gv_starts_with(name, prefixes[i].prefix)) {
      return prefixes[i].features;
    }
  }
  bool is_simd = gv_starts_with(name, "simd_");
  if (!is_simd && !gv_starts_with(name, "quad_")) return 0;
  if (is_among(name + strlen("simd_"), reductions, GV_COUNT(reductions))) {
    return is_simd ? GALVAN_FEATURE_SIMD_REDUCE : GALVAN_FEATURE_QUAD_REDUCE;
  }
  if (is_among(name + strlen("simd_"), votes, GV_COUNT(votes))) {
    return is_simd ? GALVAN_FEATURE_SIMD_PERMUTE : GALVAN_FEATURE_QUAD_PERMUTE;
  }
  return 0;
}
