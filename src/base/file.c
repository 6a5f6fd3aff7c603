#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/status.h"
#include "base/strings.h"
#include "base/text.h"

static galvan_status_t too_large(const char* path, size_t limit) {
  return galvan_status_create(GALVAN_OUT_OF_RANGE, "'%s' exceeds the limit of %zu bytes", path,
                              limit);
}

// Reads to the end, because a pipe has no size and a file can grow.
static galvan_status_t read_all(int descriptor, const char* path, size_t limit, gv_text_t* text) {
  struct stat info;
  if (fstat(descriptor, &info) != 0) return gv_status_from_errno(errno, "cannot read '%s'", path);
  if ((uint64_t)info.st_size > limit) return too_large(path, limit);
  for (size_t wanted = (size_t)info.st_size + 2;; wanted = text->size + 2) {
    if (!gv_reserve(&text->data, &text->capacity, wanted, 1)) return gv_out_of_memory();
    ssize_t count = read(descriptor, text->data + text->size, text->capacity - text->size - 1);
    if (count == 0) return NULL;
    if (count < 0 && errno != EINTR) return gv_status_from_errno(errno, "cannot read '%s'", path);
    if (count > 0) text->size += (size_t)count;
    if (text->size > limit) return too_large(path, limit);
  }
}

galvan_status_t gv_file_read(const char* path, size_t limit, galvan_blob_t* out_contents) {
  *out_contents = (galvan_blob_t){0};
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return gv_status_from_errno(errno, "cannot open '%s'", path);
  gv_text_t text = {0};
  galvan_status_t status = read_all(descriptor, path, limit, &text);
  close(descriptor);
  if (!status) return gv_text_finish(&text, out_contents);
  gv_text_free(&text);
  return status;
}

// Returns 0 or an errno.
static int write_and_close(int descriptor, const char* data, size_t size) {
  int error = 0;
  while (size > 0 && !error) {
    ssize_t count = write(descriptor, data, size);
    if (count < 0 && errno != EINTR) error = errno;
    if (count <= 0) continue;
    data += count;
    size -= (size_t)count;
  }
  return close(descriptor) != 0 && !error ? errno : error;
}

galvan_status_t gv_file_write(const char* path, const void* data, size_t size) {
  unlink(path);
  int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  int error = descriptor < 0 ? errno : write_and_close(descriptor, data, size);
  if (error && descriptor >= 0) unlink(path);
  return error ? gv_status_from_errno(error, "cannot write '%s'", path) : NULL;
}

galvan_status_t gv_directory_create(const char* path) {
  if (mkdir(path, 0700) == 0 || errno == EEXIST) return NULL;
  char* parent = gv_string_copy(path);
  if (!parent) return gv_out_of_memory();
  // A parent that cannot be made shows as a failure of the last step.
  for (char* slash = strchr(parent, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    mkdir(parent, 0700);
    *slash = '/';
  }
  gv_free(parent);
  if (mkdir(path, 0700) == 0 || errno == EEXIST) return NULL;
  return gv_status_from_errno(errno, "cannot create the folder '%s'", path);
}

galvan_status_t gv_directory_create_temporary(galvan_blob_t* out_path) {
  const char* parent = gv_environment("TMPDIR");
  if (!parent) parent = "/tmp";
  GALVAN_TRY(gv_path_join(parent, "galvan-XXXXXX", out_path));
  if (mkdtemp(out_path->data)) return NULL;
  int error = errno;
  galvan_blob_free(out_path);
  return gv_status_from_errno(error, "cannot create a temporary folder in '%s'", parent);
}

void gv_directory_remove(const char* path) {
  DIR* directory = opendir(path);
  if (!directory) return;
  for (struct dirent* entry; (entry = readdir(directory));) {
    unlinkat(dirfd(directory), entry->d_name, 0);
  }
  closedir(directory);
  rmdir(path);
}

galvan_status_t gv_path_join(const char* directory, const char* name, galvan_blob_t* out_path) {
  gv_text_t path = {0};
  bool needs_slash = *directory && !gv_ends_with(directory, "/");
  gv_text_format(&path, "%s%s%s", directory, needs_slash ? "/" : "", name);
  return gv_text_finish(&path, out_path);
}
