#include "support.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

// A pipe has no size to trust, so an endless one must stop somewhere.
#define STREAM_LIMIT ((size_t)1 << 30)
#define ALLOCATION_LIMIT (UINT64_C(1) << 39)

typedef struct block_t {
  struct block_t* next;
  struct block_t* previous;
} block_t;

static block_t blocks = {&blocks, &blocks};

static void* allocate(uint64_t count, uint64_t size) {
  if (size != 0 && count > ALLOCATION_LIMIT / size) return NULL;
  block_t* block = calloc(1, sizeof(block_t) + count * size + 1);
  if (!block) return NULL;
  *block = (block_t){blocks.next, &blocks};
  blocks.next->previous = block;
  blocks.next = block;
  return block + 1;
}

void* cli_allocate(size_t count, size_t size) {
  void* memory = allocate(count, size);
  if (memory) return memory;
  fputs("galvan: error: out of memory\n", stderr);
  _exit(1);
}

galvan_status_t cli_try_allocate(uint64_t count, uint64_t size, unsigned char** out_bytes) {
  *out_bytes = allocate(count, size);
  if (*out_bytes) return NULL;
  return galvan_status_create(GALVAN_RESOURCE_EXHAUSTED, "there is no memory for %.0f bytes",
                              (double)count * (double)size);
}

void cli_free(void* memory) {
  if (!memory) return;
  block_t* block = (block_t*)memory - 1;
  block->previous->next = block->next;
  block->next->previous = block->previous;
  free(block);
}

void cli_free_all(void) {
  for (block_t *block = blocks.next, *next; block != &blocks; block = next) {
    next = block->next;
    free(block);
  }
  blocks = (block_t){&blocks, &blocks};
}

void* cli_grow(void* items, size_t count, size_t size) {
  bool is_full = (count & (count - 1)) == 0;  // Capacities are powers of two.
  if (!is_full) return items;
  void* grown = cli_allocate(count ? 2 * count : 1, size);
  if (count) memcpy(grown, items, count * size);
  cli_free(items);
  return grown;
}

char* cli_format(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int length = vsnprintf(NULL, 0, format, arguments);
  va_end(arguments);
  size_t size = length > 0 ? (size_t)length + 1 : 1;
  char* text = cli_allocate(size, 1);
  va_start(arguments, format);
  vsnprintf(text, size, format, arguments);
  va_end(arguments);
  return text;
}

char* cli_copy_text(const char* text, size_t length) {
  return memcpy(cli_allocate(length + 1, 1), text, length);
}

bool cli_has_extension(const char* path, const char* extension) {
  size_t length = strlen(path), tail = strlen(extension);
  return length >= tail && strcasecmp(path + length - tail, extension) == 0;
}

galvan_status_t cli_file_error(const char* verb, const char* path) {
  return galvan_status_create(errno == ENOENT ? GALVAN_NOT_FOUND : GALVAN_IO_ERROR,
                              "cannot %s '%s': %s", verb, path, strerror(errno));
}

galvan_status_t cli_read_stream(FILE* file, const char* path, unsigned char** out_bytes,
                                size_t* out_size) {
  struct stat info;
  bool is_sized = fstat(fileno(file), &info) == 0 && S_ISREG(info.st_mode);
  size_t capacity = is_sized ? (size_t)info.st_size + 1 : 65536;
  *out_bytes = NULL;
  *out_size = 0;
  for (;; capacity *= 2) {
    unsigned char* grown;
    GALVAN_TRY(cli_try_allocate(capacity, 1, &grown));
    if (*out_size) memcpy(grown, *out_bytes, *out_size);
    cli_free(*out_bytes);
    *out_bytes = grown;
    *out_size += fread(grown + *out_size, 1, capacity - *out_size, file);
    if (ferror(file)) return cli_file_error("read", path);
    if (*out_size < capacity) return NULL;
    if (capacity >= STREAM_LIMIT) return cli_invalid("'%s' did not end within 1 GiB", path);
  }
}

galvan_status_t cli_read_file(const char* path, unsigned char** out_bytes, size_t* out_size) {
  if (strcmp(path, "-") == 0) return cli_read_stream(stdin, "<stdin>", out_bytes, out_size);
  FILE* file = fopen(path, "rb");
  if (!file) return cli_file_error("read", path);
  galvan_status_t status = cli_read_stream(file, path, out_bytes, out_size);
  fclose(file);
  return status;
}

static void note(const char* prefix, const char* text) {
  size_t length = strlen(text);
  fprintf(stderr, "%s%s%s", prefix, text, length && text[length - 1] == '\n' ? "" : "\n");
}

void cli_note(const char* text) { note("", text); }

void cli_report(galvan_status_t status) {
  const char* message = galvan_status_message(status);
  // A diagnostic begins with its own file and line, where editors look for them.
  note(strstr(message, ": error: ") ? "" : "galvan: error: ", message);
}

static bool is_within(const char* a, const char* b, int edits) {
  for (; *a && *a == *b; ++a) ++b;
  if (!*a && !*b) return true;
  if (edits == 0) return false;
  return (*a && is_within(a + 1, b, edits - 1)) || (*b && is_within(a, b + 1, edits - 1)) ||
         (*a && *b && is_within(a + 1, b + 1, edits - 1));
}

bool cli_is_near(const char* typed, const char* word) {
  return strlen(typed) > 2 && strlen(word) > 2 && is_within(typed, word, 2);
}

const char* cli_uri_of(const galvan_device_info_t* info) {
  return cli_format("%s://%s", info->driver, info->path);
}

double cli_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
