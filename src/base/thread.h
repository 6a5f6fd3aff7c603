// What pthreads leaves to the platform: monotonic time, timed waits and quiet background threads.
#ifndef GALVAN_BASE_THREAD_H
#define GALVAN_BASE_THREAD_H

#include <pthread.h>
#include <sched.h>

#include "galvan/status.h"

// Nanoseconds on the monotonic clock.
uint64_t gv_now_ns(void);

// The time `timeout_ns` from now, and the time left until then. GALVAN_FOREVER stays itself.
uint64_t gv_deadline_after(uint64_t timeout_ns);
uint64_t gv_time_until(uint64_t deadline_ns);

// Initialises a condition variable for gv_condition_wait.
void gv_condition_init(pthread_cond_t* condition);

// Returns false if `deadline_ns` has passed. Can wake early, as pthread_cond_wait can.
bool gv_condition_wait(pthread_cond_t* condition, pthread_mutex_t* mutex, uint64_t deadline_ns);

// For a mutex that is held so briefly that trying again beats going to sleep.
void gv_mutex_lock_eagerly(pthread_mutex_t* mutex);

// Starts a thread that blocks the host's asynchronous signals. A `stack_size` of 0 is the default.
galvan_status_t gv_thread_start(void* (*run)(void*), void* argument, size_t stack_size,
                                pthread_t* out_thread);

// The number of processors that this process may use.
uint32_t gv_processor_count(void);

// The processor that the calling thread is on, or -1 where the system does not say.
int gv_current_processor(void);

// Moves the calling thread to another processor if it is on this one. It may come back later.
void gv_thread_leave_processor(int processor);

// Tells the processor that the thread is spinning.
static inline void gv_spin_pause(void) {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  __asm__ volatile("yield");
#endif
}

// The same for a longer spin. Now and then it lets another thread have the processor, since that
// can be the one that it waits for.
static inline void gv_spin_politely(unsigned turn) {
  enum { TURNS_BETWEEN_YIELDS = 32 };
  gv_spin_pause();
  if (turn % TURNS_BETWEEN_YIELDS == 0) sched_yield();
}

#endif  // GALVAN_BASE_THREAD_H
