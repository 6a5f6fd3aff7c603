// The dispatcher: the process that hands each job to the parser of its source.
#ifndef GALVAN_COMPILER_SERVER_DISPATCHER_H
#define GALVAN_COMPILER_SERVER_DISPATCHER_H

#include <sys/types.h>

// Serves until the line closes, `host` dies or SIGTERM comes. No other process is left by then.
void gv_dispatcher_run(int line, pid_t host);

#endif  // GALVAN_COMPILER_SERVER_DISPATCHER_H
