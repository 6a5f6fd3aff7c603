// Comparing, searching, splitting and scanning strings. Only ASCII's letters have case here.
#include <strings.h>

#include "foundation/foundation.h"

static void require_ascii(NSString* string) {
  ns_text(string);
  SDK_REQUIRE(string->flags != NS_NOT_ASCII,
              "Galvan's SDK knows the case of ASCII's letters only, and not of '%s'",
              ns_text(string));
}

NSString* ns_string_map(NSString* self, bool is_upper) {
  require_ascii(self);
  NSString* result = ns_string_add(ns_string(""), self);
  for (char *at = result->bytes, first = is_upper ? 'a' : 'A'; at < result->bytes + result->size;
       at++) {
    if (*at >= first && *at < first + 26) *at ^= 'a' ^ 'A';
  }
  return result;
}

NSComparisonResult ns_string_compare(NSString* self, NSString* other, bool ignores_case) {
  NS_REQUIRE(other, "a string was compared with nil");
  int order = ignores_case ? strcmp(ns_text(ns_string_map(self, false)),
                                    ns_text(ns_string_map(other, false)))
                           : strcmp(ns_text(self), ns_text(other));
  return (order > 0) - (order < 0);
}

// The offset of the first match at or after `offset`, or the string's size.
static size_t find_from(NSString* self, size_t offset, NSString* wanted) {
  NS_REQUIRE(wanted, "a string was searched for nil");
  const char* text = ns_text(self);
  size_t size = ns_text_size(wanted);
  const char* found =
      size ? memmem(text + offset, self->size - offset, ns_text(wanted), size) : NULL;
  return found ? (size_t)(found - text) : self->size;
}

NSRange ns_string_find(NSString* self, NSString* wanted, NSStringCompareOptions options) {
  SDK_REQUIRE(options / 2 < NSAnchoredSearch, "Galvan's SDK does not have the string options %#lx",
              options);
  if (wanted && options & NSCaseInsensitiveSearch) {
    self = ns_string_map(self, false);
    wanted = ns_string_map(wanted, false);
  }
  size_t size = ns_text_size(self), offset = find_from(self, 0, wanted);
  for (size_t next; options & NSBackwardsSearch && offset < size; offset = next) {
    next = find_from(self, offset + 1, wanted);
    if (next == size) break;
  }
  size_t anchor = options & NSBackwardsSearch ? size - wanted->size : 0;
  if (offset == size || (options & NSAnchoredSearch && offset != anchor))
    return NSMakeRange(NSNotFound, 0);
  return NSMakeRange(ns_string_units_before(self, offset), ns_string_length(wanted));
}

NSArray* ns_string_split(NSString* self, NSString* separator) {
  NSArray* parts = ns_array();
  for (size_t start = 0;;) {
    size_t end = find_from(self, start, separator);
    ns_array_add(parts, &(id){ns_string_of(ns_text(self) + start, end - start)}, 1);
    if (end == self->size) return parts;
    start = end + separator->size;
  }
}

NSString* ns_array_join(NSArray* self, NSString* separator) {
  NSString* result = ns_string("");
  SDK_EACH (object, self->objects) {
    if (object_index && separator) ns_string_add(result, separator);
    ns_string_add(result, ns_describe(*object));
  }
  return result;
}

NSCharacterSet* ns_character_set(NSString* characters) {
  NSCharacterSet* set = ns_temporary(&NSCharacterSet_class);
  set->characters = rt_copy(characters);
  return set;
}

static bool continues_character(char byte) { return (byte & 0xc0) == 0x80; }

// The size of the character at `text` if the set has it, and otherwise 0.
static size_t member_size(NSCharacterSet* set, const char* text) {
  size_t size = *text != '\0';
  while (size && continues_character(text[size])) size++;
  return set && memmem(ns_text(set->characters), ns_text_size(set->characters), text, size) ? size
                                                                                            : 0;
}

static size_t skip(NSString* string, size_t offset, NSCharacterSet* set) {
  for (size_t size; (size = member_size(set, ns_text(string) + offset));) offset += size;
  return offset;
}

NSString* ns_string_trim(NSString* self, NSCharacterSet* set) {
  size_t start = skip(self, 0, set), end = self->size;
  for (size_t last = end; last-- > start;) {
    if (continues_character(self->bytes[last])) continue;
    if (!member_size(set, self->bytes + last)) break;
    end = last;
  }
  return ns_string_of(ns_text(self) + start, end - start);
}

NSScanner* ns_scanner(NSString* string) {
  NSScanner* scanner = ns_temporary(&NSScanner_class);
  scanner->string = string ? rt_copy(string) : RT_NEW(NSString);
  scanner->characters_to_be_skipped =
      objc_retain(ns_character_set(ns_string(NS_SPACES NS_NEWLINES)));
  return scanner;
}

static size_t scan_start(NSScanner* self) {
  return skip(self->string, self->offset, self->characters_to_be_skipped);
}

bool ns_scanner_is_at_end(NSScanner* self) { return scan_start(self) == self->string->size; }

static bool scan(NSScanner* self, size_t start, size_t end, id* out_string) {
  if (start == end) return false;
  if (out_string) *out_string = ns_string_of(ns_text(self->string) + start, end - start);
  self->offset = end;
  return true;
}

// A scanner ignores case.
bool ns_scan_string(NSScanner* self, NSString* wanted, id* out_string) {
  size_t start = scan_start(self), size = ns_text_size(wanted);
  return strncasecmp(ns_text(self->string) + start, ns_text(wanted), size) == 0 &&
         scan(self, start, start + size, out_string);
}

bool ns_scan_up_to(NSScanner* self, NSString* stop, id* out_string) {
  size_t start = scan_start(self);
  const char* text = ns_text(self->string);
  const char* found = ns_text_size(stop) ? strcasestr(text + start, ns_text(stop)) : NULL;
  return scan(self, start, found ? (size_t)(found - text) : self->string->size, out_string);
}
