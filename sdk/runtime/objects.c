// Making objects, counting their references and destroying them.
#include "runtime/runtime.h"

#define DYING (INTPTR_MIN / 2)

static void construct(id object, Class cls) {
  if (cls->superclass) construct(object, cls->superclass);
  IMP function = rt_state(cls)->construct;
  if (function) ((id(*)(id, SEL))function)(object, NULL);
}

id rt_create_sized(Class cls, size_t size) {
  rt_header_t* header = sdk_allocate(sizeof *header + size);
  atomic_init(&header->references, 1);
  NSObject* object = (NSObject*)(header + 1);
  object->isa = cls;
  return object;
}

id rt_create(Class cls) {
  id object = rt_create_sized(cls, rt_state(cls)->size);
  construct(object, cls);
  return object;
}

id rt_clone(id object, size_t size) {
  return memcpy(rt_create_sized(Nil, rt_state(rt_class_of(object))->size), object, size);
}

void rt_dispose(id object) {
  for (Class cls = rt_class_of(object); cls; cls = cls->superclass) {
    IMP function = rt_state(cls)->destruct;
    if (function) ((void (*)(id, SEL))function)(object, NULL);
  }
  if (rt_header(object)->has_extras) rt_drop_extras(object);
  free(rt_header(object));
}

static rt_counting_t counting_of(id object) {
  if (!object) return RT_UNCOUNTED;
  return atomic_load_explicit(&rt_state(rt_class_of(object))->counting, memory_order_relaxed);
}

static id add_reference(id object) {
  atomic_fetch_add_explicit(&rt_header(object)->references, 1, memory_order_relaxed);
  return object;
}

static void drop_reference(id object) {
  _Atomic intptr_t* references = &rt_header(object)->references;
  if (atomic_fetch_sub_explicit(references, 1, memory_order_acq_rel) != 1) return;
  atomic_store_explicit(references, DYING, memory_order_relaxed);
  RT_SEND(void, object, "dealloc");
}

id rt_plain_retain(id object) {
  return counting_of(object) == RT_UNCOUNTED ? object : add_reference(object);
}

void rt_plain_release(id object) {
  if (counting_of(object) != RT_UNCOUNTED) drop_reference(object);
}

NSUInteger rt_retain_count(id object) {
  if (counting_of(object) == RT_UNCOUNTED) return NSUIntegerMax;
  intptr_t count = rt_header(object)->references;
  return count < 0 ? 0 : (NSUInteger)count;
}

bool rt_try_retain(id object) {
  if (counting_of(object) == RT_UNCOUNTED) return true;
  _Atomic intptr_t* references = &rt_header(object)->references;
  for (intptr_t count = *references; count > 0;) {
    if (atomic_compare_exchange_weak(references, &count, count + 1)) return true;
  }
  return false;
}

id objc_retain(id object) {
  rt_counting_t counting = counting_of(object);
  if (counting == RT_COUNTED) return add_reference(object);
  return counting == RT_UNCOUNTED ? object : RT_SEND(id, object, "retain");
}

void objc_release(id object) {
  rt_counting_t counting = counting_of(object);
  if (counting == RT_COUNTED) drop_reference(object);
  if (counting == RT_COUNTS_ITSELF) RT_SEND(void, object, "release");
}

id objc_autorelease(id object) {
  rt_counting_t counting = counting_of(object);
  if (counting == RT_COUNTED) return rt_plain_autorelease(object);
  return counting == RT_UNCOUNTED ? object : RT_SEND(id, object, "autorelease");
}

RT_EXPORT(id, objc_alloc, Class cls) { return RT_SEND(id, cls, "alloc"); }

RT_EXPORT(id, objc_allocWithZone, Class cls) {
  return RT_SEND_OBJECT(id, cls, "allocWithZone:", NULL);
}

RT_EXPORT(id, objc_alloc_init, Class cls) { return RT_SEND(id, objc_alloc(cls), "init"); }

RT_EXPORT(void, objc_storeStrong, id* place, id object) { rt_replace(place, objc_retain(object)); }

CFTypeRef CFRetain(CFTypeRef object) { return objc_retain((id)object); }

void CFRelease(CFTypeRef object) { objc_release((id)object); }
