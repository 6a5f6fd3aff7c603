// Objects, their references, and autorelease pools.
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "metal_standin/system/standin.h"

// Objects come from one array, so that any pointer can be checked. A dead one is reused only after
// many others have died, so that a late use finds it still dead.
#define MAX_OBJECTS ((size_t)1 << 22)
#define QUARANTINE 16384

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static object_t *objects, *first_dead, *last_dead;
static size_t object_count, dead_count;

void fail(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fputs("Metal stand-in: ", stderr);
  vfprintf(stderr, format, arguments);
  fputs("\n", stderr);
  va_end(arguments);
  _exit(STANDIN_EXIT_STATUS);
}

void lock(void) {
  pthread_mutex_lock(&mutex);
  if (objects) return;
  objects = calloc(MAX_OBJECTS, sizeof *objects);
  load_interface();
}

void unlock(void) { pthread_mutex_unlock(&mutex); }
void wait_for_change(void) { pthread_cond_wait(&changed, &mutex); }
void announce_change(void) { pthread_cond_broadcast(&changed); }

// Objects -----------------------------------------------------------------------------------------

object_t* create(const char* owner, size_t data_size, void (*destroy)(object_t*)) {
  require(object_count < MAX_OBJECTS, "too many objects are alive");
  object_t* object = dead_count > QUARANTINE ? first_dead : &objects[object_count++];
  if (object == first_dead) {
    first_dead = object->next_dead;
    --dead_count;
  }
  *object = (object_t){.owner = find_owner(owner),
                       .references = 1,
                       .data = data_size ? calloc(1, data_size) : NULL,
                       .destroy = destroy};
  return object;
}

object_t* retain(object_t* object) {
  if (object) ++object->references;
  return object;
}

void release(object_t* object) {
  if (!object || --object->references) return;
  if (object->destroy) object->destroy(object);
  for (size_t i = 0; i < object->property_count; ++i) {
    if (object->properties[i].is_object) release(object->properties[i].value.object);
  }
  free(object->properties);
  free(object->data);
  *(dead_count++ ? &last_dead->next_dead : &first_dead) = object;
  last_dead = object;
}

object_t* hand_over(object_t* object) {
  if (object) ++object->held;
  return object;
}

void take_back(object_t* object) {
  require(object->held, "over-release: the program owns no reference to this %s",
          object->owner->name);
  --object->held;
}

void check_object(const object_t* object, const char* owner, const char* context) {
  uintptr_t offset = (uintptr_t)object - (uintptr_t)objects;
  require(offset < object_count * sizeof *object && offset % sizeof *object == 0,
          "%s: %p is not an object", context, (const void*)object);
  require(object->references, "%s: use of a %s after it was released or its pool was drained",
          context, object->owner->name);
  require(!owner || is_kind_of(object->owner, owner), "%s: expected a %s but got a %s", context,
          owner, object->owner->name);
}

// Properties --------------------------------------------------------------------------------------

const property_t* find_property(const object_t* object, const char* name) {
  for (size_t i = 0; i < object->property_count; ++i) {
    if (strcmp(object->properties[i].name, name) == 0) return &object->properties[i];
  }
  return NULL;
}

value_t get(const object_t* object, const char* name) {
  const property_t* property = find_property(object, name);
  return property ? property->value : (value_t){0};
}

static void store(object_t* object, property_t property) {
  property_t* place = (property_t*)find_property(object, property.name);
  if (!place) {
    object->properties =
        realloc(object->properties, (object->property_count + 1) * sizeof property);
    place = &object->properties[object->property_count++];
  } else if (place->is_object) {
    release(place->value.object);
  }
  *place = property;
}

void put(object_t* object, const char* name, value_t value) {
  store(object, (property_t){name, value, false});
}

void put_number(object_t* object, const char* name, uint64_t number) {
  put(object, name, (value_t){{number}});
}

void put_object(object_t* object, const char* name, object_t* value) {
  store(object, (property_t){name, {.object = value}, true});
}

// Pools -------------------------------------------------------------------------------------------

typedef struct pool_t {
  struct pool_t* outer;
  object_t** objects;
  size_t count;
} pool_t;

static _Thread_local pool_t* innermost;

void* push_pool(void) {
  pool_t* pool = calloc(1, sizeof *pool);
  pool->outer = innermost;
  return innermost = pool;
}

void pop_pool(void* token) {
  pool_t* pool = innermost;
  require(pool && token == pool, "popped a pool that is not this thread's innermost");
  for (size_t i = 0; i < pool->count; ++i) release(pool->objects[i]);
  innermost = pool->outer;
  free(pool->objects);
  free(pool);
}

void require_pool(const char* context) {
  require(innermost, "%s: this thread has no autorelease pool", context);
}

object_t* autorelease(object_t* object) {
  if (!object) return NULL;
  require_pool(object->owner->name);
  innermost->objects = grow(innermost->objects, innermost->count, sizeof(object_t*));
  return innermost->objects[innermost->count++] = object;
}

void* grow(void* array, size_t count, size_t element_size) {
  return count & (count - 1) ? array : realloc(array, (count ? 2 * count : 1) * element_size);
}

// Leaks -------------------------------------------------------------------------------------------

static size_t count_held(const char* owner, const object_t** out_example) {
  size_t count = 0;
  lock();
  for (size_t i = 0; i < object_count; ++i) {
    if (!objects[i].held || !is_kind_of(objects[i].owner, owner)) continue;
    count += objects[i].held;
    if (!is_kind_of(objects[i].owner, "MTLDevice")) *out_example = &objects[i];
  }
  unlock();
  return count;
}

static void nap(void) { nanosleep(&(struct timespec){0, 10000000}, NULL); }

size_t held_references(void) {
  const object_t* example = NULL;
  size_t count = count_held("NSObject", &example);
  for (int i = 0; count && i < 500; ++i, nap()) count = count_held("NSObject", &example);
  if (count && example)
    fprintf(stderr, "Metal stand-in: a %s is still held\n", example->owner->name);
  return count;
}

// A program may exit with its driver alive, or with a device open, which holds a queue. Otherwise
// whatever it still holds has leaked.
__attribute__((destructor)) static void check_leaks(void) {
  const object_t* leaked = NULL;
  if (!objects || count_held("MTLCommandQueue", &leaked)) return;
  require(!innermost, "an autorelease pool was never popped");
  for (int i = 0; i < 200; ++i, nap()) {
    leaked = NULL;
    count_held("NSObject", &leaked);
    if (!leaked) return;
  }
  fail("leak: a %s was never released", leaked->owner->name);
}
