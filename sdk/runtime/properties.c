// What the accessors that clang writes for properties call.
#include "runtime/runtime.h"

// It makes every atomic property atomic. A C++ copy under it can use another.
static pthread_mutex_t mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

RT_EXPORT(id, objc_getProperty, id self, SEL selector, ptrdiff_t offset, BOOL is_atomic) {
  (void)selector;
  id* place = (id*)((char*)self + offset);
  if (!is_atomic) return *place;
  pthread_mutex_lock(&mutex);
  id value = objc_retain(*place);
  pthread_mutex_unlock(&mutex);
  return objc_autorelease(value);
}

RT_EXPORT(void, objc_setProperty, id self, SEL selector, ptrdiff_t offset, id value, BOOL is_atomic,
          signed char copies) {
  (void)selector;
  value = copies ? rt_copy(value) : objc_retain(value);
  id* place = (id*)((char*)self + offset);
  if (is_atomic) pthread_mutex_lock(&mutex);
  id old = *place;
  *place = value;
  if (is_atomic) pthread_mutex_unlock(&mutex);
  objc_release(old);
}

#define SETTER(name, is_atomic, copies)                                      \
  RT_EXPORT(void, name, id self, SEL selector, id value, ptrdiff_t offset) { \
    objc_setProperty(self, selector, offset, value, is_atomic, copies);      \
  }

SETTER(objc_setProperty_atomic, YES, NO)
SETTER(objc_setProperty_nonatomic, NO, NO)
SETTER(objc_setProperty_atomic_copy, YES, YES)
SETTER(objc_setProperty_nonatomic_copy, NO, YES)

RT_EXPORT(void, objc_copyStruct, void* target, const void* source, ptrdiff_t size) {
  pthread_mutex_lock(&mutex);
  memmove(target, source, (size_t)size);
  pthread_mutex_unlock(&mutex);
}

RT_EXPORT(void, objc_copyCppObjectAtomic, void* target, const void* source,
          void (*copy)(void* target, const void* source)) {
  pthread_mutex_lock(&mutex);
  copy(target, source);
  pthread_mutex_unlock(&mutex);
}
