#include "launch/source.h"

#include <string.h>

#include "options/outputs.h"
#include "support/files.h"
#include "support/messages.h"

static size_t loaded_count;

size_t cli_count_loaded(void) { return loaded_count; }

static void check_include(void* user_data, const char* path) {
  galvan_status_t* clash = user_data;
  if (!*clash) *clash = cli_outputs_check_input(path);
}

static galvan_status_t load(const char* path, galvan_device_t* device,
                            galvan_library_options_t settings, galvan_library_t** out_library) {
  if (strcmp(path, "-") != 0) return galvan_library_load(device, path, &settings, out_library);
  unsigned char* source;
  size_t size;
  settings.path = "<stdin>";
  GALVAN_TRY(cli_read_file(path, &source, &size));
  return galvan_library_create(device, source, size, &settings, out_library);
}

galvan_status_t cli_load_library(const cli_options_t* options, const char* path,
                                 galvan_device_t* device, galvan_library_t** out_library) {
  galvan_status_t clash = NULL;
  galvan_library_options_t settings = {
      .struct_size = sizeof(settings),
      .include_directories = options->include_directories.items,
      .include_directory_count = options->include_directories.count,
      .defines = options->defines.items,
      .define_count = options->defines.count,
      .math = options->math,
      .std = options->std,
      .profile = options->profile,
      .debug = options->debug,
      .on_include = check_include,
      .on_include_user_data = (void*)&clash,
  };
  *out_library = NULL;
  galvan_status_t status = load(path, device, settings, out_library);
  if (clash) {
    galvan_status_free(status);
    galvan_library_release(*out_library);
    *out_library = NULL;
    return clash;
  }
  if (status) return status;
  ++loaded_count;
  const char* warnings = galvan_library_warnings(*out_library);
  if (*warnings) cli_note(warnings);
  return NULL;
}

galvan_status_t cli_create_driver(const char* target, galvan_driver_t** out_driver) {
  const galvan_backend_t* backend = galvan_backend_find(target);
  if (backend) return galvan_driver_create(backend, NULL, out_driver);
  return galvan_status_create(GALVAN_UNAVAILABLE, "this build has no '%s' driver", target);
}

const char* cli_target_of_arch(const char* arch) {
  return strncmp(arch, "sm_", 3) == 0 || strncmp(arch, "compute_", 8) == 0 ? "cuda" : "cpu";
}
