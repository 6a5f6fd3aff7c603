// An error is reference-counted and its text never changes, so cloning one cannot fail.
#include "base/status.h"

#include <errno.h>
#include <string.h>

#include "base/memory.h"
#include "base/refcount.h"
#include "base/text.h"

struct galvan_error_t {
  gv_refcount_t references;
  galvan_code_t code;
  const char* message;
  atomic_bool was_seen;
};

static struct galvan_error_t out_of_memory = {.code = GALVAN_RESOURCE_EXHAUSTED,
                                              .message = "out of host memory"};

static const char* const code_names[] = {
    [GALVAN_OK] = "OK",
    [GALVAN_INVALID_ARGUMENT] = "INVALID_ARGUMENT",
    [GALVAN_NOT_FOUND] = "NOT_FOUND",
    [GALVAN_ALREADY_EXISTS] = "ALREADY_EXISTS",
    [GALVAN_OUT_OF_RANGE] = "OUT_OF_RANGE",
    [GALVAN_FAILED_PRECONDITION] = "FAILED_PRECONDITION",
    [GALVAN_RESOURCE_EXHAUSTED] = "RESOURCE_EXHAUSTED",
    [GALVAN_DEADLINE_EXCEEDED] = "DEADLINE_EXCEEDED",
    [GALVAN_CANCELLED] = "CANCELLED",
    [GALVAN_UNAVAILABLE] = "UNAVAILABLE",
    [GALVAN_UNSUPPORTED] = "UNSUPPORTED",
    [GALVAN_COMPILE_ERROR] = "COMPILE_ERROR",
    [GALVAN_KERNEL_FAULT] = "KERNEL_FAULT",
    [GALVAN_DEVICE_LOST] = "DEVICE_LOST",
    [GALVAN_DATA_LOSS] = "DATA_LOSS",
    [GALVAN_IO_ERROR] = "IO_ERROR",
    [GALVAN_INTERNAL] = "INTERNAL",
};

galvan_status_t gv_out_of_memory(void) { return &out_of_memory; }

galvan_status_t gv_text_to_error(gv_text_t* text, galvan_code_t code) {
  struct galvan_error_t* error = text->failed ? NULL : gv_allocate(sizeof *error + text->size + 1);
  if (error) {
    gv_refcount_init(&error->references);
    error->code = code == GALVAN_OK ? GALVAN_INTERNAL : code;
    error->message = memcpy(error + 1, gv_text_get(text), text->size);
  }
  gv_text_free(text);
  return error ? error : &out_of_memory;
}

galvan_status_t galvan_status_create(galvan_code_t code, const char* format, ...) {
  gv_text_t text = {0};
  va_list arguments;
  va_start(arguments, format);
  gv_text_vformat(&text, format, arguments);
  va_end(arguments);
  return gv_text_to_error(&text, code);
}

galvan_status_t gv_status_from_errno(int error, const char* format, ...) {
  gv_text_t text = {0};
  va_list arguments;
  va_start(arguments, format);
  gv_text_vformat(&text, format, arguments);
  va_end(arguments);
  gv_text_format(&text, ": %s", strerror(error));
  if (error == ENOENT || error == ENOTDIR) return gv_text_to_error(&text, GALVAN_NOT_FOUND);
  bool is_exhausted = error == ENOMEM || error == EAGAIN || error == EMFILE || error == ENOSPC;
  return gv_text_to_error(&text, is_exhausted ? GALVAN_RESOURCE_EXHAUSTED : GALVAN_IO_ERROR);
}

galvan_status_t galvan_status_annotate(galvan_status_t status, const char* format, ...) {
  if (!status) return NULL;
  gv_text_t text = {0};
  gv_text_format(&text, "%s\n  ", status->message);
  va_list arguments;
  va_start(arguments, format);
  gv_text_vformat(&text, format, arguments);
  va_end(arguments);
  galvan_status_t annotated = gv_text_to_error(&text, status->code);
  // The error matters more than its context.
  if (annotated == &out_of_memory) return status;
  galvan_status_free(status);
  return annotated;
}

galvan_status_t galvan_status_clone(galvan_status_t status) {
  if (status && status != &out_of_memory) gv_refcount_retain(&status->references);
  return status;
}

void galvan_status_free(galvan_status_t status) {
  if (!status || status == &out_of_memory) return;
  if (gv_refcount_release(&status->references)) gv_free(status);
}

galvan_status_t gv_status_first(galvan_status_t first, galvan_status_t second) {
  if (!first) return second;
  galvan_status_free(second);
  return first;
}

galvan_status_t gv_status_seen(galvan_status_t status) {
  if (status && status != &out_of_memory) atomic_store(&status->was_seen, true);
  return status;
}

bool gv_status_was_seen(galvan_status_t status) { return atomic_load(&status->was_seen); }

galvan_code_t galvan_status_code(galvan_status_t status) {
  return status ? status->code : GALVAN_OK;
}

const char* galvan_status_message(galvan_status_t status) {
  return status ? status->message : "OK";
}

const char* galvan_code_name(galvan_code_t code) {
  return (size_t)code < GV_COUNT(code_names) ? code_names[code] : "UNKNOWN";
}
