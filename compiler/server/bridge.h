// What the program needs of lld and LLVM that has no C interface.
#ifndef GALVAN_COMPILER_SERVER_BRIDGE_H
#define GALVAN_COMPILER_SERVER_BRIDGE_H

#include "galvan/status.h"

#ifdef __cplusplus
extern "C" {
#endif

// Has any allocation that fails call `handler`, which must not return.
void gv_bridge_on_exhaustion(void (*handler)(void));

// Stands in for the functions that would start the targets that the program lacks.
void gv_bridge_skip_target(void);

// Runs lld, once in a process. `arguments` has the program's name first.
galvan_status_t gv_bridge_link(bool is_mach_o, const char* const* arguments, size_t count);

#ifdef __cplusplus
}
#endif

#endif  // GALVAN_COMPILER_SERVER_BRIDGE_H
