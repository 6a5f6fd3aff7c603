// Loading classes, and finding their methods.
#include "runtime/names.h"
#include "runtime/runtime.h"

// Guards every class's state, and writes to caches. No user's code runs under it.
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t has_initialized = PTHREAD_COND_INITIALIZER;
static rt_names_t classes_by_name, protocols_by_name;
static SDK_LIST(Class) prepared;
// Another thread may still be reading a cache that has been replaced.
static SDK_LIST(rt_cache_t*) old_caches;

rt_cache_t _objc_empty_cache = {0, 0, {{(SEL)NULL}}};

// Under the lock ----------------------------------------------------------------------------------

static Method find_own(Class cls, SEL selector) {
  const rt_class_state_t* state = cls->state;
  for (size_t i = state->methods.count; i-- > 0;) {
    if (state->methods.items[i]->selector == selector) return state->methods.items[i];
  }
  return NULL;
}

static Method find_inherited(Class cls, SEL selector) {
  Method method = NULL;
  for (; cls && !method; cls = cls->superclass) method = find_own(cls, selector);
  return method;
}

static IMP function_of(Method method) { return method ? method->function : NULL; }

static void add_method(rt_class_state_t* state, struct objc_method given) {
  Method method = sdk_allocate(sizeof *method);
  *method = given;
  method->selector = sel_registerName((const char*)given.selector);
  SDK_APPEND(state->methods, method);
}

static void add_lists(rt_class_state_t* state, const rt_method_list_t* methods,
                      const rt_protocol_list_t* protocols) {
  for (size_t i = 0; methods && i < methods->count; i++) add_method(state, methods->items[i]);
  for (size_t i = 0; protocols && i < protocols->count; i++) {
    SDK_APPEND(state->protocols, protocols->items[i]);
  }
}

static rt_counting_t find_counting(Class cls) {
  if (cls->data->flags & (RT_META | RT_STATIC)) return RT_UNCOUNTED;
  for (; cls->superclass; cls = cls->superclass) {
    if (find_own(cls, RT_SELECTOR("retain")) || find_own(cls, RT_SELECTOR("release")) ||
        find_own(cls, RT_SELECTOR("autorelease"))) {
      return RT_COUNTS_ITSELF;
    }
  }
  return cls == &NSObject_class ? RT_COUNTED : RT_COUNTS_ITSELF;
}

// A superclass can have variables that its header did not show. Returns the size of an instance.
static size_t move_variables(const rt_class_data_t* data, size_t inherited_size) {
  if (data->flags & RT_OURS || inherited_size <= data->start)
    return MAX(data->size, inherited_size);
  size_t distance = sdk_align_up(inherited_size - data->start, 16);
  for (size_t i = 0; data->variables && i < data->variables->count; i++) {
    if (data->variables->items[i].offset) *data->variables->items[i].offset += distance;
  }
  return data->size + distance;
}

static rt_class_state_t* prepare(Class cls) {
  if (cls->state) return cls->state;
  size_t inherited_size = cls->superclass ? prepare(cls->superclass)->size : sizeof(NSObject);
  rt_class_state_t* state = sdk_allocate(sizeof *state);
  state->size = move_variables(cls->data, inherited_size);
  add_lists(state, cls->data->methods, cls->data->protocols);
  state->counting = RT_COUNTS_ITSELF;
  SDK_EACH (method, state->methods) {
    if ((*method)->selector == RT_SELECTOR(".cxx_construct"))
      state->construct = (*method)->function;
    if ((*method)->selector == RT_SELECTOR(".cxx_destruct")) state->destruct = (*method)->function;
  }
  cls->state = state;
  state->counting = find_counting(cls);
  SDK_APPEND(prepared, cls);
  return state;
}

static void replace_cache(Class cls, rt_cache_t* cache) {
  rt_cache_t* old = atomic_exchange(&cls->cache, cache);
  if (old != &_objc_empty_cache) SDK_APPEND(old_caches, old);
}

static void note_change(void) {
  SDK_EACH (cls, prepared) {
    replace_cache(*cls, &_objc_empty_cache);
    (*cls)->state->counting = find_counting(*cls);
  }
}

static void remember(Class cls, SEL selector, IMP function) {
  rt_cache_t* cache = cls->cache;
  const size_t entry_size = sizeof cache->entries[0];
  size_t capacity = cache->offset_mask / entry_size + 1;
  if (2 * (cache->count + 1) > capacity) {
    capacity = MAX(4 * capacity, 32u);
    cache = sdk_allocate(sizeof *cache + capacity * entry_size);
    cache->offset_mask = (capacity - 1) * entry_size;
    replace_cache(cls, cache);
  }
  size_t i = ((uintptr_t)selector & cache->offset_mask) / entry_size;
  for (; cache->entries[i].selector; i = (i + 1) % capacity) {
    if (cache->entries[i].selector == selector) return;
  }
  cache->entries[i].function = function;
  cache->entries[i].selector = selector;
  cache->count++;
}

// Lets go of the lock meanwhile.
static void call_class_method(Class cls, Method method) {
  if (!method) return;
  struct objc_method copy = *method;
  pthread_mutex_unlock(&mutex);
  void* pool = objc_autoreleasePoolPush();
  ((void (*)(Class, SEL))copy.function)(cls, copy.selector);
  objc_autoreleasePoolPop(pool);
  pthread_mutex_lock(&mutex);
}

