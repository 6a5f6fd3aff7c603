// Gives each input a right checksum, which a fuzzer would never find, to reach what lies behind it.
#include "library/formats/bundle.h"

#include "fuzz.h"
#include "galvan/galvan.h"
#include "library/formats/binary.h"

static void read_binaries(const galvan_blob_t* file) {
  gv_arena_t arena = {.block_size = 1};  // Each allocation apart, for the address sanitizer.
  gv_bundle_t bundle = {0};
  galvan_status_free(gv_bundle_read(&arena, file->data, file->size, &bundle));
  for (size_t i = 0; i < bundle.binary_count; i++) {
    gv_compiled_t compiled;
    const gv_bundled_t* binary = &bundle.binaries[i];
    galvan_status_free(gv_binary_read(&arena, binary->data, binary->size, &compiled));
  }
  gv_arena_free(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (!gv_bundle_is_one((const char*)data, size)) return 0;
  gv_text_t text = {0};
  gv_text_append(&text, data, size > sizeof(gv_digest_t) ? size - sizeof(gv_digest_t) : size);
  galvan_blob_t file;
  if (gv_bundle_finish(&text, &file)) __builtin_trap();
  read_binaries(&file);
  galvan_library_t* library;
  galvan_status_free(galvan_library_create(NULL, file.data, file.size, NULL, &library));
  galvan_library_release(library);
  galvan_blob_free(&file);
  return 0;
}
