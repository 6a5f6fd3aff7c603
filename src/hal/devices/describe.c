// A device's description as text.
#include <inttypes.h>

#include "base/memory.h"
#include "base/status.h"
#include "base/text.h"
#include "galvan/device.h"

static void describe_limits(gv_text_t* text, const galvan_limits_t* limits) {
  const struct {
    const char* name;
    uint64_t value;
  } rows[] = {
      {"max_buffer_size", limits->max_buffer_size},
      {"max_threads_per_threadgroup", limits->max_threads_per_threadgroup},
      {"max_threadgroup_memory", limits->max_threadgroup_memory},
      {"max_inline_bytes", limits->max_inline_bytes},
      {"buffer_slots", limits->buffer_slots},
      {"constant_offset_alignment", limits->constant_offset_alignment},
      {"argument_buffer_tier", limits->argument_buffer_tier},
      {"simd_width", limits->simd_width},
  };
  for (size_t i = 0; i < GV_COUNT(rows); i++) {
    gv_text_format(text, "%s: %" PRIu64 "\n", rows[i].name, rows[i].value);
  }
  gv_text_string(text, "features:");
  for (galvan_features_t bit = 1; bit; bit <<= 1) {
    const char* name = limits->features & bit ? galvan_feature_name(bit) : NULL;
    if (name) gv_text_format(text, " %s", name);
  }
  gv_text_char(text, '\n');
}

galvan_status_t galvan_device_info_describe(const galvan_device_info_t* info,
                                            galvan_blob_t* out_text) {
  GV_REQUIRE(out_text);
  *out_text = (galvan_blob_t){0};
  GV_REQUIRE(info);
  gv_text_t text = {0};
  gv_text_format(&text, "uri: %s://%s\nname: %s\nfamily: %s\nchips: %s\n", info->driver, info->path,
                 info->name, info->family, info->chips);
  gv_text_format(&text, "id: 0x%" PRIx64 "\nordinal: %" PRIu32 "\ncompute_units: %" PRIu32 "\n",
                 info->id, info->ordinal, info->compute_units);
  gv_text_format(&text, "memory_size: %" PRIu64 "\nunified_memory: %s\n", info->memory_size,
                 info->unified_memory ? "yes" : "no");
  describe_limits(&text, info->limits);
  return gv_text_finish(&text, out_text);
}
