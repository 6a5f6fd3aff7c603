// The inside of a library. All but its kernels is immutable once it has been made.
#ifndef GALVAN_HAL_KERNELS_LIBRARY_H
#define GALVAN_HAL_KERNELS_LIBRARY_H

#include <pthread.h>

#include "base/refcount.h"
#include "hal/kernels/unit.h"
#include "library/formats/bundle.h"

typedef struct gv_entry_t {
  const galvan_kernel_info_t* info;
  const gv_unit_t* unit;
  bool is_parsed;  // The unit's module or AIR has it. Otherwise only the backend knows it.
} gv_entry_t;

struct galvan_library_t {
  gv_refcount_t references;  // Its kernels share this count.
  galvan_device_t* device;
  const galvan_family_t* profile;
  gv_arena_t arena;
  gv_text_t warnings;
  gv_bundle_t bundle;  // All zeros unless it was read from one.
  gv_unit_t* units;
  size_t unit_count;
  gv_entry_t* entries;
  size_t entry_count;
  gv_map_t entries_by_name;
  const galvan_constant_info_t** constants;
  size_t constant_count;

  pthread_mutex_t mutex;
  pthread_cond_t kernel_built;
  gv_map_t kernels;          // By their keys.
  gv_map_t specializations;  // See hal/kernels/generated.h.
};

// A library with no source, to own an imported kernel.
galvan_status_t gv_library_create_empty(galvan_device_t* device, galvan_library_t** out_library);

galvan_status_t gv_library_allocate_units(galvan_library_t* library, size_t count);

// Parses the source into `unit` and `arena`, and hands it to a backend that compiles whole
// libraries.
galvan_status_t gv_library_read_msl(const galvan_library_t* library, gv_arena_t* arena,
                                    gv_unit_t* unit, const gv_preprocess_input_t* input);

// link.c
galvan_status_t gv_library_link_units(galvan_library_t* library);
galvan_status_t gv_library_load_folder(galvan_device_t* device, const char* path,
                                       const galvan_library_options_t* options,
                                       galvan_library_t** out_library);

// Fills in the entry points, constants and warnings from the units.
galvan_status_t gv_library_index(galvan_library_t* library);

#endif  // GALVAN_HAL_KERNELS_LIBRARY_H
