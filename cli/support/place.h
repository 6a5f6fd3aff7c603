// Where a path leads, and writing there.
#ifndef GALVAN_CLI_SUPPORT_PLACE_H
#define GALVAN_CLI_SUPPORT_PLACE_H

#include <sys/stat.h>

#include "galvan/status.h"

// A regular file, or the name in a folder that a new one would get.
typedef struct cli_place_t {
  const char* name;  // Empty for an existing file. NULL where the path can lead to neither.
  dev_t device;      // Of the file, or else of the folder.
  ino_t inode;
} cli_place_t;

cli_place_t cli_place_of_path(const char* path);
bool cli_place_is_same(cli_place_t a, cli_place_t b);

typedef struct cli_contents_t {
  const void* head;
  size_t head_size;
  const void* body;
  size_t body_size;
} cli_contents_t;

// Replaces the file that `path` leads to, whole or not at all. A device, a pipe, standard output
// and standard error are written to instead.
galvan_status_t cli_place_write(const char* path, const cli_contents_t* contents);

#endif  // GALVAN_CLI_SUPPORT_PLACE_H
