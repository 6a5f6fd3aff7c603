#include "hal/kernels/air.h"

#include <unistd.h>

#include "base/memory.h"
#include "base/status.h"
#include "hal/kernels/check.h"

// To the compiler, AIR is a source that includes nothing.
static galvan_status_t take_snapshot(const gv_unit_t* unit, const char* bitcode, size_t size,
                                     gv_snapshot_t* out_snapshot) {
  const gv_source_file_t file = {unit->path, bitcode, size};
  return gv_snapshot_take(
      &(galvan_library_options_t){.math = GALVAN_MATH_SAFE, .debug = unit->debug},
      &(gv_preprocessed_t){.main_file = &file}, out_snapshot);
}

static galvan_status_t ask_for_list(galvan_library_t* library) {
  gv_request_t request = {.task = GV_TASK_LIST};
  gv_metallib_t* file = library->units->air;
  GALVAN_TRY(take_snapshot(library->units, file->data, file->size, &request.source));
  galvan_blob_t list = {0};
  galvan_status_t status = gv_ask_compiler(&request, &list);
  if (!status) status = gv_air_read_list(file, &library->arena, list);
  galvan_blob_free(&list);
  galvan_blob_free(&request.source.bytes);
  return status;
}

galvan_status_t gv_air_read(galvan_library_t* library, gv_metallib_t file,
                            const galvan_library_options_t* options) {
  gv_arena_t* arena = &library->arena;
  gv_metallib_t* kept = (void*)gv_arena_copy(arena, &file, sizeof file);
  galvan_status_t status = kept ? gv_library_allocate_units(library, 1) : gv_out_of_memory();
  if (status && !file.data) close(file.descriptor);
  if (status || !kept) return status;
  *library->units =
      (gv_unit_t){.air = kept,
                  .math = GALVAN_MATH_SAFE,
                  .debug = options->debug,
                  .path = gv_arena_string(arena, options->path ? options->path : "<source>")};
  const char* copy = file.data ? gv_arena_copy(arena, file.data, file.size) : "";
  if (!copy || !library->units->path) return gv_out_of_memory();
  if (file.data) kept->data = copy;
  if (options->define_count) {
    return galvan_status_create(GALVAN_INVALID_ARGUMENT,
                                "this library is compiled already, so '%s' cannot be defined",
                                options->defines[0]);
  }
  status = file.data && gv_air_is_one(file.data, file.size) ? ask_for_list(library)
                                                            : gv_metallib_list(kept, arena);
  return galvan_status_annotate(status, "while reading '%s'", library->units->path);
}

galvan_status_t gv_air_extract(const galvan_library_t* library, gv_arena_t* arena,
                               const gv_entry_t** entry) {
  const gv_air_function_t* function = (const gv_air_function_t*)(*entry)->info;
  gv_unit_t* unit = (void*)gv_arena_copy(arena, library->units, sizeof *unit);
  gv_entry_t* own = (void*)gv_arena_copy(arena, *entry, sizeof *own);
  if (!unit || !own) return gv_out_of_memory();
  const char* bitcode = NULL;
  gv_snapshot_t snapshot;
  GALVAN_TRY(gv_metallib_bitcode(unit->air, function, arena, &bitcode));
  GALVAN_TRY(take_snapshot(unit, bitcode, function->size, &snapshot));
  unit->snapshot = snapshot;
  unit->snapshot.bytes.data = gv_arena_copy(arena, snapshot.bytes.data, snapshot.bytes.size);
  galvan_blob_free(&snapshot.bytes);
  unit->constants = function->info.constants;
  unit->constant_count = function->info.constant_count;
  own->unit = unit;
  *entry = own;
  return unit->snapshot.bytes.data ? NULL : gv_out_of_memory();
}

void gv_air_close(galvan_library_t* library) {
  const gv_metallib_t* file = library->unit_count ? library->units->air : NULL;
  if (file && !file->data) close(file->descriptor);
}
