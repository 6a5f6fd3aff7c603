// Connected local sockets, for talking to another process. Nothing here raises SIGPIPE, allocates
// memory or is inherited by a program that the host starts.
//
// Each function returns 0 or an errno: ETIMEDOUT past its deadline, ECANCELED if it was
// interrupted, and EPIPE if the other end has gone.
#ifndef GALVAN_BASE_SOCKET_H
#define GALVAN_BASE_SOCKET_H

#include "galvan/status.h"

#define GV_NO_DESCRIPTOR (-1)

// How long a call may block. All zeros is not at all, and a NULL pointer is for ever.
typedef struct gv_patience_t {
  uint64_t deadline_ns;
  bool is_interruptible;         // It runs the thread's interrupt check (base/interrupt.h),
  galvan_status_t interruption;  // whose error the caller must then take from here.
} gv_patience_t;

int gv_socket_pair(int out_ends[2]);

// Sends all of the bytes, and with them a copy of `descriptor` if that is one.
int gv_socket_send(int socket, const void* data, size_t size, int descriptor,
                   gv_patience_t* patience);

// Receives exactly `size` bytes. `out_descriptor`, unless NULL, gets what came with them.
int gv_socket_receive(int socket, void* data, size_t size, int* out_descriptor,
                      gv_patience_t* patience);

// Closes the socket so that the other end sees it, even if a forked child still has a copy.
void gv_socket_hang_up(int socket);

#endif  // GALVAN_BASE_SOCKET_H
