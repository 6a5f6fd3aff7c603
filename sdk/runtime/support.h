// Memory, lists, locks and stopping, for all of the SDK.
#ifndef GALVAN_SDK_RUNTIME_SUPPORT_H
#define GALVAN_SDK_RUNTIME_SUPPORT_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

// As <Availability.h> has it.
#define SDK_MACOS_MAJOR 15
#define SDK_MACOS_VERSION "15.0"

#define SDK_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define SDK_COUNT(array) (sizeof(array) / sizeof((array)[0]))

// Writes the message and aborts, as Apple's libraries do when they are misused.
_Noreturn void sdk_stop(const char* format, ...) SDK_PRINTF(1);

#define SDK_REQUIRE(condition, ...) ((condition) ? (void)0 : sdk_stop(__VA_ARGS__))

// These stop if there is no memory. The caller frees the result.
void* sdk_allocate(size_t size) __attribute__((returns_nonnull));  // Zeroed.
void* sdk_resize(void* items, size_t count, size_t size) __attribute__((returns_nonnull));
char* sdk_format(const char* format, ...) SDK_PRINTF(1) __attribute__((returns_nonnull));

// All zeros is empty.
#define SDK_LIST(type)      \
  struct {                  \
    type* items;            \
    size_t count, capacity; \
  }

#define SDK_APPEND(list, ...)                                                                    \
  ((list).items =                                                                                \
       sdk_make_room((void*)(list).items, (list).count, &(list).capacity, sizeof *(list).items), \
   (list).items[(list).count++] = (__VA_ARGS__))

#define SDK_EACH(item, list)                                                 \
  for (size_t item##_index = 0; item##_index < (list).count; item##_index++) \
    for (__typeof__((list).items[0])*(item) = &(list).items[item##_index]; item; (item) = NULL)

static inline void* sdk_make_room(void* items, size_t count, size_t* capacity, size_t size) {
  if (count < *capacity) return items;
  *capacity = count ? 2 * count : 4;
  return sdk_resize(items, *capacity, size);
}

// Whether `length` items from `offset` lie within `size`.
static inline bool sdk_fits(uint64_t offset, uint64_t length, uint64_t size) {
  return offset <= size && length <= size - offset;
}

static inline uint64_t sdk_align_up(uint64_t size, uint64_t alignment) {
  return (size + alignment - 1) / alignment * alignment;
}

uint64_t sdk_now_ns(void);

// Waits until `condition` is signalled. Returns false once sdk_now_ns has passed `deadline_ns`.
bool sdk_wait(pthread_cond_t* condition, pthread_mutex_t* mutex, uint64_t deadline_ns);

void sdk_init_recursive(pthread_mutex_t* mutex);

#endif  // GALVAN_SDK_RUNTIME_SUPPORT_H
