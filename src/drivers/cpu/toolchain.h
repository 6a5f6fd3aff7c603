// Finding the system's C++ compiler.
#ifndef GALVAN_DRIVERS_CPU_TOOLCHAIN_H
#define GALVAN_DRIVERS_CPU_TOOLCHAIN_H

#include "base/arena.h"
#include "base/text.h"

enum { GV_CPU_MAX_COMPILER_WORDS = 32 };

typedef struct gv_cpu_toolchain_t {
  const char* words[GV_CPU_MAX_COMPILER_WORDS];  // The program's path, then its own arguments.
  size_t word_count;
} gv_cpu_toolchain_t;

// Takes GALVAN_CXX, or the first of c++, g++ and clang++. Starts no process. The result lives in
// `arena`. Returns UNAVAILABLE if there is no compiler.
galvan_status_t gv_cpu_toolchain_find(gv_arena_t* arena, bool prefers_clang,
                                      gv_cpu_toolchain_t* out_toolchain);

// Appends text that changes when the compiler does. Starts no process.
void gv_cpu_toolchain_identify(const gv_cpu_toolchain_t* toolchain, gv_text_t* text);

// Runs the compiler to ask, unless its name tells.
galvan_status_t gv_cpu_toolchain_is_clang(const gv_cpu_toolchain_t* toolchain, bool* out_is_clang);

#endif  // GALVAN_DRIVERS_CPU_TOOLCHAIN_H
