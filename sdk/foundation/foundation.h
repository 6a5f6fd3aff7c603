// The functions behind Foundation's classes. The tables in api/ say which method calls which.
//
// A function that returns an object gives an autoreleased one, unless its name has `new`, `init` or
// `copy`.
#ifndef GALVAN_SDK_FOUNDATION_FOUNDATION_H
#define GALVAN_SDK_FOUNDATION_FOUNDATION_H

#include "runtime/runtime.h"

// NSObject and exceptions -------------------------------------------------------------------------

struct NSAutoreleasePool {
  Class isa;
  void* token;
};

_Noreturn void ns_raise(NSString* name, const char* format, ...) SDK_PRINTF(2);

#define NS_REQUIRE(condition, ...) \
  ((condition) ? (void)0 : ns_raise(NSInvalidArgumentException, __VA_ARGS__))

void ns_check_range(NSRange range, NSUInteger size);
NSException* ns_exception_init(NSException* self, NSString* name, NSString* reason,
                               NSDictionary* info);
NSString* ns_describe(id object);  // "(null)" for nil.
NSString* ns_object_description(id object);
id ns_perform(id self, SEL selector, id first, id second);

// An autoreleased instance of a class of the tables, or of a user's subclass.
static inline id ns_temporary(Class cls) { return objc_autorelease(rt_create(cls)); }

// For a failed `init`.
static inline id ns_discard(id self) {
  objc_release(self);
  return nil;
}

// NSString ----------------------------------------------------------------------------------------

// Clang gives a literal one of the first two.
enum { NS_ASCII_LITERAL = 0x7c8, NS_UTF16_LITERAL = 0x7d0, NS_NOT_ASCII = 1 << 16 };

struct NSString {
  Class isa;
  _Atomic uint32_t flags;
  char* bytes;  // UTF-8 with a final NUL, once ns_text has been called. NULL is empty.
  size_t size;
  size_t capacity;  // A literal ends before this.
};

#define NS_CONSTANT(text) \
  { &NSConstantString_class, NS_ASCII_LITERAL, text, sizeof(text) - 1 }

const char* ns_text(NSString* string);  // Empty for nil.
size_t ns_text_size(NSString* string);
NSString* ns_string(const char* text);
NSString* ns_string_of(const char* bytes, size_t size);
NSString* ns_string_taking(char* text);  // Frees `text`.
NSString* ns_string_append(NSString* self, const char* bytes, size_t size);
NSString* ns_string_add(NSString* self, NSString* other);
NSString* ns_string_init(NSString* self, const void* bytes, size_t size, NSStringEncoding encoding);
NSString* ns_string_init_text(NSString* self, const char* text, NSStringEncoding encoding);
NSString* ns_string_init_taking(NSString* self, void* bytes, size_t size, NSStringEncoding encoding,
                                bool frees);
NSString* ns_string_init_from(NSString* self, NSString* other);  // Fails for nil.
NSData* ns_string_encode(NSString* self, NSStringEncoding encoding);
const char* ns_string_encoded_text(NSString* self, NSStringEncoding encoding);
NSUInteger ns_string_length(NSString* self);
unichar ns_string_character(NSString* self, NSUInteger index);
NSString* ns_string_slice(NSString* self, NSRange range);
NSUInteger ns_string_units_before(NSString* self, size_t offset);
bool ns_string_equals(NSString* self, id other);
NSUInteger ns_hash_bytes(const void* bytes, size_t size);
NSString* ns_string_format(NSString* self, NSString* format, va_list arguments);

// Searching and cutting.
#define NS_SPACES                                                                                 \
  " \t\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f" \
  "\u3000"
#define NS_NEWLINES "\n\v\f\r\xc2\x85\u2028\u2029"

struct NSCharacterSet {
  Class isa;
  NSString* characters;
};

struct NSScanner {
  Class isa;
  NSString* string;
  NSCharacterSet* characters_to_be_skipped;
  size_t offset;
};

NSComparisonResult ns_string_compare(NSString* self, NSString* other, bool ignores_case);
NSRange ns_string_find(NSString* self, NSString* wanted, NSStringCompareOptions options);
NSString* ns_string_map(NSString* self, bool is_upper);
NSArray* ns_string_split(NSString* self, NSString* separator);
NSString* ns_array_join(NSArray* self, NSString* separator);
NSString* ns_string_trim(NSString* self, NSCharacterSet* set);
double ns_string_double(NSString* self);
NSCharacterSet* ns_character_set(NSString* characters);
NSScanner* ns_scanner(NSString* string);
bool ns_scanner_is_at_end(NSScanner* self);
bool ns_scan_string(NSScanner* self, NSString* wanted, id* out_string);
bool ns_scan_up_to(NSScanner* self, NSString* stop, id* out_string);

// Collections -------------------------------------------------------------------------------------

struct NSArray {
  Class isa;
  SDK_LIST(id) objects;
  unsigned long changes;
};

// A set is a dictionary whose keys are not copied, and have no values.
struct NSDictionary {
  Class isa;
  SDK_LIST(id) objects;  // The keys.
  unsigned long changes;
  SDK_LIST(struct ns_entry_t {
    id value;
    NSUInteger hash;
    size_t next;
  })
  entries;
  size_t* buckets;  // As many as `entries` has room for. These and `next` count from 1.
};

struct NSEnumerator {
  Class isa;
  NSArray* array;
  size_t next;
};

