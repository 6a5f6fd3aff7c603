// Helpers for statuses inside the library.
#ifndef GALVAN_BASE_STATUS_H
#define GALVAN_BASE_STATUS_H

#include <stdarg.h>

#include "galvan/status.h"

// "<message>: <strerror(error)>", as NOT_FOUND, RESOURCE_EXHAUSTED or IO_ERROR to suit `error`.
galvan_status_t gv_status_from_errno(int error, const char* format, ...) GALVAN_PRINTF(2, 3)
    __attribute__((returns_nonnull));

// Returns the first of the two that is an error, and frees the other.
galvan_status_t gv_status_first(galvan_status_t first, galvan_status_t second);

// Notes that the program knows of this error and so of its clones, and returns it.
galvan_status_t gv_status_seen(galvan_status_t status);
bool gv_status_was_seen(galvan_status_t status);

// Refuses a NULL argument of a public function.
#define GV_REQUIRE(argument)                                                             \
  do {                                                                                   \
    if (!(argument)) {                                                                   \
      return galvan_status_create(GALVAN_INVALID_ARGUMENT, "%s: '%s' is NULL", __func__, \
                                  #argument);                                            \
    }                                                                                    \
  } while (0)

#endif  // GALVAN_BASE_STATUS_H
