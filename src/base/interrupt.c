#include "base/interrupt.h"

#include <time.h>

#include "base/memory.h"
#include "base/thread.h"

enum { SLICE_NS = GV_INTERRUPT_SLICE_MS * 1000000, PAUSE_NS = 2000000 };

typedef struct interrupt_t {
  galvan_interrupt_fn_t check;
  void* user_data;
  uint64_t due_ns;
  bool is_held;
} interrupt_t;

static _Thread_local interrupt_t current;

void galvan_interrupt_set(galvan_interrupt_fn_t check, void* user_data) {
  current = (interrupt_t){check, user_data};
}

void gv_interrupt_hold(bool is_held) { current.is_held = is_held; }

uint64_t gv_interrupt_slice(uint64_t deadline_ns) {
  if (!current.check) return deadline_ns;
  uint64_t end_ns = gv_deadline_after(SLICE_NS);
  return GV_MIN(deadline_ns, end_ns);
}

galvan_status_t gv_interrupt_check(void) {
  interrupt_t running = current;
  if (!running.check || running.is_held || gv_time_until(running.due_ns) > 0) return NULL;
  running.due_ns = gv_deadline_after(SLICE_NS);
  current.check = NULL;
  galvan_status_t status = running.check(running.user_data);
  if (status) running.due_ns = 0;
  current = running;
  return status;
}

galvan_status_t gv_interrupt_wait(pthread_cond_t* condition, pthread_mutex_t* mutex,
                                  uint64_t deadline_ns) {
  gv_condition_wait(condition, mutex, gv_interrupt_slice(deadline_ns));
  pthread_mutex_unlock(mutex);
  galvan_status_t status = gv_interrupt_check();
  pthread_mutex_lock(mutex);
  return status;
}

galvan_status_t gv_interrupt_lock(pthread_mutex_t* mutex) {
  while (current.check) {
    if (pthread_mutex_trylock(mutex) == 0) return NULL;
    GALVAN_TRY(gv_interrupt_pause());
  }
  pthread_mutex_lock(mutex);
  return NULL;
}

galvan_status_t gv_interrupt_pause(void) {
  nanosleep(&(struct timespec){.tv_nsec = PAUSE_NS}, NULL);
  return gv_interrupt_check();
}
