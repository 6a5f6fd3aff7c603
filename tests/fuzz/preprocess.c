#include "fuzz.h"

static void preprocess(gv_msl_context_t* context, void* input) {
  gv_msl_preprocess(context, input);
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  gv_preprocess_input_t input = fuzz_source(data, size);
  gv_msl_context_t context = {0};
  galvan_status_free(gv_msl_run(&context, preprocess, &input));
  gv_msl_context_free(&context);
  galvan_blob_t text;
  galvan_status_free(gv_msl_inline_includes(&input, &text));
  galvan_blob_free(&text);
  return 0;
}
