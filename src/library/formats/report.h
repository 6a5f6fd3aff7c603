// Reads the records that a kernel's `os_log` and `assert` hand to the host.
//
// A record is a kind byte, 'L' or 'A', and then items. An item is 's' and a NUL-terminated string,
// 'i' and a 64-bit integer, or 'f' and a float's bits as a 64-bit integer, both little-endian. A
// log has its format and then its arguments, a vector as its components; a failed assertion has its
// line, its thread's three coordinates, its file and its condition. A record that was too long ends
// anywhere, and its kind is in lower case.
#ifndef GALVAN_LIBRARY_FORMATS_REPORT_H
#define GALVAN_LIBRARY_FORMATS_REPORT_H

#include "galvan/device.h"

// Gives a log's message to `log`, which may be NULL. For a failed assertion, returns the error with
// which the submission fails. Any bytes are safe to pass. Thread-safe.
galvan_status_t gv_report_deliver(const void* record, size_t size, const char* kernel,
                                  galvan_log_fn_t log, void* log_user_data);

#endif  // GALVAN_LIBRARY_FORMATS_REPORT_H
