// NSNumber, NSData, NSError and NSDate.
#include "foundation/foundation.h"

NSNumber* ns_number_init(NSNumber* self, char type, long double value) {
  self->type[0] = type;
  self->value = value;
  return self;
}

// As an integer, from which a cast gives each narrower one.
uint64_t ns_number_bits(NSNumber* self) {
  if (self->value >= 0) return self->value < 0x1p64L ? (uint64_t)self->value : UINT64_MAX;
  return self->value >= -0x1p63L ? (uint64_t)(int64_t)self->value : (uint64_t)INT64_MIN;
}

void ns_data_resize(NSData* self, size_t length) {
  self->bytes = sdk_resize(self->bytes, length, 1);
  if (length > self->length) memset(self->bytes + self->length, 0, length - self->length);
  self->length = length;
}

NSData* ns_data_append(NSData* self, const void* bytes, size_t length) {
  size_t start = self->length, own_offset = (uintptr_t)bytes - (uintptr_t)self->bytes;
  ns_data_resize(self, start + length);
  if (bytes)
    memcpy(self->bytes + start, own_offset < start ? self->bytes + own_offset : bytes, length);
  return self;
}

NSData* ns_data_moved(Class cls, NSData* data) {
  if (!data) return nil;
  NSData* result = ns_temporary(cls);
  result->bytes = data->bytes;
  result->length = data->length;
  data->bytes = NULL;
  return result;
}

bool ns_data_equals(NSData* self, id other) {
  const NSData* data = other;
  return rt_is(other, &NSData_class) && data->length == self->length &&
         (!self->length || memcmp(self->bytes, data->bytes, self->length) == 0);
}

static NSBlock free_marker = {&NSGlobalBlock_class, RT_BLOCK_IS_GLOBAL};
const dispatch_block_t _dispatch_data_destructor_free =
    &free_marker;  // NOLINT(misc-misplaced-const)

// It always copies the bytes, so it has finished with them at once.
dispatch_data_t dispatch_data_create(const void* bytes, size_t size, dispatch_queue_t queue,
                                     dispatch_block_t destructor) {
  NSData* data = ns_data_append(RT_NEW(NSData), bytes, size);
  if (destructor == &free_marker) {
    free((void*)bytes);
  } else if (destructor) {
    dispatch_async(queue ? queue : dispatch_get_global_queue(0, 0), destructor);
  }
  return (dispatch_data_t)data;
}

size_t dispatch_data_get_size(dispatch_data_t data) { return ((NSData*)data)->length; }

NSError* ns_error_init(NSError* self, NSString* domain, NSInteger code, NSDictionary* info) {
  self->domain = rt_copy(domain);
  self->code = code;
  self->user_info = ns_dictionary_add_all(RT_NEW(NSDictionary), info);
  return self;
}

id ns_fail(id* out_error, NSString* domain, NSInteger code, const char* format, ...) {
  if (!out_error) return nil;
  va_list arguments;
  va_start(arguments, format);
  id text = ns_string_format(ns_string(""), ns_string(format), arguments);
  va_end(arguments);
  NSError* error = *out_error = ns_error_init(ns_temporary(&NSError_class), domain, code, nil);
  ns_dictionary_add(error->user_info, &text, &(id){NSLocalizedDescriptionKey}, 1);
  return nil;
}

bool ns_error_equals(NSError* self, NSError* other) {
  return rt_is(other, &NSError_class) && self->code == other->code &&
         ns_equal(self->domain, other->domain) && ns_equal(self->user_info, other->user_info);
}

NSString* ns_error_text(NSError* self) {
  NSString* text = ns_dictionary_get(self->user_info, NSLocalizedDescriptionKey);
  return text ? text
              : ns_string_taking(sdk_format("error %ld of %s", self->code, ns_text(self->domain)));
}

NSString* ns_error_description(NSError* self) {
  return ns_string_taking(sdk_format("Error Domain=%s Code=%ld \"%s\"", ns_text(self->domain),
                                     self->code, ns_text(ns_error_text(self))));
}

NSTimeInterval ns_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

// It counts from the start of 2001.
CFAbsoluteTime CFAbsoluteTimeGetCurrent(void) { return ns_now() - 978307200; }

NSDate* ns_date(NSTimeInterval since_1970) {
  NSDate* date = ns_temporary(&NSDate_class);
  date->time_interval_since1970 = since_1970;
  return date;
}

uint64_t ns_deadline(NSDate* date) {
  double left = date ? date->time_interval_since1970 - ns_now() : 0;
  return left > 1e9 ? UINT64_MAX : sdk_now_ns() + (uint64_t)(fmax(left, 0) * 1e9);
}
