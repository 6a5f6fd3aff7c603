// The Objective-C runtime, as the rest of the SDK and compiled code call it. It is thread-safe.
#ifndef GALVAN_SDK_RUNTIME_RUNTIME_H
#define GALVAN_SDK_RUNTIME_RUNTIME_H

#include <objc/message.h>

#include "api.h"

// Classes -----------------------------------------------------------------------------------------

typedef enum rt_counting_t { RT_COUNTED, RT_UNCOUNTED, RT_COUNTS_ITSELF } rt_counting_t;

// What the runtime adds to a class when it first sees it.
typedef struct rt_class_state_t {
  size_t size;
  _Atomic rt_counting_t counting;
  IMP construct, destruct;
  SDK_LIST(Method) methods;  // A later one overrides an earlier.
  SDK_LIST(Protocol*) protocols;
  pthread_t initializer;
  bool is_initializing, is_initialized, has_loaded;
} rt_class_state_t;

rt_class_state_t* rt_prepare(Class cls);

static inline rt_class_state_t* rt_state(Class cls) {
  rt_class_state_t* state = atomic_load_explicit(&cls->state, memory_order_acquire);
  return state ? state : rt_prepare(cls);
}

static inline Class rt_class_of(const void* object) { return ((const NSObject*)object)->isa; }

bool rt_descends(Class cls, Class ancestor);
bool rt_conforms(Class cls, Protocol* protocol);

static inline bool rt_is(id object, Class cls) {
  return object && rt_descends(rt_class_of(object), cls);
}

// Messages ----------------------------------------------------------------------------------------

#define RT_SELECTOR(name)                         \
  __extension__({                                 \
    static _Atomic(SEL) known_;                   \
    if (!known_) known_ = sel_registerName(name); \
    (SEL) known_;                                 \
  })

// A cast of the function itself would draw a warning.
static inline IMP rt_sender(void) { return objc_msgSend; }

#define RT_SEND(result, receiver, name) \
  ((result(*)(id, SEL))rt_sender())(receiver, RT_SELECTOR(name))
#define RT_SEND_OBJECT(result, receiver, name, object) \
  ((result(*)(id, SEL, id))rt_sender())(receiver, RT_SELECTOR(name), object)

// What objc_msgSend calls when a class's cache lacks a selector.
IMP rt_resolve(id receiver, SEL selector, Class cls);
_Noreturn void rt_unrecognized(id receiver, SEL selector);

// The function of a block, to be called with the block and then its arguments, of these types.
#define RT_BLOCK(block, ...) ((void (*)(id, __VA_ARGS__))((NSBlock*)(block))->function)

static inline void rt_run_block(id block) { ((void (*)(id))((NSBlock*)block)->function)(block); }

void rt_block_destroy(NSBlock* block);

// Objects -----------------------------------------------------------------------------------------

// What lies before each object on the heap.
typedef struct rt_header_t {
  _Alignas(16) _Atomic intptr_t references;  // Negative once it is being destroyed.
  atomic_bool has_extras;
} rt_header_t;

static inline rt_header_t* rt_header(id object) { return (rt_header_t*)object - 1; }

// An instance with one reference, zeros and the defaults of its tables. It needs no `init`.
id rt_create(Class cls) __attribute__((returns_nonnull));
id rt_create_sized(Class cls, size_t size) __attribute__((returns_nonnull));
id rt_clone(id object, size_t size);  // A copy of the first bytes. A subclass's own are zeros.
void rt_dispose(id object);

#define RT_NEW(name) ((name*)rt_create(&name##_class))

// What NSObject's own methods do.
id rt_plain_retain(id object);
void rt_plain_release(id object);
id rt_plain_autorelease(id object);
NSUInteger rt_retain_count(id object);

// Fails for an object that is being destroyed.
bool rt_try_retain(id object);

// Ends the weak references, associations and lock of an object.
void rt_drop_extras(id object);

GALVAN_SDK_API id objc_retain(id object);
GALVAN_SDK_API void objc_release(id object);
GALVAN_SDK_API id objc_autorelease(id object);
GALVAN_SDK_API void* objc_autoreleasePoolPush(void);
GALVAN_SDK_API void objc_autoreleasePoolPop(void* pool);
GALVAN_SDK_API _Noreturn void objc_exception_throw(id exception);

static inline id rt_retain(id object) { return objc_retain(object); }
static inline id rt_copy(id object) { return RT_SEND(id, object, "copy"); }

// Stores `value`, whose reference it takes over, at `place`, and releases what was there.
static inline void rt_replace(void* place, id value) {
  id old;
  memcpy(&old, place, sizeof old);
  memcpy(place, &value, sizeof value);
  objc_release(old);
}

// Marks what only compiled code calls, and so needs no declaration.
#define RT_EXPORT(result, name, ...)       \
  GALVAN_SDK_API result name(__VA_ARGS__); \
  result name(__VA_ARGS__)

#endif  // GALVAN_SDK_RUNTIME_RUNTIME_H
