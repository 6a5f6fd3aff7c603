#include "library/cache/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/options.h"
#include "base/status.h"
#include "base/strings.h"

// Change this with the entries' format.
#define ENTRIES_FOLDER "v1"

#define DEFAULT_LIMIT ((uint64_t)1 << 30)
enum { KEY_LENGTH = 64 };

// Release 0.1, which can share the folder, leaves locks and half-written files when it is killed.
enum { LEFTOVER_SECONDS = 3600 };

#ifdef __APPLE__
#define CACHES_IN_HOME "Library/Caches/galvan"
#define MODIFIED(info) ((info).st_mtimespec)
#else
#define CACHES_IN_HOME ".cache/galvan"
#define MODIFIED(info) ((info).st_mtim)
#endif

typedef struct entry_t {
  char name[KEY_LENGTH + 1];
  uint64_t size;
  double used;
} entry_t;

typedef struct listing_t {
  DIR* directory;
  entry_t* entries;
  size_t count;
  size_t capacity;
  uint64_t size;
} listing_t;

galvan_status_t galvan_cache_directory(galvan_blob_t* out_path) {
  GV_REQUIRE(out_path);
  *out_path = (galvan_blob_t){0};
  const char* chosen = gv_environment("GALVAN_CACHE_DIR");
  const char* caches = gv_environment("XDG_CACHE_HOME");
  const char* home = gv_environment("HOME");
  if (chosen) return galvan_blob_copy(chosen, strlen(chosen), out_path);
  if (caches && caches[0] == '/') return gv_path_join(caches, "galvan", out_path);
  if (home) return gv_path_join(home, CACHES_IN_HOME, out_path);
  return galvan_status_create(GALVAN_UNAVAILABLE,
                              "there is no cache folder; set HOME or GALVAN_CACHE_DIR");
}

static galvan_status_t entries_folder(galvan_blob_t* out_path) {
  *out_path = (galvan_blob_t){0};
  galvan_blob_t root;
  GALVAN_TRY(galvan_cache_directory(&root));
  galvan_status_t status = gv_path_join(root.data, ENTRIES_FOLDER, out_path);
  galvan_blob_free(&root);
  return status;
}

galvan_blob_t gv_cache_folder_open(void) {
  galvan_blob_t path;
  galvan_status_free(entries_folder(&path));
  if (!path.data) return path;
  galvan_status_free(gv_directory_create(path.data));
  struct stat info;
  bool is_private = stat(path.data, &info) == 0 && S_ISDIR(info.st_mode) &&
                    info.st_uid == geteuid() && !(info.st_mode & (S_IWGRP | S_IWOTH));
  if (!is_private) galvan_blob_free(&path);
  return path;
}

galvan_status_t gv_cache_size_limit(uint64_t* out_limit) {
  const char* text = gv_environment("GALVAN_CACHE_SIZE");
  *out_limit = DEFAULT_LIMIT;
  if (!text || gv_parse_unsigned(text, out_limit)) return NULL;
  return galvan_status_create(GALVAN_INVALID_ARGUMENT,
                              "GALVAN_CACHE_SIZE must be a whole number of bytes, not '%s'", text);
}

// Lists the entries, and removes the leftovers that are `leftover_seconds` old.
static galvan_status_t list(const char* folder, double leftover_seconds, listing_t* listing) {
  listing->directory = opendir(folder);
  if (!listing->directory) {
    return errno == ENOENT ? NULL : gv_status_from_errno(errno, "cannot list '%s'", folder);
  }
  for (struct dirent* file; (file = readdir(listing->directory));) {
    const char* name = file->d_name;
    struct stat info;
    if (strspn(name, "0123456789abcdef") != KEY_LENGTH) continue;
    if (fstatat(dirfd(listing->directory), name, &info, AT_SYMLINK_NOFOLLOW) != 0) continue;
    if (name[KEY_LENGTH]) {
      bool is_old = difftime(time(NULL), MODIFIED(info).tv_sec) >= leftover_seconds;
      if (is_old) unlinkat(dirfd(listing->directory), name, 0);
      continue;
    }
    if (!gv_reserve(&listing->entries, &listing->capacity, listing->count + 1, sizeof(entry_t))) {
      return gv_out_of_memory();
    }
    entry_t* entry = &listing->entries[listing->count++];
    memcpy(entry->name, name, sizeof entry->name);
    entry->size = (uint64_t)info.st_size;
    entry->used = (double)MODIFIED(info).tv_sec + 1e-9 * (double)MODIFIED(info).tv_nsec;
    listing->size += entry->size;
  }
  return NULL;
}

static void close_listing(listing_t* listing) {
  if (listing->directory) closedir(listing->directory);
  gv_free(listing->entries);
}

static int compare_use(const void* a, const void* b) {
  double first = ((const entry_t*)a)->used;
  double second = ((const entry_t*)b)->used;
  return (first > second) - (first < second);
}

// Removes entries, the least recently used first. Returns 0 or the errno of one that stayed.
static int shrink(listing_t* listing, uint64_t size) {
  int error = 0;
  if (listing->count) qsort(listing->entries, listing->count, sizeof(entry_t), compare_use);
  for (size_t i = 0; i < listing->count && (listing->size > size || size == 0); i++) {
    if (unlinkat(dirfd(listing->directory), listing->entries[i].name, 0) == 0 || errno == ENOENT) {
      listing->size -= listing->entries[i].size;
    } else {
      error = errno;
    }
  }
  return error;
}

void gv_cache_folder_added(const char* folder, uint64_t limit, const gv_digest_t* key,
                           size_t size) {
  // Listing a large cache after every store would be quadratic, and processes share no counter. The
  // key is a fair die: list about once for each 1/256 of the limit stored, and keep 1/8 in reserve.
  uint64_t roll;
  memcpy(&roll, key, sizeof roll);
  if (roll % (limit / 256 + 1) >= size) return;
  listing_t listing = {0};
  galvan_status_free(list(folder, LEFTOVER_SECONDS, &listing));
  if (listing.size > limit - limit / 8) shrink(&listing, limit - limit / 8);
  close_listing(&listing);
}

static galvan_status_t list_cache(double leftover_seconds, listing_t* listing) {
  galvan_blob_t folder;
  GALVAN_TRY(entries_folder(&folder));
  galvan_status_t status = list(folder.data, leftover_seconds, listing);
  galvan_blob_free(&folder);
  return status;
}

galvan_status_t galvan_cache_statistics(galvan_cache_statistics_t* statistics) {
  GV_REQUIRE(statistics);
  uint64_t limit;
  GALVAN_TRY(gv_cache_size_limit(&limit));
  listing_t listing = {0};
  galvan_status_t status = list_cache(LEFTOVER_SECONDS, &listing);
  galvan_cache_statistics_t found = {sizeof found, listing.count, listing.size, limit};
  GV_OPTIONS_WRITE(statistics, &found);
  close_listing(&listing);
  return status;
}

galvan_status_t galvan_cache_clear(void) {
  listing_t listing = {0};
  galvan_status_t status = list_cache(0, &listing);
  int error = status ? 0 : shrink(&listing, 0);
  close_listing(&listing);
  return error ? gv_status_from_errno(error, "cannot remove the cache's entries") : status;
}
