#include "base/thread.h"

#include <sched.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/status.h"

#define NS_PER_SECOND UINT64_C(1000000000)

uint64_t gv_now_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * NS_PER_SECOND + (uint64_t)now.tv_nsec;
}

uint64_t gv_deadline_after(uint64_t timeout_ns) {
  uint64_t deadline;
  if (timeout_ns == GALVAN_FOREVER) return GALVAN_FOREVER;
  return __builtin_add_overflow(gv_now_ns(), timeout_ns, &deadline) ? GALVAN_FOREVER : deadline;
}

uint64_t gv_time_until(uint64_t deadline_ns) {
  if (deadline_ns == GALVAN_FOREVER) return GALVAN_FOREVER;
  uint64_t now = gv_now_ns();
  return deadline_ns > now ? deadline_ns - now : 0;
}

void gv_condition_init(pthread_cond_t* condition) {
  pthread_condattr_t attributes;
  pthread_condattr_init(&attributes);
#ifndef __APPLE__
  pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
#endif
  pthread_cond_init(condition, &attributes);
  pthread_condattr_destroy(&attributes);
}

static struct timespec to_timespec(uint64_t ns) {
  return (struct timespec){(time_t)(ns / NS_PER_SECOND), (long)(ns % NS_PER_SECOND)};
}

bool gv_condition_wait(pthread_cond_t* condition, pthread_mutex_t* mutex, uint64_t deadline_ns) {
  if (deadline_ns == GALVAN_FOREVER) {
    pthread_cond_wait(condition, mutex);
    return true;
  }
  uint64_t left = gv_time_until(deadline_ns);
  if (left == 0) return false;
#ifdef __APPLE__
  struct timespec time = to_timespec(left);
  pthread_cond_timedwait_relative_np(condition, mutex, &time);
#else
  struct timespec time = to_timespec(deadline_ns);
  pthread_cond_timedwait(condition, mutex, &time);
#endif
  return gv_time_until(deadline_ns) > 0;
}

galvan_status_t gv_thread_start(void* (*run)(void*), void* argument, size_t stack_size,
                                pthread_t* out_thread) {
  // Blocking a signal that the thread itself raises would kill the process.
  static const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT, SIGSYS};
  sigset_t blocked;
  sigset_t previous;
  sigfillset(&blocked);
  for (size_t i = 0; i < GV_COUNT(faults); i++) sigdelset(&blocked, faults[i]);

  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  if (stack_size) pthread_attr_setstacksize(&attributes, stack_size);
  pthread_sigmask(SIG_SETMASK, &blocked, &previous);
  int error = pthread_create(out_thread, &attributes, run, argument);
  pthread_sigmask(SIG_SETMASK, &previous, NULL);
  pthread_attr_destroy(&attributes);
  return error ? gv_status_from_errno(error, "cannot start a thread") : NULL;
}

uint32_t gv_processor_count(void) {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return (uint32_t)CPU_COUNT(&allowed);
#endif
  long count = sysconf(_SC_NPROCESSORS_ONLN);
  return count > 0 ? (uint32_t)count : 1;
}

void gv_mutex_lock_eagerly(pthread_mutex_t* mutex) {
  enum { ATTEMPTS = 64 };
  for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
    if (pthread_mutex_trylock(mutex) == 0) return;
    gv_spin_pause();
  }
  pthread_mutex_lock(mutex);
}

#ifdef __linux__

int gv_current_processor(void) { return sched_getcpu(); }

void gv_thread_leave_processor(int processor) {
  cpu_set_t allowed;
  if (processor < 0 || processor != sched_getcpu() ||
      sched_getaffinity(0, sizeof allowed, &allowed))
    return;
  cpu_set_t others = allowed;
  CPU_CLR(processor, &others);
  if (sched_setaffinity(0, sizeof others, &others) == 0)
    sched_setaffinity(0, sizeof allowed, &allowed);
}

#else

int gv_current_processor(void) { return -1; }

void gv_thread_leave_processor(int processor) { (void)processor; }

#endif
