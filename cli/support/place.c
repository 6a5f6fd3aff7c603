#include "support/place.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "support/clock.h"
#include "support/files.h"
#include "support/memory.h"

enum { MAX_LINKS = 40 };

// The folder of `path`, with its slash.
static const char* folder_of(const char* path) {
  const char* slash = strrchr(path, '/');
  return slash ? cli_copy_text(path, (size_t)(slash + 1 - path)) : "./";
}

// Unlike realpath, this follows a link to a file that does not exist yet.
static const char* follow_links(const char* path) {
  char target[PATH_MAX];
  for (int i = 0; i < MAX_LINKS; ++i) {
    ssize_t length = readlink(path, target, sizeof(target));
    if (length <= 0) break;
    path = cli_format("%s%.*s", target[0] == '/' ? "" : folder_of(path), (int)length, target);
  }
  return path;
}

static cli_place_t place_of_file(const struct stat* info) {
  return (cli_place_t){S_ISREG(info->st_mode) ? "" : NULL, info->st_dev, info->st_ino};
}

static cli_place_t place_of_stream(FILE* stream) {
  struct stat info;
  return fstat(fileno(stream), &info) == 0 ? place_of_file(&info) : (cli_place_t){0};
}

cli_place_t cli_place_of_path(const char* path) {
  // On macOS, these two names do not share their files' identities.
  if (strcmp(path, "/dev/stdin") == 0) return place_of_stream(stdin);
  if (strcmp(path, "/dev/stdout") == 0) return place_of_stream(stdout);
  struct stat info;
  if (stat(path, &info) == 0) return place_of_file(&info);
  if (errno != ENOENT) return (cli_place_t){0};
  path = follow_links(path);
  if (stat(folder_of(path), &info) != 0) return (cli_place_t){0};
  const char* slash = strrchr(path, '/');
  return (cli_place_t){slash ? slash + 1 : path, info.st_dev, info.st_ino};
}

bool cli_place_is_same(cli_place_t a, cli_place_t b) {
  return a.name && b.name && a.device == b.device && a.inode == b.inode &&
         strcmp(a.name, b.name) == 0;
}

static bool write_stream(FILE* file, const cli_contents_t* contents) {
  return (!contents->head_size || fwrite(contents->head, contents->head_size, 1, file) == 1) &&
         (!contents->body_size || fwrite(contents->body, contents->body_size, 1, file) == 1) &&
         fflush(file) == 0;
}

static bool write_path(const char* path, const char* mode, const cli_contents_t* contents) {
  FILE* file = fopen(path, mode);
  if (!file) return false;
  bool is_written = write_stream(file, contents);
  return fclose(file) == 0 && is_written;
}

static char temporary[PATH_MAX];

static void remove_temporary_and_end(int number) {
  unlink(temporary);
  signal(number, SIG_DFL);
  raise(number);
}

// Changes the handler of the signals that end a program, unless they are ignored.
static void swap_handlers(void (*from)(int), void (*to)(int)) {
  static const int numbers[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};
  for (size_t i = 0; i < CLI_COUNT(numbers); ++i) {
    struct sigaction action;
    if (sigaction(numbers[i], NULL, &action) == 0 && action.sa_handler == from) {
      signal(numbers[i], to);
    }
  }
}

static bool replace(const char* path, const cli_contents_t* contents) {
  struct stat info;
  bool exists = stat(path, &info) == 0;
  if (exists && access(path, W_OK) != 0) return false;
  snprintf(temporary, sizeof(temporary), "%s.galvan-%ld-%.0f.tmp", folder_of(path), (long)getpid(),
           cli_now() * 1e9);
  swap_handlers(SIG_DFL, remove_temporary_and_end);
  // The file gets its permissions while it is still empty.
  bool is_done = write_path(temporary, "wbx", &(cli_contents_t){0}) &&
                 (!exists || chmod(temporary, info.st_mode & 0777) == 0) &&
                 write_path(temporary, "wb", contents) && rename(temporary, path) == 0;
  int error = errno;
  if (!is_done) unlink(temporary);
  swap_handlers(remove_temporary_and_end, SIG_DFL);
  errno = error;
  return is_done;
}

static bool write_to(const char* path, const cli_contents_t* contents) {
  cli_place_t place = cli_place_of_path(path);
  // Opening a redirected stream again would empty its file.
  if (cli_place_is_same(place, place_of_stream(stdout))) return write_stream(stdout, contents);
  if (cli_place_is_same(place, place_of_stream(stderr))) return write_stream(stderr, contents);
  // A path such as /dev/fd/3 can lead to a file that has no name to replace.
  const char* target = follow_links(path);
  if (cli_place_is_same(place, cli_place_of_path(target))) return replace(target, contents);
  return write_path(path, "wb", contents);
}

galvan_status_t cli_place_write(const char* path, const cli_contents_t* contents) {
  return write_to(path, contents) ? NULL : cli_file_error("write", path);
}
