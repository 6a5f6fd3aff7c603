// The dynamic loader takes paths, and gives back the old object for a path that it has seen. So
// every load has a path of its own.
#include "drivers/cpu/loader.h"

#include <ctype.h>
#include <dlfcn.h>
#include <errno.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/status.h"
#include "base/strings.h"
#include "base/thread.h"

// Rises with each load. It follows the clock, so two copies of Galvan in a process differ too.
static uint64_t next_serial(void) {
  static _Atomic uint64_t last;
  uint64_t now = gv_now_ns();
  uint64_t seen = atomic_load(&last);
  for (;;) {
    uint64_t serial = now > seen ? now : seen + 1;
    if (atomic_compare_exchange_weak(&last, &seen, serial)) return serial;
  }
}

static void* open_object(const char* path) {
#ifdef __linux__
  // A kernel names no library. A host that loaded Galvan privately may have libm only through us.
  dlopen("libm.so.6", RTLD_NOW | RTLD_GLOBAL | RTLD_NOLOAD);
#endif
  return dlopen(path, RTLD_NOW | RTLD_LOCAL);
}

#ifdef __linux__

// Descriptors' numbers recur, so the path spells a serial in steps that lead nowhere: "/" and "./".
// It does not say "self", which a debugger would take for itself.
static void* open_descriptor(int descriptor) {
  char process[24] = {0};
  if (readlink("/proc/self", process, sizeof process - 1) <= 0) return NULL;
  char path[192];
  char* end = path + snprintf(path, sizeof path, "/proc/%s/fd/", process);
  for (uint64_t serial = next_serial(); serial; serial >>= 1) {
    if (serial & 1) *end++ = '.';
    *end++ = '/';
  }
  snprintf(end, sizeof path - (size_t)(end - path), "%d", descriptor);
  return open_object(path);
}

// Needs no writable folder, but some systems forbid it.
static void load_from_memory(const char* binary, size_t size, bool keep_file,
                             gv_cpu_object_t* object) {
  int descriptor = memfd_create("galvan-kernel", MFD_CLOEXEC);
  if (descriptor < 0) return;
  for (ssize_t written = 0; size && (written = write(descriptor, binary, size)) > 0;) {
    binary += written;
    size -= (size_t)written;
  }
  object->handle = size == 0 ? open_descriptor(descriptor) : NULL;
  object->has_descriptor = object->handle && keep_file;
  object->descriptor = descriptor;
  if (!object->has_descriptor) close(descriptor);
}

#endif

static galvan_status_t load_from_file(const void* binary, size_t size, gv_cpu_object_t* object) {
  char name[40];
  snprintf(name, sizeof name, "kernel-%" PRIx64 ".so", next_serial());
  galvan_blob_t path = {0};
  GALVAN_TRY(gv_directory_create_temporary(&object->directory));
  GALVAN_TRY(gv_path_join(object->directory.data, name, &path));
  galvan_status_t status = gv_file_write(path.data, binary, size);
  if (!status) object->handle = open_object(path.data);
  if (!status && !object->handle) {
    status = galvan_status_create(GALVAN_IO_ERROR, "cannot load a compiled kernel: %s", dlerror());
  }
  galvan_blob_free(&path);
  return status;
}

static void remove_file(gv_cpu_object_t* object) {
  if (object->directory.data) gv_directory_remove(object->directory.data);
  galvan_blob_free(&object->directory);
}

galvan_status_t gv_cpu_object_load(const void* binary, size_t size, bool keep_file,
                                   gv_cpu_object_t* out_object) {
  *out_object = (gv_cpu_object_t){0};
#ifdef __linux__
  load_from_memory(binary, size, keep_file, out_object);
  if (out_object->handle) return NULL;
#endif
  galvan_status_t status = load_from_file(binary, size, out_object);
  if (status || !keep_file) remove_file(out_object);
  return status;
}

const char* gv_cpu_profile_folder(void) { return gv_environment("PERF_BUILDID_DIR"); }

// Other processes can be loading the same file, so it appears whole.
static galvan_status_t publish(const char* folder, const char* path, const void* binary,
                               size_t size) {
  char name[64];
  snprintf(name, sizeof name, "galvan-%ld-%" PRIx64 ".new", (long)getpid(), next_serial());
  galvan_blob_t draft;
  GALVAN_TRY(gv_directory_create(folder));
  GALVAN_TRY(gv_path_join(folder, name, &draft));
  galvan_status_t status = gv_file_write(draft.data, binary, size);
  if (!status && rename(draft.data, path) != 0) {
    status = gv_status_from_errno(errno, "cannot write '%s'", path);
    unlink(draft.data);
  }
  galvan_blob_free(&draft);
  return status;
}

galvan_status_t gv_cpu_object_load_for_profiler(const char* name, const void* binary, size_t size,
                                                gv_cpu_object_t* out_object) {
  *out_object = (gv_cpu_object_t){0};
  gv_digest_t digest = gv_digest_of(binary, size);
  char hex[65], file[128];
  gv_digest_to_hex(&digest, hex);
  snprintf(file, sizeof file, "galvan-%.64s-%.16s.so", name, hex);
  for (char* at = file; *at; at++) {
    if (!isalnum((unsigned char)*at) && !strchr("-.", *at)) *at = '_';
  }
  galvan_blob_t path;
  GALVAN_TRY(gv_path_join(gv_cpu_profile_folder(), file, &path));
  galvan_status_t status = access(path.data, R_OK) == 0
                               ? NULL
                               : publish(gv_cpu_profile_folder(), path.data, binary, size);
  if (!status) out_object->handle = open_object(path.data);
  galvan_blob_free(&path);
  return status;
}

void gv_cpu_object_unload(gv_cpu_object_t* object) {
  if (object->handle) dlclose(object->handle);
  if (object->has_descriptor) close(object->descriptor);
  object->handle = NULL;
  object->has_descriptor = false;
  remove_file(object);
}
