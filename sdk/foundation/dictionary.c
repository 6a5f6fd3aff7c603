// NSDictionary and NSSet: a hash table with chains, whose keys lie side by side.
#include "foundation/foundation.h"

typedef struct ns_entry_t entry_t;

// Many hashes are addresses or small numbers, so this spreads their bits.
static NSUInteger hash_of(id key) {
  return RT_SEND(NSUInteger, key, "hash") * UINT64_C(0x9e3779b97f4a7c15) >> 32;
}

static size_t* bucket_of(NSDictionary* self, NSUInteger hash) {
  return &self->buckets[hash % self->entries.capacity];
}

// The place that holds the key's number, or NULL.
static size_t* find(NSDictionary* self, id key) {
  if (!key || !ns_count(self)) return NULL;
  NSUInteger hash = hash_of(key);
  for (size_t* link = bucket_of(self, hash); *link; link = &self->entries.items[*link - 1].next) {
    size_t i = *link - 1;
    if (self->entries.items[i].hash == hash && ns_equal(self->objects.items[i], key)) return link;
  }
  return NULL;
}

static void link_entry(NSDictionary* self, size_t index) {
  size_t* bucket = bucket_of(self, self->entries.items[index].hash);
  self->entries.items[index].next = *bucket;
  *bucket = index + 1;
}

// Takes over both references.
static void insert(NSDictionary* self, id key, id value) {
  size_t capacity = self->entries.capacity;
  SDK_APPEND(self->objects, key);
  SDK_APPEND(self->entries, (entry_t){value, hash_of(key)});
  self->changes++;
  bool has_grown = capacity != self->entries.capacity;
  if (has_grown) {
    free(self->buckets);
    self->buckets = sdk_allocate(self->entries.capacity * sizeof(size_t));
  }
  for (size_t i = has_grown ? 0 : self->entries.count - 1; i < self->entries.count; i++)
    link_entry(self, i);
}

id ns_dictionary_get(NSDictionary* self, id key) {
  const size_t* link = find(self, key);
  return link ? self->entries.items[*link - 1].value : nil;
}

id ns_set_member(NSSet* self, id object) {
  const size_t* link = find(self, object);
  return link ? self->objects.items[*link - 1] : nil;
}

NSDictionary* ns_dictionary_add(NSDictionary* self, const id* values, const id* keys,
                                size_t count) {
  for (size_t i = 0; i < count; i++) {
    NS_REQUIRE(keys[i] && values[i], "a dictionary cannot hold nil");
    const size_t* link = find(self, keys[i]);
    if (link) rt_replace(&self->entries.items[*link - 1].value, objc_retain(values[i]));
    if (!link) insert(self, rt_copy(keys[i]), objc_retain(values[i]));
  }
  return self;
}

NSDictionary* ns_dictionary_add_all(NSDictionary* self, NSDictionary* other) {
  for (size_t i = 0; i < ns_count(other); i++) {
    ns_dictionary_add(self, &other->entries.items[i].value, &other->objects.items[i], 1);
  }
  return self;
}

NSDictionary* ns_dictionary_add_list(NSDictionary* self, id first, va_list rest) {
  for (id value = first; value; value = va_arg(rest, id)) {
    ns_dictionary_add(self, &value, &(id){va_arg(rest, id)}, 1);
  }
  return self;
}

NSSet* ns_set_add(NSSet* self, const id* objects, size_t count) {
  for (size_t i = 0; i < count; i++) {
    NS_REQUIRE(objects[i], "a set cannot hold nil");
    if (!find(self, objects[i])) insert(self, objc_retain(objects[i]), nil);
  }
  return self;
}

NSSet* ns_set_add_all(NSSet* self, id collection) {
  return collection ? ns_set_add(self, ((NSArray*)collection)->objects.items, ns_count(collection))
                    : self;
}

// The last entry takes the place of the one that goes.
void ns_dictionary_remove(NSDictionary* self, id key) {
  size_t* link = find(self, key);
  if (!link) return;
  size_t index = *link - 1, last = self->entries.count - 1;
  entry_t entry = self->entries.items[index];
  key = self->objects.items[index];
  *link = entry.next;
  if (index != last) {
    link = bucket_of(self, self->entries.items[last].hash);
    while (*link != last + 1) link = &self->entries.items[*link - 1].next;
    *link = index + 1;
    self->entries.items[index] = self->entries.items[last];
    self->objects.items[index] = self->objects.items[last];
  }
  self->objects.count = self->entries.count = last;
  self->changes++;
  objc_release(key);
  objc_release(entry.value);
}

void ns_dictionary_clear(NSDictionary* self) {
  __typeof__(self->entries) entries = self->entries;
  memset(&self->entries, 0, sizeof entries);
  free(self->buckets);
  self->buckets = NULL;
  ns_array_clear((NSArray*)self);
  SDK_EACH (entry, entries) objc_release(entry->value);
  free(entries.items);
}

bool ns_dictionary_equals(NSDictionary* self, id other) {
  Class kind = rt_is(self, &NSSet_class) ? &NSSet_class : &NSDictionary_class;
  if (!rt_is(other, kind) || ns_count(other) != ns_count(self)) return false;
  SDK_EACH (key, self->objects) {
    id value = self->entries.items[key_index].value;
    if (!find(other, *key) || !ns_equal(value, ns_dictionary_get(other, *key))) return false;
  }
  return true;
}

NSArray* ns_dictionary_values(NSDictionary* self) {
  NSArray* values = ns_array();
  SDK_EACH (entry, self->entries) ns_array_add(values, &entry->value, 1);
  return values;
}

void ns_dictionary_visit(NSDictionary* self, id block) {
  BOOL stops = NO;
  for (size_t i = 0; !stops && i < ns_count(self); i++) {
    id key = self->objects.items[i], value = self->entries.items[i].value;
    RT_BLOCK(block, id, id, BOOL*)(block, key, value, &stops);
  }
}

NSString* ns_dictionary_description(NSDictionary* self) {
  NSString* text = ns_string("{\n");
  SDK_EACH (key, self->objects) {
    NSString* value = ns_describe(self->entries.items[key_index].value);
    ns_string_add(text, ns_string_taking(sdk_format("    %s = %s;\n", ns_text(ns_describe(*key)),
                                                    ns_text(value))));
  }
  return ns_string_append(text, "}", 1);
}
