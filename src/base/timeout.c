#include "base/timeout.h"

#include "base/strings.h"

enum { DEFAULT_COMPILE_SECONDS = 300 };

static bool read_compile_seconds(double* out_seconds) {
  const char* text = gv_environment("GALVAN_COMPILE_TIMEOUT");
  if (text && gv_parse_double(text, out_seconds) && *out_seconds >= 0) return true;
  *out_seconds = DEFAULT_COMPILE_SECONDS;
  return !text;
}

galvan_status_t gv_compile_timeout_check(void) {
  double seconds;
  if (read_compile_seconds(&seconds)) return NULL;
  return galvan_status_create(
      GALVAN_INVALID_ARGUMENT,
      "GALVAN_COMPILE_TIMEOUT must be a number of seconds, or 0 for none, not '%s'",
      gv_environment("GALVAN_COMPILE_TIMEOUT"));
}

uint64_t gv_compile_timeout_ns(void) {
  double seconds;
  read_compile_seconds(&seconds);
  return seconds > 0 && seconds < 1e9 ? (uint64_t)(seconds * 1e9) : GALVAN_FOREVER;
}