bool ns_equal(id first, id second);
NSArray* ns_array_add(NSArray* self, const id* objects, size_t count);
NSArray* ns_array_add_list(NSArray* self, id first, va_list rest);
NSArray* ns_array_add_all(NSArray* self, id collection);
void ns_array_insert(NSArray* self, id object, NSUInteger index);
void ns_array_set(NSArray* self, id object, NSUInteger index);
void ns_array_remove_at(NSArray* self, NSUInteger index);
void ns_array_remove(NSArray* self, id object);
void ns_array_clear(NSArray* self);
id ns_array_at(NSArray* self, NSUInteger index);
NSUInteger ns_array_find(NSArray* self, id object);
bool ns_array_equals(NSArray* self, id other);
NSString* ns_array_description(NSArray* self);
NSUInteger ns_enumerate(id collection, NSFastEnumerationState* state);
void ns_array_visit(NSArray* self, id block);
NSEnumerator* ns_enumerator(id collection);
id ns_enumerator_next(NSEnumerator* self);

static inline NSArray* ns_array(void) { return ns_temporary(&NSArray_class); }
static inline size_t ns_count(id collection) {
  return collection ? ((NSArray*)collection)->objects.count : 0;
}

id ns_dictionary_get(NSDictionary* self, id key);
id ns_set_member(NSSet* self, id object);
NSDictionary* ns_dictionary_add(NSDictionary* self, const id* values, const id* keys, size_t count);
NSDictionary* ns_dictionary_add_all(NSDictionary* self, NSDictionary* other);
NSDictionary* ns_dictionary_add_list(NSDictionary* self, id first, va_list rest);
NSSet* ns_set_add(NSSet* self, const id* objects, size_t count);
NSSet* ns_set_add_all(NSSet* self, id collection);
void ns_dictionary_remove(NSDictionary* self, id key);
void ns_dictionary_clear(NSDictionary* self);
bool ns_dictionary_equals(NSDictionary* self, id other);
NSArray* ns_dictionary_values(NSDictionary* self);
void ns_dictionary_visit(NSDictionary* self, id block);
NSString* ns_dictionary_description(NSDictionary* self);

// Values ------------------------------------------------------------------------------------------

struct NSValue {
  Class isa;
  char type[2];       // Its encoding.
  long double value;  // Which holds every 64-bit integer exactly.
};

struct NSData {
  Class isa;
  char* bytes;
  size_t length;
};

NSNumber* ns_number_init(NSNumber* self, char type, long double value);
uint64_t ns_number_bits(NSNumber* self);
NSString* ns_number_description(NSNumber* self);
NSData* ns_data_append(NSData* self, const void* bytes, size_t length);  // NULL gives zeros.
NSData* ns_data_moved(Class cls, NSData* data);  // Takes the bytes, unless `data` is nil.
void ns_data_resize(NSData* self, size_t length);
bool ns_data_equals(NSData* self, id other);
NSError* ns_error_init(NSError* self, NSString* domain, NSInteger code, NSDictionary* info);
bool ns_error_equals(NSError* self, NSError* other);
NSString* ns_error_text(NSError* self);
NSString* ns_error_description(NSError* self);
NSDate* ns_date(NSTimeInterval since_1970);
NSTimeInterval ns_now(void);
uint64_t ns_deadline(NSDate* date);

// Stores an autoreleased error at `out_error` if that is not NULL. Returns nil.
id ns_fail(id* out_error, NSString* domain, NSInteger code, const char* format, ...) SDK_PRINTF(4);

// Files and the process ---------------------------------------------------------------------------

NSString* ns_path_append(NSString* self, NSString* component);
NSString* ns_path_join(NSArray* components);
NSString* ns_path_last(NSString* self);
NSString* ns_path_parent(NSString* self);
NSString* ns_path_extension(NSString* self);
NSString* ns_path_stem(NSString* self);
NSString* ns_path_add_extension(NSString* self, NSString* extension);
NSString* ns_path_standardize(NSString* self);
NSURL* ns_url_init(NSURL* self, NSString* path);
NSURL* ns_url_parse(NSString* text);
NSString* ns_url_text(NSURL* self);

static inline NSURL* ns_url(NSString* path) {
  return path ? ns_url_init(ns_temporary(&NSURL_class), path) : nil;
}
static inline NSString* ns_url_path(NSURL* url) { return url ? url->path : nil; }

NSData* ns_file_read(NSString* path, id* out_error);
NSString* ns_file_read_text(NSString* path, NSStringEncoding encoding, id* out_error);
bool ns_file_write(NSData* data, NSString* path, id* out_error);
bool ns_file_replace(NSData* data, NSString* path, id* out_error);  // All of it, or none.
bool ns_file_exists(NSString* path, BOOL* out_is_directory);
NSDictionary* ns_file_attributes(NSString* path, id* out_error);
NSString* ns_file_link(NSString* path, id* out_error);
NSString* ns_current_directory(void);
NSString* ns_executable(void);
NSBundle* ns_bundle_init(NSBundle* self, NSString* path);
NSBundle* ns_main_bundle(void);
NSBundle* ns_class_bundle(Class cls);
NSString* ns_bundle_find(NSBundle* self, NSString* name, NSString* extension);
NSArray* ns_arguments(void);
NSDictionary* ns_environment(void);

struct NSLock {
  Class isa;
  pthread_mutex_t mutex;
  pthread_cond_t condition;
};

// The one instance of a class.
id ns_shared(Class cls);

void ns_sleep(NSTimeInterval seconds);

#endif  // GALVAN_SDK_FOUNDATION_FOUNDATION_H
