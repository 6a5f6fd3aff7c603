// What kernels log. Galvan does not say which queue a message came from, so every log state gets
// it.
#include "metal/device.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static NSArray all_handlers;

MTLLogState* mtl_new_log_state(MTLLogStateDescriptor* descriptor) {
  SDK_REQUIRE(descriptor, "newLogStateWithDescriptor: the descriptor is nil");
  MTLLogState* state = RT_NEW(MTLLogState);
  state->handlers = RT_NEW(NSArray);
  return state;
}

void mtl_log_state_add(MTLLogState* self, id handler) {
  SDK_REQUIRE(handler, "addLogHandler: the handler is nil");
  handler = _Block_copy(handler);
  pthread_mutex_lock(&mutex);
  ns_array_add(self->handlers, &handler, 1);
  ns_array_add(&all_handlers, &handler, 1);
  pthread_mutex_unlock(&mutex);
  objc_release(handler);
}

void mtl_log_state_destroy(MTLLogState* self) {
  pthread_mutex_lock(&mutex);
  SDK_EACH (handler, self->handlers->objects) {
    ns_array_remove_at(&all_handlers, ns_array_find(&all_handlers, *handler));
  }
  pthread_mutex_unlock(&mutex);
  objc_release(self->handlers);
}

void mtl_log(void* unused, const char* kernel, const char* message) {
  (void)unused;
  void* pool = objc_autoreleasePoolPush();
  pthread_mutex_lock(&mutex);
  NSArray* handlers = ns_array_add_all(ns_array(), &all_handlers);
  pthread_mutex_unlock(&mutex);
  if (!ns_count(handlers)) fprintf(stderr, "%s: %s\n", kernel, message);
  SDK_EACH (handler, handlers->objects) {
    RT_BLOCK(*handler, id, id, MTLLogLevel, id)
    (*handler, nil, nil, MTLLogLevelNotice, ns_string(message));
  }
  objc_autoreleasePoolPop(pool);
}
