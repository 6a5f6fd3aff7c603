// What the sanitizer keeps of a kernel, to trace an instruction back to the user's source.
#ifndef GALVAN_DRIVERS_CPU_SANITIZER_PROGRAM_H
#define GALVAN_DRIVERS_CPU_SANITIZER_PROGRAM_H

#include "drivers/cpu/sanitizer/lines.h"
#include "msl/translate.h"

typedef struct gv_program_t {
  gv_translation_t translation;  // What was compiled. The module must outlive it.
  const void* binary;
  size_t binary_size;
  uintptr_t start;  // Of the loaded object.
  size_t loaded_size;
} gv_program_t;

// Where an instruction is in the user's code: the innermost of its frames that is not the
// library's.
typedef struct gv_origin_t {
  const gv_token_t* token;  // NULL if there is none.
  const char* text;         // The same place in the translation.
  bool is_inlined;          // It is the library's code, called from there.
  gv_frames_t frames;
} gv_origin_t;

void gv_program_trace(const gv_program_t* program, uint64_t address, gv_origin_t* out_origin);

// A subscript expression, as far as its text tells.
typedef struct gv_subscript_t {
  const char* name;  // The variable that it starts with, not terminated; or empty.
  size_t name_length;
  bool is_written;
} gv_subscript_t;

// `at` is the expression's start or one of its brackets, as compilers give either.
gv_subscript_t gv_program_subscript(const gv_program_t* program, const char* at);

#endif  // GALVAN_DRIVERS_CPU_SANITIZER_PROGRAM_H
