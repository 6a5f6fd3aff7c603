// NSString. It holds UTF-8, while its lengths and indices count UTF-16's units.
#include <iconv.h>

#include "foundation/foundation.h"

static const char* encoding_name(NSStringEncoding encoding) {
  switch (encoding) {
    case NSASCIIStringEncoding: return "ASCII";
    case NSUTF8StringEncoding: return "UTF-8";
    case NSISOLatin1StringEncoding: return "ISO-8859-1";
    case NSUTF16StringEncoding: return "UTF-16";
    case NSMacOSRomanStringEncoding: return "MACINTOSH";
    case NSUTF16LittleEndianStringEncoding: return "UTF-16LE";
    default: sdk_stop("Galvan's SDK does not have the string encoding %#lx", encoding);
  }
}

// Returns the result with two final NULs, or NULL if the bytes are not valid or cannot be
// converted.
static char* convert(const void* bytes, size_t size, const char* from, const char* to,
                     size_t* out_size) {
  iconv_t converter = iconv_open(to, from);
  SDK_REQUIRE(converter != (iconv_t)-1, "the C library cannot convert %s to %s", from, to);
  size_t room = 3 * size + 2;
  char *result = sdk_allocate(room + 2), *end = result, *next = (char*)bytes;
  bool is_valid = iconv(converter, &next, &size, &end, &room) != (size_t)-1;
  iconv_close(converter);
  *out_size = (size_t)(end - result);
  if (is_valid) return result;
  free(result);
  return NULL;
}

static bool is_ascii(const char* bytes, size_t size) {
  unsigned char all = 0;
  for (size_t i = 0; i < size; i++) all |= (unsigned char)bytes[i];
  return all < 0x80;
}

static void convert_literal(NSString* string) {
  static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&mutex);
  if (string->flags == NS_UTF16_LITERAL) {
    string->bytes = convert(string->bytes, 2 * string->size, "UTF-16LE", "UTF-8", &string->size);
    string->flags = NS_NOT_ASCII;
  }
  pthread_mutex_unlock(&mutex);
}

const char* ns_text(NSString* string) {
  if (string && string->flags == NS_UTF16_LITERAL) convert_literal(string);
  return string && string->bytes ? string->bytes : "";
}

size_t ns_text_size(NSString* string) {
  ns_text(string);
  return string ? string->size : 0;
}

// `bytes` can be its own.
NSString* ns_string_append(NSString* self, const char* bytes, size_t size) {
  char* old = self->bytes;
  if (self->size + size >= self->capacity) {
    self->capacity = 2 * self->size + size + 1;
    self->bytes = sdk_resize(NULL, self->capacity, 1);
    if (old) memcpy(self->bytes, old, self->size);
  }
  if (size) memcpy(self->bytes + self->size, bytes, size);
  if (!is_ascii(bytes, size)) self->flags = NS_NOT_ASCII;
  self->size += size;
  self->bytes[self->size] = '\0';
  if (old != self->bytes) free(old);
  return self;
}

NSString* ns_string_add(NSString* self, NSString* other) {
  NS_REQUIRE(other, "a string was given nil");
  return ns_string_append(self, ns_text(other), ns_text_size(other));
}

NSString* ns_string_of(const char* bytes, size_t size) {
  return ns_string_append(ns_temporary(&NSString_class), bytes, size);
}

NSString* ns_string(const char* text) { return ns_string_of(text, strlen(text)); }

NSString* ns_string_taking(char* text) {
  NSString* string = ns_string(text);
  free(text);
  return string;
}

NSString* ns_string_init(NSString* self, const void* bytes, size_t size,
                         NSStringEncoding encoding) {
  // Foundation reads a byte that ASCII lacks as Latin-1.
  if (encoding == NSASCIIStringEncoding) encoding = NSISOLatin1StringEncoding;
  bool is_plain = encoding == NSUTF8StringEncoding || encoding == NSISOLatin1StringEncoding;
  if (is_plain && is_ascii(bytes, size)) return ns_string_append(self, bytes, size);
  char* text = convert(bytes, size, encoding_name(encoding), "UTF-8", &size);
  if (!text) return ns_discard(self);
  ns_string_append(self, text, size);
  free(text);
  return self;
}

