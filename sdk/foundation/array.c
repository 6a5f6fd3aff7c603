// NSArray, and going through any collection. A dictionary or a set begins as an array of its keys.
#include "foundation/foundation.h"

bool ns_equal(id first, id second) {
  return first == second || RT_SEND_OBJECT(BOOL, first, "isEqual:", second);
}

void ns_array_insert(NSArray* self, id object, NSUInteger index) {
  NS_REQUIRE(object, "an array cannot hold nil");
  ns_check_range(NSMakeRange(index, 0), self->objects.count);
  SDK_APPEND(self->objects, nil);
  id* place = &self->objects.items[index];
  memmove(place + 1, place, (self->objects.count - 1 - index) * sizeof(id));
  *place = objc_retain(object);
  self->changes++;
}

NSArray* ns_array_add(NSArray* self, const id* objects, size_t count) {
  for (size_t i = 0; i < count; i++) ns_array_insert(self, objects[i], self->objects.count);
  return self;
}

NSArray* ns_array_add_list(NSArray* self, id first, va_list rest) {
  for (id object = first; object; object = va_arg(rest, id)) ns_array_add(self, &object, 1);
  return self;
}

NSArray* ns_array_add_all(NSArray* self, id collection) {
  for (size_t i = 0, count = ns_count(collection); i < count; i++) {
    ns_array_insert(self, ns_array_at(collection, i), self->objects.count);
  }
  return self;
}

id ns_array_at(NSArray* self, NSUInteger index) {
  ns_check_range(NSMakeRange(index, 1), self->objects.count);
  return self->objects.items[index];
}

void ns_array_remove_at(NSArray* self, NSUInteger index) {
  id object = ns_array_at(self, index);
  id* place = &self->objects.items[index];
  memmove(place, place + 1, (--self->objects.count - index) * sizeof(id));
  self->changes++;
  objc_release(object);
}

void ns_array_set(NSArray* self, id object, NSUInteger index) {
  ns_array_insert(self, object, index);
  if (index + 1 < self->objects.count) ns_array_remove_at(self, index + 1);
}

void ns_array_remove(NSArray* self, id object) {
  objc_retain(object);
  for (size_t i = self->objects.count; i-- > 0;) {
    if (ns_equal(self->objects.items[i], object)) ns_array_remove_at(self, i);
  }
  objc_release(object);
}

void ns_array_clear(NSArray* self) {
  __typeof__(self->objects) objects = self->objects;
  memset(&self->objects, 0, sizeof objects);
  self->changes++;
  SDK_EACH (object, objects) objc_release(*object);
  free(objects.items);
}

NSUInteger ns_array_find(NSArray* self, id object) {
  SDK_EACH (item, self->objects) {
    if (ns_equal(*item, object)) return item_index;
  }
  return NSNotFound;
}

bool ns_array_equals(NSArray* self, id other) {
  if (!rt_is(other, &NSArray_class) || ns_count(other) != ns_count(self)) return false;
  SDK_EACH (item, self->objects) {
    if (!ns_equal(*item, ns_array_at(other, item_index))) return false;
  }
  return true;
}

NSString* ns_array_description(NSArray* self) {
  const char* items = ns_text(ns_array_join(self, ns_string(",\n    ")));
  return ns_string_taking(
      sdk_format("(\n%s%s%s)", *items ? "    " : "", items, *items ? "\n" : ""));
}

NSUInteger ns_enumerate(id collection, NSFastEnumerationState* state) {
  NSArray* array = collection;
  if (state->state++) return 0;
  state->itemsPtr = array->objects.items;
  state->mutationsPtr = &array->changes;
  return array->objects.count;
}

void ns_array_visit(NSArray* self, id block) {
  BOOL stops = NO;
  for (size_t i = 0; !stops && i < ns_count(self); i++)
    RT_BLOCK(block, id, NSUInteger, BOOL*)(block, self->objects.items[i], i, &stops);
}

NSEnumerator* ns_enumerator(id collection) {
  NSEnumerator* enumerator = ns_temporary(&NSEnumerator_class);
  enumerator->array = ns_array_add_all(RT_NEW(NSArray), collection);
  return enumerator;
}

id ns_enumerator_next(NSEnumerator* self) {
  return self->next < ns_count(self->array) ? ns_array_at(self->array, self->next++) : nil;
}

// What clang uses for @[] and @{}.
static struct {
  rt_header_t header;
  NSDictionary collection;
} empty_array = {{INTPTR_MAX / 2}, {&NSArray_class}},
  empty_dictionary = {{INTPTR_MAX / 2}, {&NSDictionary_class}};

GALVAN_SDK_API void *const __NSArray0__, *const __NSDictionary0__;
void *const __NSArray0__ = &empty_array.collection, *const __NSDictionary0__ =
                                                        &empty_dictionary.collection;
