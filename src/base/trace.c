// Writes the Trace Event format: a JSON array with one event to a line. Events gather in a fixed
// buffer, so tracing allocates nothing and cannot make a traced call fail.
#include "base/trace.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/status.h"
#include "base/strings.h"
#include "base/thread.h"
#include "galvan/trace.h"

enum { FIRST_TRACK = 1000000 };  // Queues sort after threads.

atomic_bool gv_trace_is_known_off;

static pthread_once_t environment_once = PTHREAD_ONCE_INIT;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct {
  bool is_running;
  int file;
  int error;    // The first failed write's errno.
  pid_t owner;  // A forked child must not write its copy of the buffer.
  uint64_t number;
  uint64_t thread_count;
  uint64_t track_count;
  size_t size;
  char buffer[1 << 16];
} trace;

static void flush(void) {
  size_t written = 0;
  while (written < trace.size && !trace.error && trace.owner == getpid()) {
    ssize_t count = write(trace.file, trace.buffer + written, trace.size - written);
    if (count >= 0) written += (size_t)count;
    if (count < 0 && errno != EINTR) trace.error = errno;
  }
  trace.size = 0;
}

static void put_char(char character) {
  if (trace.size == sizeof trace.buffer) flush();
  trace.buffer[trace.size++] = character;
}

GALVAN_PRINTF(1, 2) static void put(const char* format, ...) {
  char text[256];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  for (const char* next = text; *next; next++) put_char(*next);
}

static void put_escaped(const char* string) {
  for (char character[GV_JSON_CHARACTER_SIZE]; *string;) {
    string += gv_json_character(string, character);
    for (const char* next = character; *next; next++) put_char(*next);
  }
}

// Leaves the event's object open.
static void put_event(const char* category, const char* name, uint64_t row, uint64_t begin_ns,
                      uint64_t end_ns) {
  uint64_t length_ns = end_ns > begin_ns ? end_ns - begin_ns : 0;
  put(",\n{\"ph\":\"X\",\"cat\":\"%s\",\"pid\":%ld,\"tid\":%" PRIu64 ",\"ts\":%" PRIu64
      ".%03u,\"dur\":%" PRIu64 ".%03u,\"name\":\"",
      category, (long)trace.owner, row, begin_ns / 1000, (unsigned)(begin_ns % 1000),
      length_ns / 1000, (unsigned)(length_ns % 1000));
  put_escaped(name);
  put_char('"');
}

static galvan_status_t start(const char* path) {
  if (trace.is_running) {
    return galvan_status_create(GALVAN_FAILED_PRECONDITION, "a trace is already running");
  }
  trace.file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  trace.error = trace.file < 0 ? errno : 0;
  if (trace.error) return gv_status_from_errno(trace.error, "cannot write the trace '%s'", path);
  trace.is_running = true;
  trace.owner = getpid();
  trace.number++;
  put("[{\"ph\":\"M\",\"pid\":%ld,\"name\":\"process_name\",\"args\":{\"name\":\"galvan\"}}",
      (long)trace.owner);
  atomic_store(&gv_trace_is_known_off, false);
  return NULL;
}

static galvan_status_t stop(void) {
  if (!trace.is_running) {
    return galvan_status_create(GALVAN_FAILED_PRECONDITION, "no trace is running");
  }
  put("\n]\n");
  flush();
  if (close(trace.file) != 0 && !trace.error) trace.error = errno;
  trace.is_running = false;
  atomic_store(&gv_trace_is_known_off, true);
  return trace.error ? gv_status_from_errno(trace.error, "cannot write the trace") : NULL;
}

static void end_at_exit(void) {
  if (trace.owner == getpid()) galvan_status_free(galvan_trace_end());
}

static int environment_error;

static void read_environment(void) {
  const char* path = gv_environment("GALVAN_TRACE");
  pthread_mutex_lock(&mutex);
  if (path) galvan_status_free(start(path));
  if (path && !trace.is_running) environment_error = trace.error;
  if (trace.is_running) atexit(end_at_exit);
  atomic_store(&gv_trace_is_known_off, !trace.is_running);
  pthread_mutex_unlock(&mutex);
}

bool gv_trace_check(void) {
  pthread_once(&environment_once, read_environment);
  return !atomic_load(&gv_trace_is_known_off);
}

galvan_status_t gv_trace_check_environment(void) {
  pthread_once(&environment_once, read_environment);
  if (!environment_error) return NULL;
  return gv_status_from_errno(environment_error, "cannot write the file that GALVAN_TRACE names");
}

galvan_status_t galvan_trace_begin(const char* path) {
  GV_REQUIRE(path);
  pthread_once(&environment_once, read_environment);
  pthread_mutex_lock(&mutex);
  galvan_status_t status = start(path);
  pthread_mutex_unlock(&mutex);
  return status;
}

galvan_status_t galvan_trace_end(void) {
  pthread_once(&environment_once, read_environment);
  pthread_mutex_lock(&mutex);
  galvan_status_t status = stop();
  pthread_mutex_unlock(&mutex);
  return status;
}

gv_zone_t gv_zone_open(const char* name) { return (gv_zone_t){name, gv_now_ns()}; }

void gv_zone_close(gv_zone_t zone, const char* detail) {
  static _Thread_local uint64_t thread;
  uint64_t end_ns = gv_now_ns();
  pthread_mutex_lock(&mutex);
  if (trace.is_running) {
    if (!thread) thread = ++trace.thread_count;
    put_event("host", zone.name, thread, zone.begin_ns, end_ns);
    if (detail) {
      put(",\"args\":{\"detail\":\"");
      put_escaped(detail);
      put("\"}");
    }
    put_char('}');
  }
  pthread_mutex_unlock(&mutex);
}

static void name_track(gv_track_t* track, const char* device) {
  if (!track->id) track->id = FIRST_TRACK + trace.track_count++;
  track->trace = trace.number;
  put(",\n{\"ph\":\"M\",\"pid\":%ld,\"tid\":%" PRIu64
      ",\"name\":\"thread_name\",\"args\":{\"name\":\"queue on ",
      (long)trace.owner, track->id);
  put_escaped(device);
  put("\"}}");
}

void gv_trace_command(gv_track_t* track, const char* device, const char* name, uint64_t begin_ns,
                      uint64_t end_ns) {
  pthread_mutex_lock(&mutex);
  if (trace.is_running) {
    if (track->trace != trace.number) name_track(track, device);
    put_event("device", name, track->id, begin_ns, end_ns);
    put_char('}');
  }
  pthread_mutex_unlock(&mutex);
}
