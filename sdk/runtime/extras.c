// What few objects have, and so is kept beside them: weak references to them, associated objects,
// and the lock of @synchronized.
#include <search.h>

#include "runtime/runtime.h"

typedef struct association_t {
  const void* key;
  id value;
  bool is_owned;
} association_t;

typedef struct extras_t {
  id object;
  SDK_LIST(id*) weak_places;
  SDK_LIST(association_t) associations;
  pthread_mutex_t lock;
} extras_t;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static void* tree;

static int compare(const void* first, const void* second) {
  uintptr_t a = (uintptr_t)((const extras_t*)first)->object;
  uintptr_t b = (uintptr_t)((const extras_t*)second)->object;
  return (a > b) - (a < b);
}

static bool is_counted(id object) {
  return rt_state(rt_class_of(object))->counting != RT_UNCOUNTED;
}

// Needs the mutex.
static extras_t* extras_of(id object) {
  extras_t** found = tfind(&(extras_t){object}, &tree, compare);
  if (found) return *found;
  extras_t* extras = sdk_allocate(sizeof *extras);
  extras->object = object;
  sdk_init_recursive(&extras->lock);
  if (is_counted(object)) rt_header(object)->has_extras = true;
  SDK_REQUIRE(tsearch(extras, &tree, compare), "out of memory");
  return extras;
}

void rt_drop_extras(id object) {
  pthread_mutex_lock(&mutex);
  extras_t* extras = extras_of(object);
  tdelete(extras, &tree, compare);
  SDK_EACH (place, extras->weak_places) **place = nil;
  pthread_mutex_unlock(&mutex);
  SDK_EACH (association, extras->associations) {
    if (association->is_owned) objc_release(association->value);
  }
  pthread_mutex_destroy(&extras->lock);
  free(extras->weak_places.items);
  free(extras->associations.items);
  free(extras);
}

// Weak references ---------------------------------------------------------------------------------

static void forget_place(extras_t* extras, id* place) {
  for (size_t i = extras->weak_places.count; i-- > 0;) {
    if (extras->weak_places.items[i] != place) continue;
    extras->weak_places.items[i] = extras->weak_places.items[--extras->weak_places.count];
    return;
  }
}

RT_EXPORT(id, objc_storeWeak, id* place, id object) {
  if (object && is_counted(object) && rt_header(object)->references <= 0) object = nil;
  pthread_mutex_lock(&mutex);
  if (*place) forget_place(extras_of(*place), place);
  *place = object;
  extras_t* extras = object ? extras_of(object) : NULL;
  if (extras) SDK_APPEND(extras->weak_places, place);
  pthread_mutex_unlock(&mutex);
  return object;
}

RT_EXPORT(id, objc_loadWeakRetained, id* place) {
  pthread_mutex_lock(&mutex);
  id object = rt_try_retain(*place) ? *place : nil;
  pthread_mutex_unlock(&mutex);
  return object;
}

RT_EXPORT(id, objc_loadWeak, id* place) { return objc_autorelease(objc_loadWeakRetained(place)); }

RT_EXPORT(id, objc_initWeak, id* place, id object) {
  *place = nil;
  return objc_storeWeak(place, object);
}

RT_EXPORT(void, objc_destroyWeak, id* place) { objc_storeWeak(place, nil); }

RT_EXPORT(void, objc_copyWeak, id* target, id* source) {
  id object = objc_loadWeakRetained(source);
  objc_initWeak(target, object);
  objc_release(object);
}

RT_EXPORT(void, objc_moveWeak, id* target, id* source) {
  objc_copyWeak(target, source);
  objc_destroyWeak(source);
}

// Associations ------------------------------------------------------------------------------------

static association_t* association_of(id object, const void* key) {
  extras_t* extras = extras_of(object);
  SDK_EACH (association, extras->associations) {
    if (association->key == key) return association;
  }
  SDK_APPEND(extras->associations, (association_t){key});
  return &extras->associations.items[extras->associations.count - 1];
}

id objc_getAssociatedObject(id object, const void* key) {
  if (!object) return nil;
  pthread_mutex_lock(&mutex);
  association_t found = *association_of(object, key);
  if (found.is_owned) rt_plain_retain(found.value);
  pthread_mutex_unlock(&mutex);
  return found.is_owned ? objc_autorelease(found.value) : found.value;
}

void objc_setAssociatedObject(id object, const void* key, id value, objc_AssociationPolicy policy) {
  if (!object) return;
  if (policy) value = policy & 2 ? rt_copy(value) : objc_retain(value);
  pthread_mutex_lock(&mutex);
  association_t* association = association_of(object, key);
  association_t old = *association;
  *association = (association_t){key, value, policy != OBJC_ASSOCIATION_ASSIGN};
  pthread_mutex_unlock(&mutex);
  if (old.is_owned) objc_release(old.value);
}

// @synchronized -----------------------------------------------------------------------------------

static pthread_mutex_t* lock_of(id object) {
  pthread_mutex_lock(&mutex);
  pthread_mutex_t* lock = &extras_of(object)->lock;
  pthread_mutex_unlock(&mutex);
  return lock;
}

// The object stays while it is locked, so that its lock does.
RT_EXPORT(int, objc_sync_enter, id object) {
  return object ? pthread_mutex_lock(lock_of(rt_plain_retain(object))) : 0;
}

RT_EXPORT(int, objc_sync_exit, id object) {
  int error = object ? pthread_mutex_unlock(lock_of(object)) : 0;
  if (!error) rt_plain_release(object);
  return -(error != 0);
}
