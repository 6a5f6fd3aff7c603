// A unit: one source of a library, with everything that decides what it compiles to.
#ifndef GALVAN_HAL_KERNELS_UNIT_H
#define GALVAN_HAL_KERNELS_UNIT_H

#include "galvan/backend.h"
#include "library/formats/metallib.h"
#include "library/formats/snapshot.h"
#include "msl/scan/module.h"
#include "spirv/notes.h"

typedef struct gv_unit_t {
  gv_module_t* module;  // NULL if only the backend can read the source.
  gv_metallib_t* air;   // In place of a module, for Apple's compiled code.
  galvan_math_t math;
  galvan_std_t std;
  bool debug;
  gv_snapshot_t snapshot;
  // The other units that may define what this one only declares. If there are any, `linked` has all
  // their snapshots after this one's.
  const struct gv_unit_t** partners;
  size_t partner_count;
  gv_snapshot_t linked;
  const galvan_constant_info_t* const* constants;  // Set by gv_library_index.
  size_t constant_count;
  gv_notes_t notes;
  const char *text, *path;  // Kept only if the notes have constants; the path also for AIR.
  bool is_loaded;
  galvan_backend_library_t loaded;  // By a backend that compiles whole libraries.
} gv_unit_t;

galvan_status_t gv_unit_parse(gv_unit_t* unit, const gv_preprocess_input_t* input);

// Hands the source to the device's backend, which must have `library_load`.
galvan_status_t gv_unit_load(gv_unit_t* unit, galvan_device_t* device,
                             const galvan_backend_source_t* source);

// What the compiler gets for one of its kernels.
static inline const gv_snapshot_t* gv_unit_source(const gv_unit_t* unit) {
  return unit->partner_count ? &unit->linked : &unit->snapshot;
}

// The parsed source with its defines and includes written into it, after those of its partners.
galvan_status_t gv_unit_inline(const gv_unit_t* unit, galvan_blob_t* out_text);

// All zeros is a unit too. `device` is that of gv_unit_load, if any.
void gv_unit_destroy(gv_unit_t* unit, galvan_device_t* device);

#endif  // GALVAN_HAL_KERNELS_UNIT_H
