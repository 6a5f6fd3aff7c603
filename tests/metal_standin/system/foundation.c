// NSObject, strings, arrays, errors and the process.
#include "metal_standin/system/standin.h"

object_t* new_bytes(const char* owner, const void* bytes, size_t size) {
  object_t* object = create(owner, size + 1, NULL);
  if (size) memcpy(object->data, bytes, size);
  put_number(object, "size", size);
  return object;
}

object_t* new_string(const char* text) { return new_bytes("NSString", text, strlen(text)); }

typedef struct array_t {
  object_t** items;
  size_t count;
} array_t;

static void destroy_array(object_t* object) {
  array_t* array = object->data;
  for (size_t i = 0; i < array->count; ++i) release(array->items[i]);
  free(array->items);
}

object_t* new_array(void) { return create("NSArray", sizeof(array_t), destroy_array); }

void append(object_t* object, object_t* item) {
  array_t* array = object->data;
  array->items = grow(array->items, array->count, sizeof(object_t*));
  array->items[array->count++] = item;
}

size_t count_of(const object_t* array) { return ((const array_t*)array->data)->count; }

object_t* item_at(const object_t* array, size_t index) {
  require(index < count_of(array), "index %zu is beyond an array of %zu", index, count_of(array));
  return ((const array_t*)array->data)->items[index];
}

object_t* new_error(const char* code, const char* description) {
  object_t* error = create("NSError", 0, NULL);
  put_number(error, "code", constant(code));
  put_object(error, "localizedDescription", new_string(description));
  put_object(error, "userInfo", create("NSDictionary", 0, NULL));
  return error;
}

void add_underlying_error(object_t* error, int64_t code) {
  object_t* underlying = create("NSError", 0, NULL);
  put_number(underlying, "code", (uint64_t)code);
  put_object(get(error, "userInfo").object, "NSUnderlyingError", underlying);
}

void report_error(value_t argument, const char* code, const char* description) {
  if (argument.pointer) *(object_t**)argument.pointer = autorelease(new_error(code, description));
}

static bool is_utf8(const unsigned char* bytes, size_t size) {
  size_t owed = 0;
  for (size_t i = 0; i < size; ++i) {
    unsigned char byte = bytes[i];
    if (((byte & 0xc0) == 0x80) != (owed > 0) || byte >= 0xf5 || (byte & 0xfe) == 0xc0)
      return false;
    owed = owed ? owed - 1 : (size_t)(byte >= 0xc0) + (byte >= 0xe0) + (byte >= 0xf0);
  }
  return owed == 0;
}

static void make_instance(message_t* message) {
  message->result.object = create(message->self->owner->name, 0, NULL);
}

static void responds(message_t* message) {
  const method_t* method = find_method(message->self, message->arguments[0].pointer);
  message->result.number = method && method->macos <= machine()->macos;
}

static void init_string(message_t* message) {
  const value_t* arguments = message->arguments;
  require(arguments[2].number == constant("NSUTF8StringEncoding"), "the stand-in plays only UTF-8");
  if (!is_utf8(arguments[0].pointer, arguments[1].number)) return;
  message->result.object = new_bytes("NSString", arguments[0].pointer, arguments[1].number);
}

// The characters die with the pool, even if the string does not.
static void utf8_string(message_t* message) {
  require(message->self->data, "the string was never initialised");
  message->result.pointer = autorelease(new_string(message->self->data))->data;
}

static void array_count(message_t* message) { message->result.number = count_of(message->self); }

static void array_item(message_t* message) {
  message->result.object = retain(item_at(message->self, message->arguments[0].number));
}

static void dictionary_item(message_t* message) {
  message->result.object = retain(get(message->self, message->arguments[0].object->data).object);
}

static void process_info(message_t* message) {
  value_t version;
  memcpy(version.words, machine()->told_as, sizeof version.words);
  message->result.object = create("NSProcessInfo", 0, NULL);
  put(message->result.object, "operatingSystemVersion", version);
}

const handler_t foundation_handlers[] = {
    {"NSObject", "alloc", make_instance},
    {"NSObject", "new", make_instance},
    {"NSObject", "respondsToSelector:", responds},
    {"NSString", "initWithBytes:length:encoding:", init_string},
    {"NSString", "UTF8String", utf8_string},
    {"NSArray", "count", array_count},
    {"NSArray", "objectAtIndex:", array_item},
    {"NSDictionary", "objectForKey:", dictionary_item},
    {"NSProcessInfo", "processInfo", process_info},
    {0},
};
