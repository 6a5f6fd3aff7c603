#include "library/formats/report.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"

// A field's width and precision are capped, so that a record cannot ask for a huge message.
enum { MAX_FIELD = 256, MAX_COMPONENTS = 16 };

typedef struct reader_t {
  const unsigned char* next;
  const unsigned char* end;
} reader_t;

typedef struct item_t {
  char tag;  // 0 once the record has ended.
  const char* string;
  uint64_t bits;
} item_t;

// One conversion, such as "%-8.3v4hlf".
typedef struct conversion_t {
  char flags[8];
  int width;
  int precision;  // Negative if absent.
  int components;
  int bit_count;
  char letter;
} conversion_t;

static item_t read_item(reader_t* reader) {
  item_t item = {.string = ""};
  if (reader->next == reader->end) return item;
  const char tag = (char)*reader->next++;
  const size_t left = (size_t)(reader->end - reader->next);
  const unsigned char* terminator = memchr(reader->next, 0, left);
  if (tag == 's' && terminator) {
    item.string = (const char*)reader->next;
    reader->next = terminator + 1;
  } else if ((tag == 'i' || tag == 'f') && left >= 8) {
    for (int i = 0; i < 8; ++i) item.bits |= (uint64_t)*reader->next++ << 8 * i;
  } else {
    reader->next = reader->end;
    return item;
  }
  item.tag = tag;
  return item;
}

static int parse_count(const char** cursor, int limit) {
  int count = 0;
  for (; **cursor >= '0' && **cursor <= '9'; ++*cursor) {
    count = count * 10 + (**cursor - '0');
    if (count > limit) count = limit;
  }
  return count;
}

static bool accept(const char** cursor, const char* text) {
  const size_t size = strlen(text);
  if (strncmp(*cursor, text, size) != 0) return false;
  *cursor += size;
  return true;
}

// `*cursor` is just past the '%'.
static conversion_t parse_conversion(const char** cursor) {
  static const struct {
    const char* text;
    int bit_count;
  } lengths[] = {{"hh", 8}, {"hl", 32}, {"h", 16}, {"ll", 64}, {"l", 64}, {"z", 64}, {"", 32}};

  conversion_t conversion = {.precision = -1, .components = 1};
  // An annotation such as {public} means something only to Apple's logging system.
  const char* annotation_end = **cursor == '{' ? strchr(*cursor, '}') : NULL;
  if (annotation_end) *cursor = annotation_end + 1;
  for (size_t count = 0; **cursor && strchr("-+ #0", **cursor); ++*cursor) {
    if (!strchr(conversion.flags, **cursor)) conversion.flags[count++] = **cursor;
  }
  conversion.width = parse_count(cursor, MAX_FIELD);
  if (accept(cursor, ".")) conversion.precision = parse_count(cursor, MAX_FIELD);
  if (accept(cursor, "v")) conversion.components = parse_count(cursor, MAX_COMPONENTS);
  size_t length = 0;
  while (!accept(cursor, lengths[length].text)) ++length;
  conversion.bit_count = lengths[length].bit_count;
  conversion.letter = **cursor;
  if (**cursor) ++*cursor;
  return conversion;
}

// Formats with the conversion's flags and letter. The arguments are width, precision and value.
static void append_converted(gv_text_t* text, const conversion_t* conversion, const char* length,
                             ...) {
  char format[32];
  (void)snprintf(format, sizeof format, "%%%s*.*%s%c", conversion->flags, length,
                 conversion->letter);
  va_list arguments;
  va_start(arguments, length);
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
  gv_text_vformat(text, format, arguments);
#pragma GCC diagnostic pop
  va_end(arguments);
}

// An argument that is missing, or of the wrong kind for its conversion, prints as "<?>".
static void append_item(gv_text_t* text, const conversion_t* conversion, item_t item) {
  const char letter = conversion->letter;
  const int width = conversion->width;
  const int precision = conversion->precision;
  const int padding = strchr(conversion->flags, '-') ? -width : width;
  const uint64_t sign = (uint64_t)1 << (conversion->bit_count - 1);
  const uint64_t bits = item.bits & (2 * sign - 1);
  if (item.tag == 'f' && strchr("aAeEfFgG", letter)) {
    const uint32_t word = (uint32_t)item.bits;
    float value;
    memcpy(&value, &word, sizeof value);
    append_converted(text, conversion, "", width, precision, (double)value);
  } else if (item.tag == 'i' && strchr("di", letter)) {
    append_converted(text, conversion, "ll", width, precision, (long long)((bits ^ sign) - sign));
  } else if (item.tag == 'i' && strchr("ouxX", letter)) {
    append_converted(text, conversion, "ll", width, precision, (unsigned long long)bits);
  } else if (item.tag == 'i' && letter == 'p') {
    gv_text_format(text, "0x%llx", (unsigned long long)item.bits);
  } else if (item.tag == 'i' && letter == 'c') {
    gv_text_format(text, "%*s", padding, (const char[]){(char)bits, 0});
  } else if (item.tag == 's' && letter == 's') {
    gv_text_format(text, "%*.*s", padding, precision, item.string);
  } else {
    gv_text_string(text, "<?>");
  }
}

static void format_message(gv_text_t* text, reader_t* reader) {
  const char* cursor = read_item(reader).string;
  while (*cursor) {
    if (accept(&cursor, "%%")) {
      gv_text_char(text, '%');
    } else if (accept(&cursor, "%")) {
      const conversion_t conversion = parse_conversion(&cursor);
      for (int i = 0; conversion.letter && i < conversion.components; ++i) {
        if (i > 0) gv_text_char(text, ',');
        append_item(text, &conversion, read_item(reader));
      }
    } else {
      gv_text_char(text, *cursor++);
    }
  }
}

static galvan_status_t assertion_error(reader_t* reader, const char* kernel) {
  const unsigned long long line = read_item(reader).bits;
  unsigned position[3];
  for (size_t i = 0; i < 3; i++) position[i] = (unsigned)read_item(reader).bits;
  const char* file = read_item(reader).string;
  const char* condition = read_item(reader).string;
  return galvan_status_create(
      GALVAN_KERNEL_FAULT,
      "%s:%llu: assertion failed in kernel '%s': %s\n  in thread (%u,%u,%u) of the grid", file,
      line, kernel, condition, position[0], position[1], position[2]);
}

galvan_status_t gv_report_deliver(const void* record, size_t size, const char* kernel,
                                  galvan_log_fn_t log, void* log_user_data) {
  if (size == 0) return NULL;
  const unsigned char* bytes = record;
  reader_t reader = {bytes + 1, bytes + size};
  if (bytes[0] == 'A' || bytes[0] == 'a') return assertion_error(&reader, kernel);
  if ((bytes[0] != 'L' && bytes[0] != 'l') || !log) return NULL;

  gv_text_t text = {0};
  format_message(&text, &reader);
  if (bytes[0] == 'l') gv_text_string(&text, " [the rest did not fit]");
  galvan_status_t status = gv_text_status(&text);
  if (!status) log(log_user_data, kernel, gv_text_get(&text));
  gv_text_free(&text);
  return status;
}
