// An entry is a file named by its key in hex. It holds the value, then a digest of the key and the
// value, so a reader sees a whole entry or notices that it is not. Its time of modification is its
// last use. While one is being made, a byte of the folder that the key chooses is locked: that
// needs no file, which a killed process would leave behind.
#include "library/cache/cache.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/interrupt.h"
#include "base/text.h"
#include "base/thread.h"
#include "base/timeout.h"
#include "base/trace.h"
#include "library/cache/folder.h"

#define MAX_ENTRY_SIZE ((size_t)1 << 30)

// The first kind of lock keeps threads apart too.
#ifdef F_OFD_SETLK
enum { SET_LOCK = F_OFD_SETLK, GET_LOCK = F_OFD_GETLK };
#else
enum { SET_LOCK = F_SETLK, GET_LOCK = F_GETLK };
#endif

static gv_digest_t checksum(const gv_digest_t* key, const char* data, size_t size) {
  gv_hash_t hash;
  gv_hash_begin(&hash);
  gv_hash_bytes(&hash, key, sizeof *key);
  gv_hash_bytes(&hash, data, size);
  return gv_hash_end(&hash);
}

static bool load(const char* path, const gv_digest_t* key, galvan_blob_t* out_value) {
  gv_zone_t zone = gv_zone_begin("cache_load");
  galvan_status_free(gv_file_read(path, MAX_ENTRY_SIZE, out_value));
  bool is_whole = out_value->size >= sizeof(gv_digest_t);
  if (is_whole) {
    out_value->size -= sizeof(gv_digest_t);
    gv_digest_t expected = checksum(key, out_value->data, out_value->size);
    is_whole = memcmp(&expected, out_value->data + out_value->size, sizeof expected) == 0;
    out_value->data[out_value->size] = '\0';
  }
  if (is_whole) utimensat(AT_FDCWD, path, NULL, 0);
  if (!is_whole) galvan_blob_free(out_value);
  gv_zone_end(zone, is_whole ? "hit" : "miss");
  return is_whole;
}

static void store(const char* folder, uint64_t limit, const char* path, const gv_digest_t* key,
                  const galvan_blob_t* value) {
  gv_text_t entry = {0};
  gv_digest_t digest = checksum(key, value->data, value->size);
  gv_text_append(&entry, value->data, value->size);
  gv_text_append(&entry, &digest, sizeof digest);
  if (!entry.failed) galvan_status_free(gv_file_write(path, entry.data, entry.size));
  gv_cache_folder_added(folder, limit, key, entry.size);
  gv_text_free(&entry);
}

// Closing is not enough: a child that the host forked meanwhile shares the lock.
static void unlock(int folder) { fcntl(folder, SET_LOCK, &(struct flock){.l_type = F_UNLCK}); }

// A folder takes only shared locks, so whoever then sees another's steps back. One that takes none
// counts as locked, since the lock only saves work.
static bool try_lock(int folder, const gv_digest_t* key) {
  uint64_t start;
  memcpy(&start, key, sizeof start);
  struct flock byte = {.l_type = F_RDLCK, .l_start = (off_t)(start >> 2), .l_len = 1};
  struct flock rival = byte;
  rival.l_type = F_WRLCK;
  if (fcntl(folder, SET_LOCK, &byte) != 0 || fcntl(folder, GET_LOCK, &rival) != 0) return true;
  if (rival.l_type == F_UNLCK) return true;
  unlock(folder);
  return false;
}

// A lock that is held for longer than a compile may take, as by a stopped process, is given up on.
static galvan_status_t lock(int folder, const gv_digest_t* key) {
  uint64_t deadline = gv_deadline_after(gv_compile_timeout_ns());
  while (!try_lock(folder, key) && gv_time_until(deadline) > 0) GALVAN_TRY(gv_interrupt_pause());
  return NULL;
}

galvan_status_t gv_cache_get(const gv_digest_t* key, gv_cache_make_fn_t make, void* argument,
                             galvan_blob_t* out_value) {
  *out_value = (galvan_blob_t){0};
  uint64_t limit;
  GALVAN_TRY(gv_cache_size_limit(&limit));
  GALVAN_TRY(gv_compile_timeout_check());
  galvan_blob_t folder = gv_cache_folder_open();
  char name[65];
  gv_digest_to_hex(key, name);
  gv_text_t path = {0};
  if (folder.data) gv_text_format(&path, "%s/%s", folder.data, name);
  galvan_status_t status = NULL;
  if (!path.size) {
    status = make(argument, out_value);
  } else if (!load(path.data, key, out_value)) {
    int descriptor = open(folder.data, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    status = lock(descriptor, key);
    if (!status && !load(path.data, key, out_value)) {
      status = make(argument, out_value);
      if (!status) store(folder.data, limit, path.data, key, out_value);
    }
    unlock(descriptor);
    if (descriptor >= 0) close(descriptor);
  }
  gv_text_free(&path);
  galvan_blob_free(&folder);
  return status;
}
