// Connected local sockets, for talking to another process. Nothing here raises SIGPIPE, allocates
// memory or is inherited by a program that the host starts.
//
// Each function returns 0 or an errno: ETIMEDOUT past its deadline, and EPIPE if the other end has
// gone.
#ifndef GALVAN_BASE_SOCKET_H
#define GALVAN_BASE_SOCKET_H

#include <stddef.h>
#include <stdint.h>

#define GV_NO_DESCRIPTOR (-1)

int gv_socket_pair(int out_ends[2]);

// Sends all of the bytes, and with them a copy of `descriptor` if that is one.
int gv_socket_send(int socket, const void* data, size_t size, int descriptor, uint64_t deadline_ns);

// Receives exactly `size` bytes. `out_descriptor`, unless NULL, gets what came with them.
int gv_socket_receive(int socket, void* data, size_t size, int* out_descriptor,
                      uint64_t deadline_ns);

// Closes the socket so that the other end sees it, even if a forked child still has a copy.
void gv_socket_hang_up(int socket);

#endif  // GALVAN_BASE_SOCKET_H
