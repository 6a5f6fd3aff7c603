// Semaphores, groups, times, and the ways of dispatching that are built on them.
#include "dispatch/objects.h"

dispatch_time_t dispatch_time(dispatch_time_t when, int64_t delta_ns) {
  if (when == DISPATCH_TIME_FOREVER) return when;
  dispatch_time_t time;
  if (!__builtin_add_overflow(when ? when : sdk_now_ns(), delta_ns, &time)) return time ? time : 1;
  return delta_ns > 0 ? DISPATCH_TIME_FOREVER : 1;
}

// Semaphores --------------------------------------------------------------------------------------

dispatch_semaphore_t dispatch_semaphore_create(intptr_t value) {
  if (value < 0) return NULL;
  dispatch_semaphore_t semaphore = &RT_NEW(DispatchSemaphore)->semaphore;
  semaphore->count = value;
  return semaphore;
}

// The thread that wakes may release the semaphore at once, so this keeps it until the end.
intptr_t dispatch_semaphore_signal(dispatch_semaphore_t semaphore) {
  objc_retain(semaphore);
  pthread_mutex_lock(&semaphore->mutex);
  bool wakes = (intptr_t)semaphore->waiter_count > semaphore->count++;
  pthread_cond_signal(&semaphore->has_changed);
  pthread_mutex_unlock(&semaphore->mutex);
  objc_release(semaphore);
  return wakes;
}

intptr_t dispatch_semaphore_wait(dispatch_semaphore_t semaphore, dispatch_time_t deadline) {
  pthread_mutex_lock(&semaphore->mutex);
  semaphore->waiter_count++;
  while (!semaphore->count && sdk_wait(&semaphore->has_changed, &semaphore->mutex, deadline))
    continue;
  semaphore->waiter_count--;
  bool is_taken = semaphore->count > 0;
  semaphore->count -= is_taken;
  pthread_mutex_unlock(&semaphore->mutex);
  return !is_taken;
}

// Groups ------------------------------------------------------------------------------------------

dispatch_group_t dispatch_group_create(void) { return &RT_NEW(DispatchGroup)->group; }

void dispatch_group_enter(dispatch_group_t group) {
  objc_retain(group);
  pthread_mutex_lock(&group->counter.mutex);
  group->counter.count++;
  pthread_mutex_unlock(&group->counter.mutex);
}

static dispatch_notice_t keep(dispatch_queue_t queue, dispatch_block_t block) {
  return (dispatch_notice_t){objc_retain(queue), _Block_copy(block)};
}

static void deliver(dispatch_notice_t notice) {
  dispatch_async(notice.queue, notice.block);
  _Block_release(notice.block);
  objc_release(notice.queue);
}

void dispatch_group_leave(dispatch_group_t group) {
  __typeof__(group->notices) notices = {0};
  pthread_mutex_lock(&group->counter.mutex);
  SDK_REQUIRE(group->counter.count,
              "dispatch_group_leave was called more often than dispatch_group_enter");
  if (--group->counter.count == 0) {
    group->emptied_count++;
    notices = group->notices;
    memset(&group->notices, 0, sizeof notices);
    pthread_cond_broadcast(&group->counter.has_changed);
  }
  pthread_mutex_unlock(&group->counter.mutex);
  SDK_EACH (notice, notices) deliver(*notice);
  free(notices.items);
  objc_release(group);
}

void dispatch_group_notify(dispatch_group_t group, dispatch_queue_t queue, dispatch_block_t block) {
  dispatch_notice_t notice = keep(queue, block);
  dispatch_group_enter(group);
  pthread_mutex_lock(&group->counter.mutex);
  SDK_APPEND(group->notices, notice);
  pthread_mutex_unlock(&group->counter.mutex);
  dispatch_group_leave(group);
}

intptr_t dispatch_group_wait(dispatch_group_t group, dispatch_time_t deadline) {
  dispatch_semaphore_t counter = &group->counter;
  pthread_mutex_lock(&counter->mutex);
  uint64_t wanted = group->emptied_count + (counter->count > 0);
  while (group->emptied_count < wanted &&
         sdk_wait(&counter->has_changed, &counter->mutex, deadline))
    continue;
  bool is_late = group->emptied_count < wanted;
  pthread_mutex_unlock(&counter->mutex);
  return is_late;
}

