// Queues, groups, semaphores and data of Grand Central Dispatch.
#ifndef GALVAN_SDK_DISPATCH_H
#define GALVAN_SDK_DISPATCH_H

#include <Block.h>
#include <time.h>

#ifdef __OBJC__
#include <objc/NSObject.h>
@protocol OS_dispatch_object <NSObject>
@end
typedef NSObject<OS_dispatch_object>* dispatch_object_t;
#define GALVAN_DISPATCH_OBJECT(name) \
  @protocol OS_                      \
  ##name<OS_dispatch_object> @end    \
  typedef NSObject<OS_##name>* name##_t
#else
typedef void* dispatch_object_t;
#define GALVAN_DISPATCH_OBJECT(name) typedef struct name##_s* name##_t
#endif

GALVAN_DISPATCH_OBJECT(dispatch_queue);
GALVAN_DISPATCH_OBJECT(dispatch_group);
GALVAN_DISPATCH_OBJECT(dispatch_semaphore);
GALVAN_DISPATCH_OBJECT(dispatch_data);

typedef const struct dispatch_queue_attr_s* dispatch_queue_attr_t;
typedef uint64_t dispatch_time_t;
typedef intptr_t dispatch_once_t;
typedef void (*dispatch_function_t)(void* context);
typedef GALVAN_SDK_BLOCK(dispatch_block_t, void);

// Priorities are accepted, and have no effect.
typedef unsigned qos_class_t, dispatch_qos_class_t;
enum {
  QOS_CLASS_UNSPECIFIED = 0,
  QOS_CLASS_BACKGROUND = 0x09,
  QOS_CLASS_UTILITY = 0x11,
  QOS_CLASS_DEFAULT = 0x15,
  QOS_CLASS_USER_INITIATED = 0x19,
  QOS_CLASS_USER_INTERACTIVE = 0x21,
  DISPATCH_QUEUE_PRIORITY_HIGH = 2,
  DISPATCH_QUEUE_PRIORITY_DEFAULT = 0,
  DISPATCH_QUEUE_PRIORITY_LOW = -2,
  DISPATCH_QUEUE_PRIORITY_BACKGROUND = INT16_MIN,
};

#define NSEC_PER_USEC 1000ull
#define NSEC_PER_MSEC 1000000ull
#define NSEC_PER_SEC 1000000000ull
#define USEC_PER_SEC 1000000ull
#define DISPATCH_TIME_NOW 0ull
#define DISPATCH_TIME_FOREVER (~0ull)
#define DISPATCH_QUEUE_SERIAL ((dispatch_queue_attr_t)0)
#define DISPATCH_QUEUE_CONCURRENT ((dispatch_queue_attr_t)1)
#define DISPATCH_QUEUE_SERIAL_WITH_AUTORELEASE_POOL DISPATCH_QUEUE_SERIAL
#define DISPATCH_QUEUE_CONCURRENT_WITH_AUTORELEASE_POOL DISPATCH_QUEUE_CONCURRENT
#define DISPATCH_APPLY_AUTO ((dispatch_queue_t)0)
#define DISPATCH_DATA_DESTRUCTOR_DEFAULT ((dispatch_block_t)0)
#define DISPATCH_DATA_DESTRUCTOR_FREE _dispatch_data_destructor_free

GALVAN_SDK_API void dispatch_retain(dispatch_object_t object) GALVAN_SDK_NOT_IN_ARC;
GALVAN_SDK_API void dispatch_release(dispatch_object_t object) GALVAN_SDK_NOT_IN_ARC;
GALVAN_SDK_API dispatch_time_t dispatch_time(dispatch_time_t when, int64_t delta_ns);

GALVAN_SDK_API GALVAN_SDK_RETAINED dispatch_queue_t
dispatch_queue_create(const char* label, dispatch_queue_attr_t attributes);
GALVAN_SDK_API dispatch_queue_attr_t dispatch_queue_attr_make_with_qos_class(
    dispatch_queue_attr_t attributes, qos_class_t quality, int priority);
GALVAN_SDK_API const char* dispatch_queue_get_label(dispatch_queue_t queue);
GALVAN_SDK_API dispatch_queue_t dispatch_get_global_queue(intptr_t quality, uintptr_t flags);
GALVAN_SDK_API dispatch_queue_t dispatch_get_main_queue(void);
GALVAN_SDK_API void dispatch_main(void) __attribute__((noreturn));

GALVAN_SDK_API void dispatch_async(dispatch_queue_t queue, dispatch_block_t block);
GALVAN_SDK_API void dispatch_sync(dispatch_queue_t queue, dispatch_block_t block);
GALVAN_SDK_API void dispatch_barrier_async(dispatch_queue_t queue, dispatch_block_t block);
GALVAN_SDK_API void dispatch_barrier_sync(dispatch_queue_t queue, dispatch_block_t block);
GALVAN_SDK_API void dispatch_async_f(dispatch_queue_t queue, void* context,
                                     dispatch_function_t function);
GALVAN_SDK_API void dispatch_sync_f(dispatch_queue_t queue, void* context,
                                    dispatch_function_t function);
GALVAN_SDK_API void dispatch_after(dispatch_time_t when, dispatch_queue_t queue,
                                   dispatch_block_t block);
GALVAN_SDK_API void dispatch_apply(size_t count, dispatch_queue_t queue,
                                   GALVAN_SDK_BLOCK(block, size_t));
GALVAN_SDK_API void dispatch_once(dispatch_once_t* once, dispatch_block_t block);
GALVAN_SDK_API void dispatch_once_f(dispatch_once_t* once, void* context,
                                    dispatch_function_t function);

GALVAN_SDK_API GALVAN_SDK_RETAINED dispatch_group_t dispatch_group_create(void);
GALVAN_SDK_API void dispatch_group_enter(dispatch_group_t group);
GALVAN_SDK_API void dispatch_group_leave(dispatch_group_t group);
GALVAN_SDK_API void dispatch_group_async(dispatch_group_t group, dispatch_queue_t queue,
                                         dispatch_block_t block);
GALVAN_SDK_API void dispatch_group_notify(dispatch_group_t group, dispatch_queue_t queue,
                                          dispatch_block_t block);
GALVAN_SDK_API intptr_t dispatch_group_wait(dispatch_group_t group, dispatch_time_t deadline);

GALVAN_SDK_API GALVAN_SDK_RETAINED dispatch_semaphore_t dispatch_semaphore_create(intptr_t value);
GALVAN_SDK_API intptr_t dispatch_semaphore_signal(dispatch_semaphore_t semaphore);
GALVAN_SDK_API intptr_t dispatch_semaphore_wait(dispatch_semaphore_t semaphore,
                                                dispatch_time_t deadline);

GALVAN_SDK_API const dispatch_block_t _dispatch_data_destructor_free;
GALVAN_SDK_API GALVAN_SDK_RETAINED dispatch_data_t dispatch_data_create(
    const void* bytes, size_t size, dispatch_queue_t queue, dispatch_block_t destructor);
GALVAN_SDK_API size_t dispatch_data_get_size(dispatch_data_t data);

#endif  // GALVAN_SDK_DISPATCH_H
