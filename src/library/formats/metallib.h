// Apple's .metallib container, which docs/xcode.md describes. Each function in it is a module of
// AIR, which is LLVM bitcode that only the compiler reads.
#ifndef GALVAN_LIBRARY_FORMATS_METALLIB_H
#define GALVAN_LIBRARY_FORMATS_METALLIB_H

#include "base/hash.h"
#include "galvan/reflection.h"
#include "library/formats/wire.h"

typedef struct gv_air_function_t {
  galvan_kernel_info_t info;  // Its name, stage and function constants.
  uint64_t offset, size;      // Of its bitcode, in the file.
  const char* digest;         // That bitcode's, or NULL.
} gv_air_function_t;

typedef struct gv_metallib_t {
  // The file is `data`, or else is read through `descriptor` as its parts are needed.
  const char* data;
  int descriptor;
  uint64_t size;
  gv_air_function_t* functions;
  size_t function_count;
} gv_metallib_t;

bool gv_metallib_is_one(const char* data, size_t size);
bool gv_air_is_one(const char* data, size_t size);

// Each fills in the functions, which live in `arena`. The second takes the compiler's list of
// those in a file of AIR alone.
galvan_status_t gv_metallib_list(gv_metallib_t* file, gv_arena_t* arena);
galvan_status_t gv_air_read_list(gv_metallib_t* file, gv_arena_t* arena, galvan_blob_t list);

// Adds a function to that list.
void gv_air_write_function(gv_text_t* list, const galvan_kernel_info_t* info);

// The result lives in the file or in `arena`.
galvan_status_t gv_metallib_bitcode(const gv_metallib_t* file, const gv_air_function_t* function,
                                    gv_arena_t* arena, const char** out_bitcode);

#endif  // GALVAN_LIBRARY_FORMATS_METALLIB_H