NSString* ns_string_init_text(NSString* self, const char* text, NSStringEncoding encoding) {
  if (!text) ns_discard(self);
  NS_REQUIRE(text, "a string was given a NULL C string");
  return ns_string_init(self, text, strlen(text), encoding);
}

NSString* ns_string_init_taking(NSString* self, void* bytes, size_t size, NSStringEncoding encoding,
                                bool frees) {
  self = ns_string_init(self, bytes, size, encoding);
  if (self && frees) free(bytes);
  return self;
}

NSString* ns_string_init_from(NSString* self, NSString* other) {
  return other ? ns_string_add(self, other) : ns_discard(self);
}

NSData* ns_string_encode(NSString* self, NSStringEncoding encoding) {
  size_t size;
  char* bytes = convert(ns_text(self), ns_text_size(self), "UTF-8", encoding_name(encoding), &size);
  if (!bytes) return nil;
  NSData* data = ns_temporary(&NSData_class);
  data->bytes = bytes;
  data->length = size;
  return data;
}

const char* ns_string_encoded_text(NSString* self, NSStringEncoding encoding) {
  if (encoding == NSUTF8StringEncoding) return ns_text(self);
  NSData* data = ns_string_encode(self, encoding);
  return data ? data->bytes : NULL;
}

NSUInteger ns_string_units_before(NSString* self, size_t offset) {
  const unsigned char* bytes = (const unsigned char*)ns_text(self);
  if (self->flags != NS_NOT_ASCII) return offset;
  NSUInteger count = 0;
  for (size_t i = 0; i < offset; i++) count += ((bytes[i] & 0xc0) != 0x80) + (bytes[i] >= 0xf0);
  return count;
}

NSUInteger ns_string_length(NSString* self) {
  return ns_string_units_before(self, ns_text_size(self));
}

static const unichar* units_of(NSString* self) {
  const char* units = ns_string_encoded_text(self, NSUTF16LittleEndianStringEncoding);
  SDK_REQUIRE(units, "a string was made from bytes that are not UTF-8: '%s'", ns_text(self));
  return (const unichar*)units;
}

unichar ns_string_character(NSString* self, NSUInteger index) {
  ns_check_range(NSMakeRange(index, 1), ns_string_length(self));
  if (self->flags != NS_NOT_ASCII) return (unichar)self->bytes[index];
  void* pool = objc_autoreleasePoolPush();
  unichar unit = units_of(self)[index];
  objc_autoreleasePoolPop(pool);
  return unit;
}

NSString* ns_string_slice(NSString* self, NSRange range) {
  ns_check_range(range, ns_string_length(self));
  if (self->flags != NS_NOT_ASCII)
    return ns_string_of(ns_text(self) + range.location, range.length);
  NSString* slice = ns_string_init(RT_NEW(NSString), units_of(self) + range.location,
                                   2 * range.length, NSUTF16LittleEndianStringEncoding);
  SDK_REQUIRE(slice, "Galvan's SDK cannot cut a string in the middle of a surrogate pair");
  return objc_autorelease(slice);
}

bool ns_string_equals(NSString* self, id other) {
  return rt_is(other, &NSString_class) && ns_text_size(self) == ns_text_size(other) &&
         memcmp(ns_text(self), ns_text(other), self->size) == 0;
}

// FNV-1a.
NSUInteger ns_hash_bytes(const void* bytes, size_t size) {
  uint64_t hash = UINT64_C(0xcbf29ce484222325);
  for (size_t i = 0; i < size; i++)
    hash = (hash ^ ((const unsigned char*)bytes)[i]) * UINT64_C(0x100000001b3);
  return hash;
}

CFStringRef __CFStringMakeConstantString(const char* text) {
  return (CFStringRef)ns_string_append(RT_NEW(NSString), text, strlen(text));
}
