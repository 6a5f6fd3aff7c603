// The objects of <dispatch/dispatch.h>.
#ifndef GALVAN_SDK_DISPATCH_OBJECTS_H
#define GALVAN_SDK_DISPATCH_OBJECTS_H

#include <sys/syscall.h>

#include "runtime/runtime.h"

typedef struct dispatch_item_t {
  struct dispatch_item_t* next;
  dispatch_queue_t queue;
  dispatch_function_t function;  // NULL for a thread that waits to do the work itself.
  void* context;
  bool is_barrier;
  bool has_started;
} dispatch_item_t;

typedef struct dispatch_items_t {
  dispatch_item_t *first, *last;
} dispatch_items_t;

struct dispatch_queue_s {
  Class isa;
  char* label;
  bool is_concurrent;
  bool runs_barrier;
  size_t running_count;
  pthread_t runner;  // Of the barrier, once that has begun.
  dispatch_items_t waiting;
};

typedef struct dispatch_notice_t {
  dispatch_queue_t queue;
  dispatch_block_t block;
} dispatch_notice_t;

// Both count, and wake those who wait for the count.
struct dispatch_semaphore_s {
  Class isa;
  pthread_mutex_t mutex;
  pthread_cond_t has_changed;
  intptr_t count;
  size_t waiter_count;
};

struct dispatch_group_s {
  struct dispatch_semaphore_s counter;
  uint64_t emptied_count;
  SDK_LIST(dispatch_notice_t) notices;
};

struct DispatchQueue {
  struct dispatch_queue_s queue;
};

struct DispatchSemaphore {
  struct dispatch_semaphore_s semaphore;
};

struct DispatchGroup {
  struct dispatch_group_s group;
};

static inline bool dispatch_is_main_thread(void) { return syscall(SYS_gettid) == getpid(); }

// Runs the main queue's work on this thread until the deadline.
void dispatch_run_main_queue(uint64_t deadline_ns);

#endif  // GALVAN_SDK_DISPATCH_OBJECTS_H
