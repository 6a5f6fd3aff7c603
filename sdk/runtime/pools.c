// Autorelease pools. Each thread has one stack of objects, and a pool is a height on it.
#include "runtime/runtime.h"

static _Thread_local struct {
  SDK_LIST(id) objects;
  uintptr_t return_address;  // Of the method that returned the top object, if one did.
} pending;

static pthread_key_t exit_key;

static void drain_at_exit(void* unused) {
  (void)unused;
  objc_autoreleasePoolPop((void*)1);
  free(pending.objects.items);
  memset(&pending, 0, sizeof pending);
}

__attribute__((constructor(101))) static void create_key(void) {
  pthread_key_create(&exit_key, drain_at_exit);
}

id rt_plain_autorelease(id object) {
  if (!pending.objects.capacity) pthread_setspecific(exit_key, &pending);
  pending.return_address = 0;
  SDK_APPEND(pending.objects, object);
  return object;
}

void* objc_autoreleasePoolPush(void) {
  pending.return_address = 0;
  return (void*)(pending.objects.count + 1);
}

void objc_autoreleasePoolPop(void* pool) {
  while (pending.objects.count >= (uintptr_t)pool) {
    objc_release(pending.objects.items[--pending.objects.count]);
  }
  pending.return_address = 0;
}

// Under ARC a method ends with a jump to one of the next two, and its caller's next call is to one
// of the two after them. When their return addresses show that, the object skips the pool.
static id offer(id object, void* return_address) {
  size_t count = pending.objects.count;
  objc_autorelease(object);
  if (pending.objects.count > count) pending.return_address = (uintptr_t)return_address;
  return object;
}

static bool take(id object, void* return_address) {
  enum { LONGEST_GAP = 8 };  // A move and a call.
  bool is_offered = (uintptr_t)return_address - pending.return_address <= LONGEST_GAP &&
                    pending.objects.items[pending.objects.count - 1] == object;
  pending.return_address = 0;
  pending.objects.count -= is_offered;
  return is_offered;
}

RT_EXPORT(id, objc_autoreleaseReturnValue, id object) {
  return offer(object, __builtin_return_address(0));
}

RT_EXPORT(id, objc_retainAutoreleaseReturnValue, id object) {
  return offer(objc_retain(object), __builtin_return_address(0));
}

RT_EXPORT(id, objc_retainAutoreleasedReturnValue, id object) {
  return take(object, __builtin_return_address(0)) ? object : objc_retain(object);
}

RT_EXPORT(id, objc_unsafeClaimAutoreleasedReturnValue, id object) {
  if (take(object, __builtin_return_address(0))) objc_release(object);
  return object;
}

RT_EXPORT(id, objc_retainAutorelease, id object) { return objc_autorelease(objc_retain(object)); }
