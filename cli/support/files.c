#include "support/files.h"

#include <errno.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "support/memory.h"
#include "support/messages.h"

// A pipe has no size to trust, so an endless one must stop somewhere.
#define STREAM_LIMIT ((size_t)1 << 30)

bool cli_has_extension(const char* path, const char* extension) {
  size_t length = strlen(path), tail = strlen(extension);
  return length >= tail && strcasecmp(path + length - tail, extension) == 0;
}

galvan_status_t cli_file_error(const char* verb, const char* path) {
  return galvan_status_create(errno == ENOENT ? GALVAN_NOT_FOUND : GALVAN_IO_ERROR,
                              "cannot %s '%s': %s", verb, path, strerror(errno));
}

static bool has_read_pipe;

bool cli_has_read_pipe(void) { return has_read_pipe; }

galvan_status_t cli_read_stream(FILE* file, const char* path, unsigned char** out_bytes,
                                size_t* out_size) {
  has_read_pipe |= file == stdin || ftell(file) < 0;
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
