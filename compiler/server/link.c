// lld takes paths, so its inputs are files in memory, and its output is its standard output.
#include "server/link.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/status.h"
#include "base/strings.h"
#include "server/bridge.h"

// macOS loads no library that does not name this one.
static const char system_library[] =
    "--- !tapi-tbd\n"
    "tbd-version: 4\n"
    "targets: [ x86_64-macos, arm64-macos ]\n"
    "install-name: /usr/lib/libSystem.B.dylib\n"
    "...\n";

typedef struct file_t {
  int descriptor;
  char path[32];
} file_t;

static galvan_status_t create_file(const char* data, size_t size, file_t* out_file) {
  out_file->descriptor = memfd_create("galvan-link", 0);
  if (out_file->descriptor < 0 || write(out_file->descriptor, data, size) != (ssize_t)size) {
    return gv_status_from_errno(errno, "the compiler cannot make a file in memory");
  }
  snprintf(out_file->path, sizeof out_file->path, "/proc/self/fd/%d", out_file->descriptor);
  return NULL;
}

// The loader finds the C library's symbols in the host.
static galvan_status_t link_elf(const file_t* object) {
  const char* arguments[] = {"ld.lld", "--threads=1", "-shared",        "-Bsymbolic",
                             "-znow",  "-O0",         "--eh-frame-hdr", "--hash-style=gnu",
                             "-o",     "-",           object->path};
  return gv_bridge_link(false, arguments, GV_COUNT(arguments));
}

static galvan_status_t link_mach_o(const file_t* object, const char* triple) {
  file_t system;
  GALVAN_TRY(create_file(system_library, strlen(system_library), &system));
  const char* arch = gv_starts_with(triple, "x86_64") ? "x86_64" : "arm64";
  // clang-format off
  const char* arguments[] = {"ld64.lld", "--threads=1", "-dylib", "-arch", arch,
                             "-platform_version", "macos", "11.0", "11.0",
                             "-install_name", "kernel", "-undefined", "dynamic_lookup",
                             "-o", "-", object->path, system.path};
  // clang-format on
  return gv_bridge_link(true, arguments, GV_COUNT(arguments));
}

galvan_status_t gv_link(const galvan_blob_t* object, const char* triple,
                        galvan_blob_t* out_shared) {
  file_t input;
  file_t output;
  GALVAN_TRY(create_file(object->data, object->size, &input));
  GALVAN_TRY(create_file("", 0, &output));
  if (dup2(output.descriptor, STDOUT_FILENO) < 0) return gv_status_from_errno(errno, "cannot link");
  GALVAN_TRY(strstr(triple, "-apple-") ? link_mach_o(&input, triple) : link_elf(&input));
  return gv_file_read(output.path, (size_t)1 << 30, out_shared);
}
