#include "ops/ops.h"

#include <stdio.h>
#include <string.h>

#include "base/embedded.h"
#include "base/memory.h"
#include "base/options.h"
#include "base/status.h"

galvan_status_t galvan_ops_create(galvan_device_t* device, const galvan_ops_options_t* options,
                                  galvan_ops_t** out_ops) {
  GV_REQUIRE(out_ops);
  *out_ops = NULL;
  GV_REQUIRE(device);
  galvan_ops_options_t settings;
  GALVAN_TRY(GV_OPTIONS_READ(options, &settings));
  galvan_ops_t* ops = gv_allocate(sizeof *ops);
  if (!ops) return gv_out_of_memory();
  galvan_status_t status = galvan_buffer_create(device, 0, NULL, &ops->empty);
  if (status) {
    gv_free(ops);
    return status;
  }
  gv_refcount_init(&ops->references);
  ops->device = device;  // `empty` keeps it alive.
  ops->uses_vendor_library = !settings.no_vendor_library;
  ops->dispatch_limit = UINT64_C(1) << 31;
  pthread_mutex_init(&ops->mutex, NULL);
  *out_ops = ops;
  return NULL;
}

void galvan_ops_retain(galvan_ops_t* ops) {
  if (ops) gv_refcount_retain(&ops->references);
}

void galvan_ops_release(galvan_ops_t* ops) {
  if (!ops || !gv_refcount_release(&ops->references)) return;
  for (size_t i = 0; i < ops->kernels.capacity; i++) {
    if (ops->kernels.entries[i].key) galvan_kernel_release(ops->kernels.entries[i].value);
  }
  gv_map_free(&ops->kernels);
  for (size_t i = 0; i < GV_OPS_SOURCE_COUNT; i++) galvan_library_release(ops->libraries[i]);
  galvan_buffer_release(ops->empty);
  pthread_mutex_destroy(&ops->mutex);
  gv_free(ops);
}

galvan_status_t gv_ops_check_commands(const galvan_ops_t* ops,
                                      const galvan_command_buffer_t* commands) {
  if (!commands || galvan_command_buffer_device(commands) == ops->device) return NULL;
  return galvan_status_create(GALVAN_INVALID_ARGUMENT,
                              "the command buffer was made for another device");
}

static galvan_status_t load_library(galvan_ops_t* ops, gv_ops_source_t source) {
  static const char* const paths[] = {
      [GV_OPS_INDEXING] = "src/ops/indexing.metal",
      [GV_OPS_MATMUL] = "src/ops/matmul.metal",
      [GV_OPS_BLOCKS] = "src/ops/blocks.metal",
  };
  if (ops->libraries[source]) return NULL;
  const gv_embedded_file_t* file = gv_embedded_find(paths[source]);
  const galvan_header_t headers[] = {
      {"numbers.metal", gv_embedded_find("src/ops/numbers.metal")->text},
      {"product.metal", gv_embedded_find("src/ops/product.metal")->text},
  };
  bool has_float_atomics =
      galvan_device_info(ops->device)->limits->features & GALVAN_FEATURE_FLOAT_ATOMICS;
  const char* define = has_float_atomics ? "HAS_FLOAT_ATOMICS=1" : "HAS_FLOAT_ATOMICS=0";
  // Conversions must be exact, while sums may be fused and reordered.
  galvan_math_t math = source == GV_OPS_INDEXING ? GALVAN_MATH_SAFE : GALVAN_MATH_RELAXED;
  return galvan_library_create(
      ops->device, file->text, file->size,
      GALVAN_OPTIONS(galvan_library_options_t, .path = file->path, .defines = &define,
                     .define_count = 1, .headers = headers, .header_count = GV_COUNT(headers),
                     .math = math,
                     .std = source == GV_OPS_BLOCKS ? GALVAN_STD_METAL_4_0 : GALVAN_STD_DEFAULT),
      &ops->libraries[source]);
}

// Consumes `*kernel`, and replaces it with the one that is kept: another thread may have been
// first.
static galvan_status_t keep_kernel(galvan_ops_t* ops, galvan_kernel_t** kernel) {
  galvan_kernel_t* made = *kernel;
  const char* name = galvan_kernel_info(made)->name;
  pthread_mutex_lock(&ops->mutex);
  *kernel = gv_map_get(&ops->kernels, name, strlen(name));
  bool is_kept = !*kernel && gv_map_put(&ops->kernels, name, strlen(name), made);
  pthread_mutex_unlock(&ops->mutex);
  if (is_kept) *kernel = made;
  if (!is_kept) galvan_kernel_release(made);
  return *kernel ? NULL : gv_out_of_memory();
}

galvan_status_t gv_ops_kernel(galvan_ops_t* ops, gv_ops_source_t source,
                              galvan_kernel_t** out_kernel, const char* format, ...) {
  char name[32];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(name, sizeof name, format, arguments);
  va_end(arguments);

  pthread_mutex_lock(&ops->mutex);
  *out_kernel = gv_map_get(&ops->kernels, name, strlen(name));
  galvan_status_t status = load_library(ops, source);
  pthread_mutex_unlock(&ops->mutex);
  if (status || *out_kernel) return status;
  GALVAN_TRY(galvan_kernel_create(ops->libraries[source], name, NULL, out_kernel));
  return keep_kernel(ops, out_kernel);
}

uint32_t gv_ops_group_size(const galvan_kernel_t* kernel, uint32_t wanted) {
  uint32_t limit = galvan_kernel_info(kernel)->max_threads_per_threadgroup;
  while (limit && wanted > limit) wanted /= 2;
  return wanted;
}
