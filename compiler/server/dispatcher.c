// Each source has a queue of jobs, which is a socket. The dispatcher keeps both of its ends, so the
// jobs that wait behind a parser that dies are still there for the next one.
#include "server/dispatcher.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/embedded.h"
#include "base/memory.h"
#include "base/socket.h"
#include "base/status.h"
#include "library/client/messages.h"
#include "server/guard.h"
#include "server/parser.h"

// A parse takes up to a few hundred megabytes, so only the latest are kept, and not for long.
enum { KEPT_PARSES = 4 };
enum { IDLE_MILLISECONDS = 20000 };

typedef struct source_t {
  struct source_t* next;
  gv_digest_t key;
  int entrance;  // Closed once the source is retired: its parser then ends with its last job.
  int queue;
  pid_t parser;
} source_t;

typedef struct dispatcher_t {
  int line;
  int signals;
  source_t* sources;  // The most recently used first.
} dispatcher_t;

// Sources -----------------------------------------------------------------------------------------

static void retire(source_t* source) {
  if (source->entrance != GV_NO_DESCRIPTOR) close(source->entrance);
  source->entrance = GV_NO_DESCRIPTOR;
}

static void retire_beyond(const dispatcher_t* dispatcher, size_t kept) {
  size_t place = 0;
  for (source_t* source = dispatcher->sources; source; source = source->next) {
    if (place++ >= kept) retire(source);
  }
}

static bool has_jobs(const source_t* source) {
  int count = 0;
  return ioctl(source->queue, FIONREAD, &count) == 0 && count > 0;
}

static void refuse(int channel, int error) {
  galvan_status_t status = gv_status_from_errno(error, "the compiler cannot take another source");
  gv_reply(channel, status, NULL);
  galvan_status_free(status);
}

__attribute__((noreturn)) static void become_parser(const dispatcher_t* dispatcher,
                                                    const source_t* own) {
  close(dispatcher->line);
  close(dispatcher->signals);
  for (source_t* source = dispatcher->sources; source; source = source->next) {
    retire(source);
    if (source != own) close(source->queue);
  }
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, NULL);
  gv_parser_run(own->queue);
}

// Gives a parser to each source that has jobs and lacks one, and forgets those that have neither.
static void tend(dispatcher_t* dispatcher) {
  for (source_t** link = &dispatcher->sources; *link;) {
    source_t* source = *link;
    while (source->parser <= 0 && has_jobs(source)) {
      source->parser = gv_guard_fork();
      int error = errno;
      if (source->parser == 0) become_parser(dispatcher, source);
      if (source->parser < 0) refuse(gv_queue_take(source->queue), error);
    }
    if (source->parser > 0) {
      link = &source->next;
      continue;
    }
    *link = source->next;
    retire(source);
    close(source->queue);
    gv_free(source);
  }
}

// Jobs --------------------------------------------------------------------------------------------

static int enqueue(const source_t* source, int channel) {
  return gv_socket_send(source->entrance, "", 1, channel, &(gv_patience_t){0});
}

// Returns false if no source with that key has room for the job.
static bool add_to_known(dispatcher_t* dispatcher, const gv_digest_t* key, int channel) {
  for (source_t** link = &dispatcher->sources; *link; link = &(*link)->next) {
    source_t* source = *link;
    if (source->entrance == GV_NO_DESCRIPTOR || memcmp(&source->key, key, sizeof *key) != 0)
      continue;
    if (enqueue(source, channel) != 0) continue;
    *link = source->next;
    source->next = dispatcher->sources;
    dispatcher->sources = source;
    return true;
  }
  return false;
}

// Returns 0 or an errno.
static int add_to_new(dispatcher_t* dispatcher, const gv_digest_t* key, int channel) {
  int ends[2];
  int error = gv_socket_pair(ends);
  if (error) return error;
  source_t* source = gv_allocate(sizeof *source);
  if (!source) gv_guard_out_of_memory();
  *source = (source_t){dispatcher->sources, *key, .entrance = ends[0], .queue = ends[1]};
  dispatcher->sources = source;
  retire_beyond(dispatcher, KEPT_PARSES);
  return enqueue(source, channel);
}

// Returns false at the end of the line.
static bool accept_job(dispatcher_t* dispatcher) {
  gv_digest_t key;
  int channel;
  if (gv_socket_receive(dispatcher->line, &key, sizeof key, &channel, NULL)) return false;
  if (channel == GV_NO_DESCRIPTOR) return true;
  int error =
      gv_socket_send(channel, gv_build_id, GV_GREETING_SIZE, GV_NO_DESCRIPTOR, &(gv_patience_t){0});
  if (!error && !add_to_known(dispatcher, &key, channel)) {
    error = add_to_new(dispatcher, &key, channel);
  }
  if (error) refuse(channel, error);
  if (!error) close(channel);
  return true;
}

// Processes ---------------------------------------------------------------------------------------

// SIGHUP comes when the host's thread that started us ends, which may or may not be the host's end.
static int watch_signals(void) {
  sigset_t watched;
  sigemptyset(&watched);
  sigaddset(&watched, SIGCHLD);
  sigaddset(&watched, SIGHUP);
  sigaddset(&watched, SIGTERM);
  sigprocmask(SIG_BLOCK, &watched, NULL);
  prctl(PR_SET_PDEATHSIG, SIGHUP);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  return signalfd(-1, &watched, 0);
}

// Returns false if the signal asks us to end.
static bool accept_signal(const dispatcher_t* dispatcher) {
  struct signalfd_siginfo info;
  if (read(dispatcher->signals, &info, sizeof info) != sizeof info) return false;
  for (pid_t ended; (ended = waitpid(-1, NULL, WNOHANG)) > 0;) {
    for (source_t* source = dispatcher->sources; source; source = source->next) {
      if (source->parser == ended) source->parser = 0;
    }
  }
  return info.ssi_signo != SIGTERM;
}

// Workers die with their parsers, and then become our children.
static void end_all(const dispatcher_t* dispatcher) {
  for (const source_t* source = dispatcher->sources; source; source = source->next) {
    if (source->parser > 0) kill(source->parser, SIGKILL);
  }
  while (wait(NULL) > 0) continue;
}

void gv_dispatcher_run(int line, pid_t host) {
  dispatcher_t dispatcher = {line, watch_signals()};
  struct pollfd events[] = {{dispatcher.signals, POLLIN}, {line, POLLIN}};
  while (getppid() == host) {
    int count = poll(events, GV_COUNT(events), dispatcher.sources ? IDLE_MILLISECONDS : -1);
    if (count == 0) retire_beyond(&dispatcher, 0);
    if (count > 0 && events[0].revents && !accept_signal(&dispatcher)) break;
    if (count > 0 && events[1].revents && !accept_job(&dispatcher)) break;
    tend(&dispatcher);
  }
  end_all(&dispatcher);
}
