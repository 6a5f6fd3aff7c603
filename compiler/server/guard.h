// Keeps each process within its limits, and turns its death into a reply.
#ifndef GALVAN_COMPILER_SERVER_GUARD_H
#define GALVAN_COMPILER_SERVER_GUARD_H

#include <sys/types.h>

#include "galvan/status.h"

// Sets the limits and the handlers, which forked processes inherit.
void gv_guard_install(void);

// As fork, but the child is killed when this process ends.
pid_t gv_guard_fork(void);

// Between these two calls the process works for the job on `channel`. If it crashes or meets a
// limit, that is the job's reply, which names the file, and the kernel unless that is "". If the
// job is abandoned, the process ends.
void gv_guard_begin(int channel, const char* file, const char* kernel);
void gv_guard_end(void);

// Ends the process as one that has met its limit on memory.
__attribute__((noreturn)) void gv_guard_out_of_memory(void);

// Sends the status, or else the result, and closes the channel.
void gv_reply(int channel, galvan_status_t status, const galvan_blob_t* result);

#endif  // GALVAN_COMPILER_SERVER_GUARD_H
