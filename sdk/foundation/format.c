// Formats, which are printf's with %@ for an object, and NSLog.
#include <locale.h>

#include "foundation/foundation.h"

// Numbers have a decimal point whatever the program's locale.
static locale_t enter_plain_locale(void) {
  locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
  SDK_REQUIRE(plain, "out of memory");
  return uselocale(plain);
}

static void leave_plain_locale(locale_t earlier) { freelocale(uselocale(earlier)); }

static const char* text_of_unit(unichar unit) {
  return ns_text(objc_autorelease(
      ns_string_init(RT_NEW(NSString), &unit, sizeof unit, NSUTF16LittleEndianStringEncoding)));
}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"

// NOLINTBEGIN(bugprone-branch-clone): it does not see va_arg's type.
// `head` has the conversion's flags, width and precision.
static char* format_one(const char* head, const char* length, char kind, va_list* arguments) {
  bool is_long = *length && strchr("lqztjL", *length);
  char format[96];
  if (strchr("diouxX", kind)) {
    const char* narrow = *length != 'h' ? "" : length[1] == 'h' ? "hh" : "h";
    snprintf(format, sizeof format, "%s%s%c", head, is_long ? "l" : narrow, kind);
    return is_long ? sdk_format(format, va_arg(*arguments, long))
                   : sdk_format(format, va_arg(*arguments, int));
  }
  if (strchr("aAeEfFgG", kind)) {
    snprintf(format, sizeof format, "%s%s%c", head, *length == 'L' ? "L" : "", kind);
    locale_t earlier = enter_plain_locale();
    char* text = *length == 'L' ? sdk_format(format, va_arg(*arguments, long double))
                                : sdk_format(format, va_arg(*arguments, double));
    leave_plain_locale(earlier);
    return text;
  }
  snprintf(format, sizeof format, "%s%c", head, strchr("@C", kind) ? 's' : kind);
  switch (kind) {
    case 'c': return sdk_format(format, va_arg(*arguments, int));
    case 'C': return sdk_format(format, text_of_unit((unichar)va_arg(*arguments, int)));
    case 's': return sdk_format(format, va_arg(*arguments, char*));
    case '@': return sdk_format(format, ns_text(ns_describe(va_arg(*arguments, id))));
    case 'p': return sdk_format("0x%lx", va_arg(*arguments, unsigned long));
    case '%': return sdk_format("%%");
    default: return NULL;
  }
}

// NOLINTEND(bugprone-branch-clone)
#pragma GCC diagnostic pop

// Returns what follows the conversion.
static const char* add_conversion(NSString* self, const char* next, va_list* arguments) {
  char head[80] = "%";
  for (size_t size = 1; *next && strchr("-+ #'0123456789.*", *next) && size < 64; next++) {
    if (*next == '*') size += (size_t)sprintf(head + size, "%d", va_arg(*arguments, int));
    if (*next != '*') head[size++] = *next;
  }
  const char* kind = next + strspn(next, "hlqztjL");
  if (!*kind) return kind;
  char* text = format_one(head, next, *kind, arguments);
  SDK_REQUIRE(text, "Galvan's SDK does not have the format '%s%.*s'", head, (int)(kind - next + 1),
              next);
  ns_string_append(self, text, strlen(text));
  free(text);
  return kind + 1;
}

NSString* ns_string_format(NSString* self, NSString* format, va_list arguments) {
  NS_REQUIRE(format, "a format is nil");
  va_list rest;
  va_copy(rest, arguments);
  for (const char* next = ns_text(format); *next;) {
    size_t plain = strcspn(next, "%");
    ns_string_append(self, next, plain);
    next = next[plain] ? add_conversion(self, next + plain + 1, &rest) : next + plain;
  }
  va_end(rest);
  return self;
}

double ns_string_double(NSString* self) {
  locale_t earlier = enter_plain_locale();
  double value = strtod(ns_text(self), NULL);
  leave_plain_locale(earlier);
  return value;
}

static NSString* formatted(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  NSString* string = ns_string_format(ns_string(""), ns_string(format), arguments);
  va_end(arguments);
  return string;
}

NSString* ns_number_description(NSNumber* self) {
  return formatted(*self->type == 'f'   ? "%.7Lg"
                   : *self->type == 'd' ? "%.16Lg"
                                        : "%.0Lf",
                   self->value);
}

void NSLog(NSString* format, ...) {
  void* pool = objc_autoreleasePoolPush();
  va_list arguments;
  va_start(arguments, format);
  NSString* message = ns_string_format(ns_string(""), format, arguments);
  va_end(arguments);
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  char when[32];
  strftime(when, sizeof when, "%Y-%m-%d %H:%M:%S", localtime_r(&now.tv_sec, &(struct tm){0}));
  bool has_newline = message->size && message->bytes[message->size - 1] == '\n';
  fprintf(stderr, "%s.%03ld %s[%d] %s%s", when, now.tv_nsec / 1000000,
          program_invocation_short_name, getpid(), ns_text(message), has_newline ? "" : "\n");
  objc_autoreleasePoolPop(pool);
}