typedef struct member_t {
  dispatch_group_t group;
  dispatch_block_t block;
} member_t;

static void run_member(void* given) {
  member_t* member = given;
  rt_run_block(member->block);
  _Block_release(member->block);
  dispatch_group_leave(member->group);
  free(member);
}

void dispatch_group_async(dispatch_group_t group, dispatch_queue_t queue, dispatch_block_t block) {
  member_t* member = sdk_allocate(sizeof *member);
  *member = (member_t){group, _Block_copy(block)};
  dispatch_group_enter(group);
  dispatch_async_f(queue, member, run_member);
}

// Loops, delays and once --------------------------------------------------------------------------

typedef struct loop_t {
  size_t count;
  _Atomic size_t next;
  dispatch_block_t block;
  dispatch_group_t helpers;
} loop_t;

static void take_turns(void* given) {
  loop_t* loop = given;
  for (size_t i; (i = loop->next++) < loop->count;) RT_BLOCK(loop->block, size_t)(loop->block, i);
}

static void help(void* given) {
  take_turns(given);
  dispatch_group_leave(((loop_t*)given)->helpers);
}

static void share_turns(void* given) {
  loop_t* loop = given;
  loop->helpers = dispatch_group_create();
  for (size_t i = 1; i < MIN(loop->count, (size_t)sysconf(_SC_NPROCESSORS_ONLN)); i++) {
    dispatch_group_enter(loop->helpers);
    dispatch_async_f(dispatch_get_global_queue(0, 0), loop, help);
  }
  take_turns(loop);
  dispatch_group_wait(loop->helpers, DISPATCH_TIME_FOREVER);
  objc_release(loop->helpers);
}

void dispatch_apply(size_t count, dispatch_queue_t queue, void* block) {
  if (!queue) queue = dispatch_get_global_queue(0, 0);
  dispatch_sync_f(queue, &(loop_t){count, 0, block},
                  queue->is_concurrent ? share_turns : take_turns);
}

typedef struct delay_t {
  dispatch_time_t when;
  dispatch_notice_t notice;
} delay_t;

static pthread_mutex_t delay_mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t has_new_delay = PTHREAD_COND_INITIALIZER;
static SDK_LIST(delay_t) delays;  // The soonest is last.
static bool has_timer;

// One item of the pool serves all delays, for as long as there is one.
static void keep_time(void* unused) {
  (void)unused;
  pthread_mutex_lock(&delay_mutex);
  while (delays.count) {
    delay_t soonest = delays.items[delays.count - 1];
    if (sdk_now_ns() < soonest.when) {
      sdk_wait(&has_new_delay, &delay_mutex, soonest.when);
      continue;
    }
    delays.count--;
    pthread_mutex_unlock(&delay_mutex);
    deliver(soonest.notice);
    pthread_mutex_lock(&delay_mutex);
  }
  has_timer = false;
  pthread_mutex_unlock(&delay_mutex);
}

void dispatch_after(dispatch_time_t when, dispatch_queue_t queue, dispatch_block_t block) {
  delay_t delay = {when, keep(queue, block)};
  pthread_mutex_lock(&delay_mutex);
  SDK_APPEND(delays, delay);
  size_t i = delays.count - 1;
  for (; i && delays.items[i - 1].when <= when; i--) delays.items[i] = delays.items[i - 1];
  delays.items[i] = delay;
  if (!has_timer) dispatch_async_f(dispatch_get_global_queue(0, 0), NULL, keep_time);
  has_timer = true;
  pthread_cond_signal(&has_new_delay);
  pthread_mutex_unlock(&delay_mutex);
}

static _Thread_local dispatch_item_t once_item;

static void run_once_item(void) { once_item.function(once_item.context); }

void dispatch_once_f(dispatch_once_t* once, void* context, dispatch_function_t function) {
  _Static_assert(sizeof(pthread_once_t) <= sizeof *once, "one is kept in the other");
  once_item = (dispatch_item_t){.function = function, .context = context};
  pthread_once((pthread_once_t*)once, run_once_item);
}

void dispatch_once(dispatch_once_t* once, dispatch_block_t block) {
  dispatch_once_f(once, block, rt_run_block);
}
