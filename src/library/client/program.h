// Finding, starting and ending the program galvan-compiler. Not thread-safe.
#ifndef GALVAN_LIBRARY_CLIENT_PROGRAM_H
#define GALVAN_LIBRARY_CLIENT_PROGRAM_H

#include <limits.h>
#include <sys/types.h>

#include "galvan/status.h"

typedef struct gv_compiler_program_t {
  pid_t process;  // 0 if none runs.
  int line;
  char path[PATH_MAX];  // Where it was last found.
} gv_compiler_program_t;

// Returns UNAVAILABLE if the program is missing, or the system will not run it.
galvan_status_t gv_compiler_program_start(gv_compiler_program_t* program);

// Returns when it has gone. One that is not trusted to end itself is killed at once.
void gv_compiler_program_end(gv_compiler_program_t* program, bool is_trusted);

#endif  // GALVAN_LIBRARY_CLIENT_PROGRAM_H
