#include "ir/kernel.h"

#include "base/text.h"

void gv_ir_refuse(gv_ir_kernel_t* kernel, LLVMValueRef where, const char* format, ...) {
  if (kernel->error) return;
  gv_text_t text = {0};
  if (LLVMGetDebugLocLine(where)) {
    unsigned length;
    const char* file = LLVMGetDebugLocFilename(where, &length);
    gv_text_format(&text, "%.*s:%u: error: ", (int)length, file, LLVMGetDebugLocLine(where));
  }
  if (kernel->info.name) gv_text_format(&text, "kernel '%s': ", kernel->info.name);
  va_list arguments;
  va_start(arguments, format);
  gv_text_vformat(&text, format, arguments);
  va_end(arguments);
  kernel->error = gv_text_to_error(&text, GALVAN_UNSUPPORTED);
}
