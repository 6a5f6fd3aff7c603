// The state that every pass of the front end shares.
//
// Passes allocate from one arena and leave by longjmp on an error or without memory, so they read
// as straight-line code and nothing leaks. They must therefore own nothing outside the context.
#ifndef GALVAN_MSL_PREPROCESS_CONTEXT_H
#define GALVAN_MSL_PREPROCESS_CONTEXT_H

#include <setjmp.h>

#include "base/arena.h"
#include "base/text.h"
#include "msl/preprocess/token.h"

typedef struct gv_msl_context_t {
  gv_arena_t arena;
  gv_atoms_t atoms;
  gv_text_t warnings;
  gv_text_t scratch;  // For building one string at a time.
  galvan_status_t error;
  jmp_buf* escape;
} gv_msl_context_t;

// Runs `pass` and returns the error with which it left, if any. Calls can nest.
galvan_status_t gv_msl_run(gv_msl_context_t* context, void (*pass)(gv_msl_context_t*, void*),
                           void* argument);

// Frees all that the context holds. All zeros is a new context.
void gv_msl_context_free(gv_msl_context_t* context);

// Leave the running pass: with `error`, or with "file:line:column: error: ..." and the source line.
_Noreturn void gv_msl_throw(gv_msl_context_t* context, galvan_status_t error);
_Noreturn void gv_msl_fail(gv_msl_context_t* context, galvan_code_t code, const gv_token_t* at,
                           const char* format, ...) GALVAN_PRINTF(4, 5);

void gv_msl_warn(gv_msl_context_t* context, const gv_token_t* at, const char* format, ...)
    GALVAN_PRINTF(3, 4);

// Appends "file:line:column: level: message", then the source line with a caret under the column.
// With no position it is the message alone, like any other status.
void gv_msl_format_diagnostic(gv_text_t* text, const gv_token_t* at, const char* level,
                              const char* message);

// Zeroed memory from the arena.
void* gv_msl_allocate(gv_msl_context_t* context, size_t count, size_t size)
    __attribute__((returns_nonnull));
char* gv_msl_format(gv_msl_context_t* context, const char* format, ...) GALVAN_PRINTF(2, 3)
    __attribute__((returns_nonnull));

// The one atom with this spelling in the context.
const gv_atom_t* gv_msl_intern(gv_msl_context_t* context, const char* text, size_t length);

// A growing array in the arena. All zeros is empty.
#define GV_LIST(type) \
  struct {            \
    type* items;      \
    size_t count;     \
    size_t capacity;  \
  }

// Appends `value`, which must not itself append to `list`.
#define GV_LIST_PUSH(context, list, value)                                                  \
  do {                                                                                      \
    if ((list)->count == (list)->capacity) {                                                \
      (list)->items =                                                                       \
          gv_msl_grow(context, (list)->items, &(list)->capacity, sizeof((list)->items[0])); \
    }                                                                                       \
    (list)->items[(list)->count] = (value);                                                 \
    (list)->count++;                                                                        \
  } while (0)

void* gv_msl_grow(gv_msl_context_t* context, void* items, size_t* capacity, size_t item_size)
    __attribute__((returns_nonnull));

#endif  // GALVAN_MSL_PREPROCESS_CONTEXT_H
