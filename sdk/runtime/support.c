#include "runtime/support.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>

void sdk_stop(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fflush(stdout);
  flockfile(stderr);
  fputs("galvan: error: ", stderr);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  abort();
}

static void* check(void* memory) {
  if (!memory) sdk_stop("out of memory");
  return memory;
}

void* sdk_allocate(size_t size) { return check(calloc(1, size ? size : 1)); }

void* sdk_resize(void* items, size_t count, size_t size) {
  return check(reallocarray(items, count ? count : 1, size));
}

char* sdk_format(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char* text;
  int size = vasprintf(&text, format, arguments);
  va_end(arguments);
  return check(size < 0 ? NULL : text);
}

uint64_t sdk_now_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

// A condition that is all zeros keeps the time of day, so this asks the steady clock again after
// it.
bool sdk_wait(pthread_cond_t* condition, pthread_mutex_t* mutex, uint64_t deadline_ns) {
  if (deadline_ns == UINT64_MAX) return pthread_cond_wait(condition, mutex) == 0;
  uint64_t now = sdk_now_ns();
  if (now >= deadline_ns) return false;
  struct timespec until;
  clock_gettime(CLOCK_REALTIME, &until);
  uint64_t left = deadline_ns - now, nanoseconds = (uint64_t)until.tv_nsec + left % 1000000000;
  until.tv_sec += (time_t)(left / 1000000000 + nanoseconds / 1000000000);
  until.tv_nsec = (long)(nanoseconds % 1000000000);
  pthread_cond_timedwait(condition, mutex, &until);
  return true;
}

void sdk_init_recursive(pthread_mutex_t* mutex) {
  pthread_mutexattr_t attributes;
  pthread_mutexattr_init(&attributes);
  pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_RECURSIVE);
  pthread_mutex_init(mutex, &attributes);
  pthread_mutexattr_destroy(&attributes);
}
