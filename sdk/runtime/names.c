#include "runtime/names.h"

#include <objc/objc.h>
#include <search.h>

#include "runtime/support.h"

typedef struct entry_t {
  const char* name;
  void* value;
} entry_t;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static int compare(const void* first, const void* second) {
  return strcmp(((const entry_t*)first)->name, ((const entry_t*)second)->name);
}

static void* find(rt_names_t* names, const char* name) {
  entry_t** found = tfind(&(entry_t){name}, &names->tree, compare);
  return found ? (*found)->value : NULL;
}

void* rt_names_find(rt_names_t* names, const char* name) {
  if (!name) return NULL;
  pthread_mutex_lock(&mutex);
  void* value = find(names, name);
  pthread_mutex_unlock(&mutex);
  return value;
}

void* rt_names_add(rt_names_t* names, const char* name, void* value) {
  pthread_mutex_lock(&mutex);
  void* known = find(names, name);
  if (!known) {
    size_t size = strlen(name) + 1;
    entry_t* entry = sdk_allocate(sizeof *entry + size);
    char* copy = memcpy(entry + 1, name, size);
    known = value ? value : copy;
    *entry = (entry_t){copy, known};
    SDK_REQUIRE(tsearch(entry, &names->tree, compare), "out of memory");
  }
  pthread_mutex_unlock(&mutex);
  return known;
}

// A selector is the one copy of its name.
SEL sel_registerName(const char* name) {
  static rt_names_t selectors;
  return name ? rt_names_add(&selectors, name, NULL) : NULL;
}

SEL sel_getUid(const char* name) { return sel_registerName(name); }

const char* sel_getName(SEL selector) {
  return selector ? (const char*)selector : "<null selector>";
}

BOOL sel_isEqual(SEL first, SEL second) { return (BOOL)(first == second); }
