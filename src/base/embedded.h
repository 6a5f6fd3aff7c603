// Files that the build embeds in the library (cmake/embed.cmake).
#ifndef GALVAN_BASE_EMBEDDED_H
#define GALVAN_BASE_EMBEDDED_H

#include <stddef.h>

typedef struct gv_embedded_file_t {
  const char* path;  // From the repository's root: "stdlib/math.h".
  const char* text;  // NUL-terminated.
  size_t size;
} gv_embedded_file_t;

// The file at `path`, or NULL.
const gv_embedded_file_t* gv_embedded_find(const char* path);

// A digest of all of Galvan's own code that shapes a compiled kernel, for cache keys.
extern const char gv_build_id[];

#endif  // GALVAN_BASE_EMBEDDED_H
