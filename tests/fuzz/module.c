// Lists a source's entry points, and finds what the first one reaches.
#include "msl/scan/module.h"

#include "fuzz.h"
#include "galvan/galvan.h"

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  gv_preprocess_input_t input = fuzz_source(data, size);
  gv_module_t* module;
  galvan_status_t status = gv_module_create(&input, &module);
  const galvan_kernel_info_t* entry = status ? NULL : gv_module_entry_at(module, 0);
  if (entry) {
    gv_arena_t arena = {0};
    const galvan_constant_info_t* const* constants;
    status = gv_module_reach(module, entry->name, &arena, &constants, &(size_t){0},
                             &(galvan_features_t){0});
    gv_arena_free(&arena);
  }
  gv_module_destroy(module);
  galvan_status_free(status);
  return 0;
}
