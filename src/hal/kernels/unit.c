#include "hal/kernels/unit.h"

#include <stdio.h>

#include "base/memory.h"
#include "base/status.h"
#include "hal/devices/device.h"
#include "hal/devices/driver.h"

galvan_status_t gv_unit_parse(gv_unit_t* unit, const gv_preprocess_input_t* input) {
  unit->math = input->options->math;
  unit->std = input->options->std;
  unit->debug = input->options->debug;
  GALVAN_TRY(gv_module_create(input, &unit->module));
  return gv_snapshot_take(input->options, gv_module_source(unit->module), &unit->snapshot);
}

galvan_status_t gv_unit_load(gv_unit_t* unit, galvan_device_t* device,
                             const galvan_backend_source_t* source) {
  const galvan_backend_t* backend = gv_driver_backend(galvan_device_driver(device));
  unit->math = source->math;
  GALVAN_TRY(backend->library_load(gv_device_state(device), source, &unit->loaded));
  unit->is_loaded = true;
  return NULL;
}

// One source that includes each of several. A header that they share is one file in it.
typedef struct whole_t {
  gv_arena_t* arena;
  gv_source_file_t file;
  gv_text_t text;
  gv_map_t files;  // By path.
  gv_inclusion_t* inclusions;
  size_t count, capacity;
} whole_t;

static bool add_inclusion(whole_t* whole, gv_inclusion_t inclusion) {
  const char* path = inclusion.file->path;
  const gv_source_file_t* known = gv_map_get(&whole->files, path, strlen(path));
  if (known) inclusion.file = known;
  if (!gv_map_put(&whole->files, path, strlen(path), (void*)inclusion.file) ||
      !gv_reserve(&whole->inclusions, &whole->capacity, whole->count + 1, sizeof inclusion)) {
    return false;
  }
  whole->inclusions[whole->count++] = inclusion;
  return true;
}

static bool add_part(whole_t* whole, const gv_preprocess_input_t* part) {
  char name[32];
  snprintf(name, sizeof name, "\"part %zu\"", whole->count);
  gv_text_format(&whole->text, "#include %s\n", name);
  const gv_source_file_t file = {part->options->path, part->text, part->size};
  const gv_inclusion_t own = {&whole->file, gv_arena_string(whole->arena, name),
                              (const void*)gv_arena_copy(whole->arena, &file, sizeof file)};
  bool has_room = own.name && own.file && add_inclusion(whole, own);
  for (size_t i = 0; has_room && i < part->recorded_count; i++) {
    has_room = add_inclusion(whole, part->recorded[i]);
  }
  return has_room && !whole->text.failed;
}

// The unit's own text comes last, so that its partners' definitions are known in it.
static galvan_status_t inline_all(gv_reader_t* reader, const gv_preprocess_input_t* own,
                                  galvan_blob_t* out_text) {
  whole_t whole = {reader->arena, {"<library>"}};
  bool has_room = true;
  while (has_room && reader->left) {
    gv_preprocess_input_t part;
    gv_snapshot_read(reader, &part);
    has_room = !reader->is_out_of_memory && add_part(&whole, &part);
  }
  has_room = has_room && add_part(&whole, own);
  galvan_library_options_t options = *own->options;
  options.path = whole.file.path;
  const gv_preprocess_input_t input = {whole.text.data, whole.text.size, &options, whole.inclusions,
                                       whole.count};
  galvan_status_t status = has_room ? gv_msl_inline_includes(&input, out_text) : gv_out_of_memory();
  gv_text_free(&whole.text);
  gv_map_free(&whole.files);
  gv_free(whole.inclusions);
  return status;
}

galvan_status_t gv_unit_inline(const gv_unit_t* unit, galvan_blob_t* out_text) {
  gv_arena_t arena = {0};
  const galvan_blob_t* source = &gv_unit_source(unit)->bytes;
  gv_reader_t reader = {&arena, source->data, source->size};
  gv_preprocess_input_t input;
  gv_snapshot_read(&reader, &input);
  galvan_status_t status = reader.is_out_of_memory ? gv_out_of_memory()
                           : reader.left           ? inline_all(&reader, &input, out_text)
                                                   : gv_msl_inline_includes(&input, out_text);
  gv_arena_free(&arena);
  return status;
}

void gv_unit_destroy(gv_unit_t* unit, galvan_device_t* device) {
  if (unit->is_loaded) {
    const galvan_backend_t* backend = gv_driver_backend(galvan_device_driver(device));
    backend->library_destroy(gv_device_state(device), unit->loaded.state);
  }
  galvan_blob_free(&unit->snapshot.bytes);
  galvan_blob_free(&unit->linked.bytes);
  if (unit->module) gv_module_destroy(unit->module);
}
