#include "base/socket.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/interrupt.h"
#include "base/memory.h"
#include "base/thread.h"

enum { NS_PER_MILLISECOND = 1000000 };

typedef union rights_t {
  struct cmsghdr header;
  char room[CMSG_SPACE(sizeof(int))];
} rights_t;

int gv_socket_pair(int out_ends[2]) {
#ifdef SOCK_CLOEXEC
  return socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, out_ends) == 0 ? 0 : errno;
#else
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, out_ends) != 0) return errno;
  for (size_t i = 0; i < 2; i++) fcntl(out_ends[i], F_SETFD, FD_CLOEXEC);
  return 0;
#endif
}

// After a transfer that failed with `error`: returns 0 when it is worth trying again.
static int await(int socket, short event, int error, gv_patience_t* patience) {
  if (error == ECONNRESET) return EPIPE;
  if (error != EAGAIN && error != EINTR) return error;
  uint64_t deadline = patience ? patience->deadline_ns : GALVAN_FOREVER;
  if (gv_time_until(deadline) == 0) return ETIMEDOUT;
  if (patience && patience->is_interruptible) {
    if ((patience->interruption = gv_interrupt_check())) return ECANCELED;
    deadline = gv_interrupt_slice(deadline);
  }
  int milliseconds = (int)GV_MIN(gv_time_until(deadline) / NS_PER_MILLISECOND + 1, INT_MAX);
  poll(&(struct pollfd){.fd = socket, .events = event}, 1, milliseconds);
  return 0;
}

static void attach(struct msghdr* message, rights_t* rights, int descriptor) {
  memset(rights, 0, sizeof *rights);
  rights->header.cmsg_len = CMSG_LEN(sizeof descriptor);
  rights->header.cmsg_level = SOL_SOCKET;
  rights->header.cmsg_type = SCM_RIGHTS;
  memcpy(CMSG_DATA(&rights->header), &descriptor, sizeof descriptor);
  message->msg_control = rights;
  message->msg_controllen = sizeof *rights;
}

int gv_socket_send(int socket, const void* data, size_t size, int descriptor,
                   gv_patience_t* patience) {
  for (size_t sent = 0; sent < size;) {
    struct iovec rest = {(char*)data + sent, size - sent};
    struct msghdr message = {.msg_iov = &rest, .msg_iovlen = 1};
    rights_t rights;
    if (descriptor != GV_NO_DESCRIPTOR && sent == 0) attach(&message, &rights, descriptor);
    ssize_t count = sendmsg(socket, &message, MSG_DONTWAIT | MSG_NOSIGNAL);
    int error = count < 0 ? await(socket, POLLOUT, errno, patience) : 0;
    if (error) return error;
    if (count > 0) sent += (size_t)count;
  }
  return 0;
}

int gv_socket_receive(int socket, void* data, size_t size, int* out_descriptor,
                      gv_patience_t* patience) {
  if (out_descriptor) *out_descriptor = GV_NO_DESCRIPTOR;
  for (size_t received = 0; received < size;) {
    struct iovec rest = {(char*)data + received, size - received};
    struct msghdr message = {.msg_iov = &rest, .msg_iovlen = 1};
    rights_t rights;
    if (out_descriptor) attach(&message, &rights, GV_NO_DESCRIPTOR);
    ssize_t count = recvmsg(socket, &message, MSG_DONTWAIT);
    if (count == 0) return EPIPE;
    int error = count < 0 ? await(socket, POLLIN, errno, patience) : 0;
    if (error) return error;
    if (count < 0) continue;
    received += (size_t)count;
    if (out_descriptor && message.msg_controllen > 0) {
      memcpy(out_descriptor, CMSG_DATA(&rights.header), sizeof *out_descriptor);
    }
  }
  return 0;
}

void gv_socket_hang_up(int socket) {
  shutdown(socket, SHUT_RDWR);
  close(socket);
}
