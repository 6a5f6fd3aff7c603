// The version of macOS. A program linked with an older SDK is told 10.16 for anything from 11 on,
// or 16 for 26, so the answer is only a lower bound. One file is never masked.
#include "galvan/os.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/status.h"
#include "drivers/metal/objc.h"

#define UNMASKED_PATH "/System/Library/CoreServices/.SystemVersionPlatform.plist"

static bool is_at_least(galvan_os_version_t version, uint32_t major, uint32_t minor) {
  return version.major > major || (version.major == major && version.minor >= minor);
}

static galvan_os_version_t ask_foundation(void) {
  void* pool = gv_objc_push();
  gv_id_t process = gv_send_process_info(gv_objc.objc_getClass("NSProcessInfo"));
  gv_ns_version_t told = gv_send_os_version(process);
  gv_objc_pop(pool);
#ifdef __ENVIRONMENT_IPHONE_OS_VERSION_MIN_REQUIRED__
  if (told.major <= 18) told.major -= 3;
#endif
  if (told.major == 10 && told.minor >= 16) return (galvan_os_version_t){11, 0, 0};
  if (told.major >= 16 && told.major < 26) told.major = 26;
  return (galvan_os_version_t){(uint32_t)told.major, (uint32_t)told.minor, (uint32_t)told.patch};
}

// All zeros if the property list has no version.
static galvan_os_version_t parse_property_list(const char* text) {
  uint32_t parts[3] = {0};
  const char* key = strstr(text, "<key>ProductVersion</key>");
  const char* value = key ? strstr(key, "<string>") : NULL;
  if (value) value += strlen("<string>");
  for (size_t i = 0; value && i < 3; ++i) {
    char* end;
    parts[i] = (uint32_t)strtoul(value, &end, 10);
    value = *end == '.' ? end + 1 : NULL;
  }
  return (galvan_os_version_t){parts[0], parts[1], parts[2]};
}

galvan_status_t gv_objc_read_version(galvan_os_version_t* out_version) {
  *out_version = ask_foundation();
#ifndef __ENVIRONMENT_IPHONE_OS_VERSION_MIN_REQUIRED__
  galvan_blob_t path, contents;
  GALVAN_TRY(gv_objc_system_path(UNMASKED_PATH, &path));
  galvan_status_t status = gv_file_read(path.data, 1 << 16, &contents);
  galvan_blob_free(&path);
  if (galvan_status_code(status) == GALVAN_RESOURCE_EXHAUSTED) return status;
  if (status) {
    galvan_status_free(status);  // A sandbox can hide the file: the lower bound stands.
    return NULL;
  }
  galvan_os_version_t unmasked = parse_property_list(contents.data);
  galvan_blob_free(&contents);
  if (is_at_least(unmasked, out_version->major, out_version->minor)) *out_version = unmasked;
#endif
  return NULL;
}

galvan_status_t galvan_macos_version(galvan_os_version_t* out_version) {
  GV_REQUIRE(out_version);
  *out_version = (galvan_os_version_t){0};
  GALVAN_TRY(gv_objc_load());
  *out_version = gv_objc.version;
  return NULL;
}

bool galvan_macos_at_least(uint32_t major, uint32_t minor) {
  galvan_os_version_t version;
  galvan_status_t status = galvan_macos_version(&version);
  bool result = !status && is_at_least(version, major, minor);
  galvan_status_free(status);
  return result;
}
