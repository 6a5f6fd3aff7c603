// Lists a .metallib, and takes out each function's code.
#include "library/formats/metallib.h"

#include "fuzz.h"
#include "galvan/galvan.h"

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (!gv_metallib_is_one((const char*)data, size)) return 0;
  gv_arena_t arena = {.block_size = 1};  // Each allocation apart, for the address sanitizer.
  gv_metallib_t file = {(const char*)data, .size = size};
  galvan_status_free(gv_metallib_list(&file, &arena));
  for (size_t i = 0; i < file.function_count; i++) {
    const char* bitcode;
    galvan_status_free(gv_metallib_bitcode(&file, &file.functions[i], &arena, &bitcode));
  }
  gv_arena_free(&arena);
  galvan_library_t* library;
  galvan_status_free(galvan_library_create(NULL, data, size, NULL, &library));
  galvan_library_release(library);
  return 0;
}
