// What the fuzz targets share.
#ifndef GALVAN_TESTS_FUZZ_FUZZ_H
#define GALVAN_TESTS_FUZZ_FUZZ_H

#include "msl/preprocess/preprocess.h"

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);

// The bytes as a source that can include one header of its own, and no file of this machine's.
static inline gv_preprocess_input_t fuzz_source(const uint8_t* data, size_t size) {
  static const galvan_library_options_t options = {.path = "f"};
  static const char text[] = "#ifndef H\n#define H(x, ...) x##__VA_ARGS__\nint h;\n#endif\n";
  static const gv_source_file_t main_file = {"f"};
  static const gv_source_file_t header = {"h", text, sizeof text - 1};
  static const gv_inclusion_t inclusion = {&main_file, "\"h\"", &header};
  return (gv_preprocess_input_t){(const char*)data, size, &options, &inclusion, 1};
}

#endif  // GALVAN_TESTS_FUZZ_FUZZ_H
