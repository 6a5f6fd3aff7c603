// All that Galvan parses of generated code itself: modules, executables and notes.
#include "fuzz.h"
#include "spirv/lower.h"

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  gv_arena_t arena = {.block_size = 1};  // Each allocation apart, for the address sanitizer.
  galvan_target_env_t env = {sizeof env};
  gv_spirv_module_t module;
  galvan_status_free(galvan_target_env_of_family("metal3", &env));
  galvan_status_free(gv_spirv_read(&arena, data, size, &env, "metal3", &module));

  gv_notes_t notes;
  galvan_status_free(gv_notes_read(&arena, (const char*)data, size, &notes));

  galvan_executable_entry_t entry = {
      0, gv_arena_copy(&arena, data, size), "k", {1, 1, 1}, (uint32_t[]){2, 1}, 2, 3};
  galvan_blob_t text = {0};
  galvan_status_free(gv_executable_lower(&entry, &text));
  galvan_blob_free(&text);
  gv_arena_free(&arena);
  return 0;
}