// Returns false if this thread is still in the class's +initialize, or in a superclass's.
static bool initialize(Class cls) {
  if (!cls) return true;
  bool is_ready = initialize(cls->superclass);
  rt_class_state_t* state = prepare(cls);
  prepare(cls->isa);
  if (!state->is_initializing) {
    state->is_initializing = true;
    state->initializer = pthread_self();
    call_class_method(cls, find_inherited(cls->isa, RT_SELECTOR("initialize")));
    state->is_initialized = true;
    pthread_cond_broadcast(&has_initialized);
  }
  while (!state->is_initialized && !pthread_equal(state->initializer, pthread_self())) {
    pthread_cond_wait(&has_initialized, &mutex);
  }
  return is_ready && state->is_initialized;
}

static void call_load(Class cls, const rt_method_list_t* methods) {
  for (size_t i = 0; methods && i < methods->count; i++) {
    struct objc_method method = methods->items[i];
    method.selector = sel_registerName((const char*)method.selector);
    if (method.selector == RT_SELECTOR("load")) call_class_method(cls, &method);
  }
}

static void load_class(Class cls) {
  if (!cls || prepare(cls)->has_loaded) return;
  cls->state->has_loaded = true;
  load_class(cls->superclass);
  call_load(cls, cls->isa->data->methods);
}

static bool protocol_includes(const Protocol* protocol, const char* name) {
  for (size_t i = 0; protocol->parents && i < protocol->parents->count; i++) {
    if (protocol_includes(protocol->parents->items[i], name)) return true;
  }
  return strcmp(protocol->name, name) == 0;
}

// The interface -----------------------------------------------------------------------------------

#define EACH_IN(item, section) \
  for (void**(item) = (section).start; (item) != (section).stop; (item)++)

void galvan_objc_load(const galvan_objc_image_t* image) {
  EACH_IN (selector, image->selectors) *selector = sel_registerName(*selector);
  EACH_IN (item, image->protocols) {
    Protocol* protocol = *item;
    protocol->isa = &NSProtocol_class;
    rt_names_add(&protocols_by_name, protocol->name, protocol);
  }
  EACH_IN (cls, image->classes) objc_registerClassPair(*cls);
  pthread_mutex_lock(&mutex);
  EACH_IN (item, image->categories) {
    const rt_category_t* category = *item;
    add_lists(prepare(category->cls), category->instance_methods, category->protocols);
    add_lists(prepare(category->cls->isa), category->class_methods, NULL);
  }
  if (image->categories.start != image->categories.stop) note_change();
  EACH_IN (cls, image->loaded_classes) load_class(*cls);
  EACH_IN (item, image->loaded_categories) {
    const rt_category_t* category = *item;
    call_load(category->cls, category->class_methods);
  }
  pthread_mutex_unlock(&mutex);
}

rt_class_state_t* rt_prepare(Class cls) {
  pthread_mutex_lock(&mutex);
  rt_class_state_t* state = prepare(cls);
  pthread_mutex_unlock(&mutex);
  return state;
}

IMP rt_resolve(id receiver, SEL selector, Class cls) {
  selector = sel_registerName((const char*)selector);
  pthread_mutex_lock(&mutex);
  bool is_ready = initialize(class_isMetaClass(cls) ? receiver : cls);
  prepare(cls);
  IMP function = function_of(find_inherited(cls, selector));
  if (function && is_ready) remember(cls, selector, function);
  pthread_mutex_unlock(&mutex);
  if (!function) rt_unrecognized(receiver, selector);
  return function;
}

bool rt_descends(Class cls, Class ancestor) {
  while (cls && cls != ancestor) cls = cls->superclass;
  return cls != NULL;
}

bool rt_conforms(Class cls, Protocol* protocol) {
  while (cls && !class_conformsToProtocol(cls, protocol)) cls = cls->superclass;
  return cls != NULL;
}

BOOL class_conformsToProtocol(Class cls, Protocol* protocol) {
  if (!cls || !protocol) return NO;
  bool conforms = false;
  pthread_mutex_lock(&mutex);
  const rt_class_state_t* state = prepare(cls);
  SDK_EACH (own, state->protocols) conforms |= protocol_includes(*own, protocol->name);
  pthread_mutex_unlock(&mutex);
  return (BOOL)conforms;
}

Method class_getInstanceMethod(Class cls, SEL selector) {
  if (!cls) return NULL;
  selector = sel_registerName((const char*)selector);
  pthread_mutex_lock(&mutex);
  prepare(cls);
  Method method = find_inherited(cls, selector);
  pthread_mutex_unlock(&mutex);
  return method;
}

BOOL class_addMethod(Class cls, SEL selector, IMP function, const char* types) {
  if (!cls) return NO;
  pthread_mutex_lock(&mutex);
  prepare(cls);
  bool is_new = !find_own(cls, selector);
  if (is_new) {
    add_method(cls->state,
               (struct objc_method){selector, types ? sdk_format("%s", types) : NULL, function});
    note_change();
  }
  pthread_mutex_unlock(&mutex);
  return (BOOL)is_new;
}

IMP method_setImplementation(Method method, IMP function) {
  if (!method) return NULL;
  pthread_mutex_lock(&mutex);
  IMP old = method->function;
  method->function = function;
  note_change();
  pthread_mutex_unlock(&mutex);
  return old;
}

void objc_registerClassPair(Class cls) {
  rt_state(cls);
  rt_names_add(&classes_by_name, class_getName(cls), cls);
}

Class objc_getClass(const char* name) { return rt_names_find(&classes_by_name, name); }

Protocol* objc_getProtocol(const char* name) { return rt_names_find(&protocols_by_name, name); }
