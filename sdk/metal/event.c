// MTLEvent and MTLSharedEvent. Work waits for the semaphore, and only the host signals it.
#include "metal/commands.h"

void mtl_event_create(MTLEvent* self) {
  mtl_check(galvan_semaphore_create(0, &self->semaphore), "newEvent");
}

static void drop(mtl_notice_t* notice) {
  _Block_release(notice->handler);
  objc_release(notice->queue);
}

void mtl_event_destroy(MTLEvent* self) {
  SDK_EACH (notice, self->notices) drop(notice);
  free(self->notices.items);
  galvan_semaphore_release(self->semaphore);
}

uint64_t mtl_event_value(MTLEvent* self) {
  uint64_t value;
  mtl_check(galvan_semaphore_query(self->semaphore, &value), "signaledValue");
  return value;
}

static void call(void* given) {
  mtl_notice_t* notice = given;
  RT_BLOCK(notice->handler, id, uint64_t)(notice->handler, notice->event, notice->value);
  objc_release(notice->event);
  drop(notice);
  free(notice);
}

// Needs the mutex.
static void send_notices(MTLEvent* self) {
  size_t kept = 0;
  SDK_EACH (notice, self->notices) {
    if (notice->value > self->value) {
      self->notices.items[kept++] = *notice;
      continue;
    }
    objc_retain(self);
    dispatch_async_f(notice->queue, memcpy(sdk_allocate(sizeof *notice), notice, sizeof *notice),
                     call);
  }
  self->notices.count = kept;
}

// Signalling can run work that signals this event in turn, so it comes before the lock.
void mtl_event_signal(MTLEvent* self, uint64_t value) {
  objc_retain(self);
  galvan_status_free(galvan_semaphore_signal(self->semaphore, value));
  pthread_mutex_lock(&self->mutex);
  self->value = MAX(self->value, value);
  send_notices(self);
  pthread_mutex_unlock(&self->mutex);
  objc_release(self);
}

bool mtl_event_wait(MTLEvent* self, uint64_t value, uint64_t timeout_ms) {
  uint64_t timeout_ns =
      timeout_ms < INT64_MAX / NSEC_PER_MSEC ? timeout_ms * NSEC_PER_MSEC : GALVAN_FOREVER;
  return mtl_succeeded(galvan_semaphore_wait(self->semaphore, value, timeout_ns), nil, 0, NULL);
}

void mtl_event_notify(MTLEvent* self, MTLSharedEventListener* listener, uint64_t value,
                      id handler) {
  SDK_REQUIRE(listener && handler, "notifyListener: the listener or the block is nil");
  pthread_mutex_lock(&self->mutex);
  SDK_APPEND(self->notices, (mtl_notice_t){self, value, objc_retain(listener->dispatch_queue),
                                           _Block_copy(handler)});
  send_notices(self);
  pthread_mutex_unlock(&self->mutex);
}

MTLSharedEventHandle* mtl_new_event_handle(MTLEvent* self) {
  MTLSharedEventHandle* handle = RT_NEW(MTLSharedEventHandle);
  handle->label = objc_retain(self->label);
  handle->galvan_event = objc_retain(self);
  return handle;
}
