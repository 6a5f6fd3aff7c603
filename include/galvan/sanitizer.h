// The sanitizer: a mode of the cpu driver that finds kernels' races and stray accesses
// (docs/sanitizer.md). All functions are thread-safe. Device parameters turn it on and tune it:
//
//   sanitize=1
//   sanitize_levels=RULE,...   RULE is [KERNEL/]KIND:LEVEL, and a later rule overrides an earlier.
//                              KERNEL is a name or a glob; KIND is a kind's name, or "warnings" for
//                              all that are warnings by default; LEVEL is off, warning or error.
//   sanitize_profile=FAMILY    Also report the features and limits that this family lacks.
//
// A dispatch with an error fails with KERNEL_FAULT, and the message holds its errors' texts.
// Warnings fail nothing: take the device's findings to see them.
#ifndef GALVAN_SANITIZER_H
#define GALVAN_SANITIZER_H

#include "galvan/status.h"

typedef enum galvan_finding_kind_t {
  GALVAN_FINDING_OUT_OF_BOUNDS_WRITE = 0,  // Always an error: the kernel is stopped before it.
  GALVAN_FINDING_OUT_OF_BOUNDS_READ = 1,
  GALVAN_FINDING_DATA_RACE = 2,
  GALVAN_FINDING_UNINITIALIZED = 3,
  GALVAN_FINDING_DIVERGENT = 4,
  GALVAN_FINDING_MISALIGNED = 5,
  GALVAN_FINDING_READ_ONLY = 6,
  GALVAN_FINDING_CONST_WRITE = 7,  // A write to a parameter whose `const` was cast away.
  GALVAN_FINDING_NON_PORTABLE = 8,
  GALVAN_FINDING_OVERFLOW = 9,
  GALVAN_FINDING_WRAP = 10,  // Unsigned wrap and implicit narrowing. Off unless a rule names it.
  GALVAN_FINDING_PROFILE = 11,
  GALVAN_FINDING_TEXTURE_TYPE = 12,  // A texture in a buffer is not what the kernel takes it for.
} galvan_finding_kind_t;

// The kind's name in rules, such as "data-race", or NULL past the last.
GALVAN_API const char* galvan_finding_kind_name(galvan_finding_kind_t kind);

typedef enum galvan_finding_level_t {
  GALVAN_LEVEL_OFF = 0,
  GALVAN_LEVEL_WARNING = 1,
  GALVAN_LEVEL_ERROR = 2,
} galvan_finding_level_t;

// Something that one thread did. Strings are empty, and numbers 0, where they are unknown.
typedef struct galvan_finding_site_t {
  const char* action;  // "read", "write", "atomic write", "barrier", ...
  const char* file;
  uint32_t line;
  uint32_t column;       // In bytes, from 1.
  const char* source;    // The text of that line.
  galvan_size_t thread;  // Its position in its threadgroup.
  galvan_size_t threadgroup;
} galvan_finding_site_t;

// One fault in the source. The details are those of the first time that it happened.
typedef struct galvan_finding_t {
  galvan_finding_kind_t kind;
  galvan_finding_level_t level;
  const char* kernel;
  const char* message;    // One line, without the position.
  const char* text;       // The whole report, as a compiler would print it, with a final newline.
  const char* parameter;  // The parameter or threadgroup variable; empty if there is none.
  int64_t offset;         // In bytes from its start.
  uint64_t count;         // How often it happened.
  const galvan_finding_site_t* site;
  const galvan_finding_site_t*
      other;  // The other side of a race or a divergence, the use of a bad value, or NULL.
} galvan_finding_t;

// An immutable list of findings, in the order in which they were made.
typedef struct galvan_findings_t galvan_findings_t;

// Takes what was found, in the dispatches that have ended, since the last call. The list is empty
// for a device without the sanitizer.
GALVAN_API galvan_status_t galvan_device_take_findings(galvan_device_t* device,
                                                       galvan_findings_t** out_findings);

GALVAN_API void galvan_findings_retain(galvan_findings_t* findings);
GALVAN_API void galvan_findings_release(galvan_findings_t* findings);

GALVAN_API size_t galvan_findings_count(const galvan_findings_t* findings);

// The finding at `index`, or NULL past the last.
GALVAN_API const galvan_finding_t* galvan_findings_at(const galvan_findings_t* findings,
                                                      size_t index);

// Writes the findings of all the lists as one SARIF 2.1.0 log, whose columns count UTF-16 code
// units.
GALVAN_API galvan_status_t galvan_findings_write_sarif(galvan_findings_t* const* lists,
                                                       size_t list_count, galvan_blob_t* out_json);

#endif  // GALVAN_SANITIZER_H
