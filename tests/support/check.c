#include "support/check.h"

#include <string.h>

void check_status(galvan_status_t status, galvan_code_t code, const char* text, const char* file,
                  int line) {
  bool matches = galvan_status_code(status) == code && strstr(galvan_status_message(status), text);
  if (!matches) {
    print_error("expected %s with \"%s\", got %s: %s\n", galvan_code_name(code), text,
                galvan_code_name(galvan_status_code(status)), galvan_status_message(status));
  }
  galvan_status_free(status);
  if (!matches) _fail(file, line);
}

void check_contains(const char* string, const char* text, const char* file, int line) {
  if (string && strstr(string, text)) return;
  print_error("expected \"%s\" in: %s\n", text, string ? string : "(null)");
  _fail(file, line);
}
