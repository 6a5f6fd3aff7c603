// The table of pixel formats.
#include "facts/format.h"

#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "base/status.h"
#include "base/strings.h"

typedef struct row_t {
  galvan_format_info_t info;
  uint8_t encoding;
  uint8_t widths[4];
} row_t;

#define KIND_OF(encoding)                                    \
  ((encoding) == GV_ENCODING_UINT   ? GALVAN_NUMBER_UNSIGNED \
   : (encoding) == GV_ENCODING_SINT ? GALVAN_NUMBER_SIGNED   \
                                    : GALVAN_NUMBER_FLOAT)

#define ROW(id, name, channels, encoding, size, stored, count, ...) \
  {                                                                 \
    {GALVAN_FORMAT_##id,                                            \
     name,                                                          \
     channels,                                                      \
     size,                                                          \
     stored,                                                        \
     count,                                                         \
     KIND_OF(GV_ENCODING_##encoding),                               \
     GALVAN_FORMAT_##id == GALVAN_FORMAT_DEPTH32_FLOAT},            \
        GV_ENCODING_##encoding, {                                   \
      __VA_ARGS__                                                   \
    }                                                               \
  }

// Each channel is a whole scalar.
#define WHOLE(id, name, channels, encoding, scalar, bits)                                        \
  ROW(id, name, channels, encoding, (sizeof(channels) - 1) * (bits) / 8,                         \
      GALVAN_SCALAR_##scalar##bits, sizeof(channels) - 1, bits, (sizeof(channels) > 2) * (bits), \
      (sizeof(channels) > 3) * (bits), (sizeof(channels) > 4) * (bits))

#define PACKED(id, name, channels, encoding, a, b, c, d)          \
  ROW(id, name, channels, encoding, (a) + (b) + (c) > 16 ? 4 : 2, \
      (a) + (b) + (c) > 16 ? GALVAN_SCALAR_UINT32 : GALVAN_SCALAR_UINT16, 1, a, b, c, d)

static const row_t formats[] = {
    WHOLE(A8_UNORM, "a8Unorm", "a", UNORM, UINT, 8),
    WHOLE(R8_UNORM, "r8Unorm", "r", UNORM, UINT, 8),
    WHOLE(R8_UNORM_SRGB, "r8Unorm_srgb", "r", SRGB, UINT, 8),
    WHOLE(R8_SNORM, "r8Snorm", "r", SNORM, INT, 8),
    WHOLE(R8_UINT, "r8Uint", "r", UINT, UINT, 8),
    WHOLE(R8_SINT, "r8Sint", "r", SINT, INT, 8),
    WHOLE(R16_UNORM, "r16Unorm", "r", UNORM, UINT, 16),
    WHOLE(R16_SNORM, "r16Snorm", "r", SNORM, INT, 16),
    WHOLE(R16_UINT, "r16Uint", "r", UINT, UINT, 16),
    WHOLE(R16_SINT, "r16Sint", "r", SINT, INT, 16),
    WHOLE(R16_FLOAT, "r16Float", "r", FLOAT, FLOAT, 16),
    WHOLE(RG8_UNORM, "rg8Unorm", "rg", UNORM, UINT, 8),
    WHOLE(RG8_UNORM_SRGB, "rg8Unorm_srgb", "rg", SRGB, UINT, 8),
    WHOLE(RG8_SNORM, "rg8Snorm", "rg", SNORM, INT, 8),
    WHOLE(RG8_UINT, "rg8Uint", "rg", UINT, UINT, 8),
    WHOLE(RG8_SINT, "rg8Sint", "rg", SINT, INT, 8),
    PACKED(B5G6R5_UNORM, "b5g6r5Unorm", "bgr", UNORM, 5, 6, 5, 0),
    PACKED(A1BGR5_UNORM, "a1bgr5Unorm", "abgr", UNORM, 1, 5, 5, 5),
    PACKED(ABGR4_UNORM, "abgr4Unorm", "abgr", UNORM, 4, 4, 4, 4),
    PACKED(BGR5A1_UNORM, "bgr5a1Unorm", "bgra", UNORM, 5, 5, 5, 1),
    WHOLE(R32_UINT, "r32Uint", "r", UINT, UINT, 32),
    WHOLE(R32_SINT, "r32Sint", "r", SINT, INT, 32),
    WHOLE(R32_FLOAT, "r32Float", "r", FLOAT, FLOAT, 32),
    WHOLE(RG16_UNORM, "rg16Unorm", "rg", UNORM, UINT, 16),
    WHOLE(RG16_SNORM, "rg16Snorm", "rg", SNORM, INT, 16),
    WHOLE(RG16_UINT, "rg16Uint", "rg", UINT, UINT, 16),
    WHOLE(RG16_SINT, "rg16Sint", "rg", SINT, INT, 16),
    WHOLE(RG16_FLOAT, "rg16Float", "rg", FLOAT, FLOAT, 16),
    WHOLE(RGBA8_UNORM, "rgba8Unorm", "rgba", UNORM, UINT, 8),
    WHOLE(RGBA8_UNORM_SRGB, "rgba8Unorm_srgb", "rgba", SRGB, UINT, 8),
    WHOLE(RGBA8_SNORM, "rgba8Snorm", "rgba", SNORM, INT, 8),
    WHOLE(RGBA8_UINT, "rgba8Uint", "rgba", UINT, UINT, 8),
    WHOLE(RGBA8_SINT, "rgba8Sint", "rgba", SINT, INT, 8),
    WHOLE(BGRA8_UNORM, "bgra8Unorm", "bgra", UNORM, UINT, 8),
    WHOLE(BGRA8_UNORM_SRGB, "bgra8Unorm_srgb", "bgra", SRGB, UINT, 8),
    PACKED(RGB10A2_UNORM, "rgb10a2Unorm", "rgba", UNORM, 10, 10, 10, 2),
    PACKED(RGB10A2_UINT, "rgb10a2Uint", "rgba", UINT, 10, 10, 10, 2),
    PACKED(RG11B10_FLOAT, "rg11b10Float", "rgb", FLOAT, 11, 11, 10, 0),
    PACKED(RGB9E5_FLOAT, "rgb9e5Float", "rgb", SHARED_EXPONENT, 9, 9, 9, 5),
    PACKED(BGR10A2_UNORM, "bgr10a2Unorm", "bgra", UNORM, 10, 10, 10, 2),
    WHOLE(RG32_UINT, "rg32Uint", "rg", UINT, UINT, 32),
    WHOLE(RG32_SINT, "rg32Sint", "rg", SINT, INT, 32),
    WHOLE(RG32_FLOAT, "rg32Float", "rg", FLOAT, FLOAT, 32),
    WHOLE(RGBA16_UNORM, "rgba16Unorm", "rgba", UNORM, UINT, 16),
    WHOLE(RGBA16_SNORM, "rgba16Snorm", "rgba", SNORM, INT, 16),
    WHOLE(RGBA16_UINT, "rgba16Uint", "rgba", UINT, UINT, 16),
    WHOLE(RGBA16_SINT, "rgba16Sint", "rgba", SINT, INT, 16),
    WHOLE(RGBA16_FLOAT, "rgba16Float", "rgba", FLOAT, FLOAT, 16),
    WHOLE(RGBA32_UINT, "rgba32Uint", "rgba", UINT, UINT, 32),
    WHOLE(RGBA32_SINT, "rgba32Sint", "rgba", SINT, INT, 32),
    WHOLE(RGBA32_FLOAT, "rgba32Float", "rgba", FLOAT, FLOAT, 32),
    WHOLE(DEPTH32_FLOAT, "depth32Float", "r", FLOAT, FLOAT, 32),
    WHOLE(BGRA10_XR, "bgra10_xr", "bgra", EXTENDED, UINT, 16),
    WHOLE(BGRA10_XR_SRGB, "bgra10_xr_srgb", "bgra", EXTENDED_SRGB, UINT, 16),
    PACKED(BGR10_XR, "bgr10_xr", "bgr", EXTENDED, 10, 10, 10, 0),
    PACKED(BGR10_XR_SRGB, "bgr10_xr_srgb", "bgr", EXTENDED_SRGB, 10, 10, 10, 0),
};

// How the names of Metal's other formats begin.
static const struct {
  const char* prefix;
  const char* kind;
} refused[] = {
    {"astc", "compressed"}, {"bc", "compressed"},         {"eac", "compressed"},
    {"etc", "compressed"},  {"pvrtc", "compressed"},      {"gbgr", "subsampled"},
    {"bgrg", "subsampled"}, {"stencil", "stencil"},       {"x", "stencil"},
    {"depth24", "stencil"}, {"depth32Float_", "stencil"}, {"depth16", "16-bit depth"},
};

const galvan_format_info_t* galvan_format_at(size_t index) {
  return index < GV_COUNT(formats) ? &formats[index].info : NULL;
}

const galvan_format_info_t* galvan_format_info(galvan_format_t format) {
  for (size_t i = 0; i < GV_COUNT(formats); i++) {
    if (formats[i].info.format == format) return &formats[i].info;
  }
  return NULL;
}

galvan_status_t galvan_format_find(const char* name, galvan_format_t* out_format) {
  GV_REQUIRE(out_format);
  *out_format = GALVAN_FORMAT_NONE;
  GV_REQUIRE(name);
  gv_nearest_t nearest = {.wanted = name};
  for (size_t i = 0; i < GV_COUNT(formats); i++) {
    gv_nearest_offer(&nearest, formats[i].info.name);
    if (strcasecmp(formats[i].info.name, name) != 0) continue;
    *out_format = formats[i].info.format;
    return NULL;
  }
  for (size_t i = 0; i < GV_COUNT(refused); i++) {
    if (strncasecmp(name, refused[i].prefix, strlen(refused[i].prefix)) != 0) continue;
    return galvan_status_create(GALVAN_UNSUPPORTED,
                                "'%s': %s formats are not supported; convert the texels to one "
                                "such as rgba8Unorm or depth32Float",
                                name, refused[i].kind);
  }
  return galvan_status_create(
      GALVAN_NOT_FOUND, "no pixel format is named '%.80s'; did you mean '%s'?", name, nearest.best);
}

galvan_format_t galvan_format_choose(galvan_scalar_t stored, uint32_t count,
                                     galvan_number_kind_t kind) {
  for (size_t i = 0; i < GV_COUNT(formats); i++) {
    const galvan_format_info_t* info = &formats[i].info;
    bool is_plain = strlen(info->channels) == count && strncmp(info->channels, "rgba", count) == 0;
    if (is_plain && info->stored == stored && info->stored_count == count &&
        (!kind || info->kind == kind)) {
      return info->format;
    }
  }
  return GALVAN_FORMAT_NONE;
}

uint64_t gv_format_traits(const galvan_format_info_t* format) {
  const row_t* row = (const row_t*)format;
  uint64_t traits = (uint64_t)row->encoding << GV_TRAIT_ENCODING |
                    (uint64_t)__builtin_ctz(format->size) << GV_TRAIT_SIZE |
                    (uint64_t)format->is_depth << GV_TRAIT_IS_DEPTH;
  for (size_t i = 0; i < 4; i++) traits |= (uint64_t)row->widths[i] << (GV_TRAIT_WIDTHS + 6 * i);
  for (size_t i = 0; format->channels[i]; i++) {
    traits |= (uint64_t)strcspn("rgba", (char[]){format->channels[i], 0})
              << (GV_TRAIT_CHANNELS + 2 * i);
  }
  return traits;
}
