#include "frontend/language/sources.h"

#include "base/embedded.h"
#include "base/memory.h"
#include "msl/preprocess/preprocess.h"

gv_frontend_file_t gv_frontend_main_file(const gv_preprocess_input_t* input) {
  const char* path = input->options->path;
  return (gv_frontend_file_t){path ? path : "<source>", input->text, input->size};
}

const galvan_library_options_t* gv_frontend_options(const gv_preprocess_input_t* input) {
  return input->options;
}

gv_frontend_file_t gv_frontend_included_file(const gv_preprocess_input_t* input,
                                             const char* includer, const char* name) {
  for (size_t i = 0; i < input->recorded_count; i++) {
    const gv_inclusion_t* known = &input->recorded[i];
    if (strcmp(known->name, name) == 0 && strcmp(known->includer->path, includer) == 0) {
      return (gv_frontend_file_t){known->file->path, known->file->text, known->file->size};
    }
  }
  return (gv_frontend_file_t){NULL};
}

gv_frontend_file_t gv_frontend_library_file(const char* path) {
  const gv_embedded_file_t* file = gv_embedded_find(path);
  if (!file) return (gv_frontend_file_t){NULL};
  return (gv_frontend_file_t){file->path, file->text, file->size};
}

galvan_blob_t gv_frontend_format(gv_frontend_file_t file, uint32_t line, uint32_t column,
                                 const char* level, const char* message) {
  gv_source_file_t source = {file.path, file.text, file.size};
  gv_token_t at = {.file = &source, .line = line, .column = (uint16_t)GV_MIN(column, UINT16_MAX)};
  gv_text_t text = {0};
  gv_msl_format_diagnostic(&text, &at, level, message);
  return (galvan_blob_t){text.data, text.size};
}

const gv_preprocess_input_t* gv_frontend_own_source(const char* text, size_t size) {
  static const galvan_library_options_t options = {.path = "<galvan>", .math = GALVAN_MATH_SAFE};
  static const gv_inclusion_t none;
  static gv_preprocess_input_t input;
  input = (gv_preprocess_input_t){text, size, &options, &none};
  return &input;
}
