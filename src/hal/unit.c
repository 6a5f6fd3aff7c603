#include "hal/unit.h"

#include "base/memory.h"
#include "hal/device.h"
#include "hal/driver.h"

static galvan_status_t copy_defines(gv_unit_t* unit, gv_arena_t* arena,
                                    const galvan_library_options_t* options) {
  const char** defines = gv_arena_allocate_array(arena, options->define_count, sizeof *defines);
  if (!defines) return gv_out_of_memory();
  for (size_t i = 0; i < options->define_count; i++) {
    defines[i] = gv_arena_string(arena, options->defines[i]);
    if (!defines[i]) return gv_out_of_memory();
  }
  unit->defines = defines;
  unit->define_count = options->define_count;
  return NULL;
}

size_t gv_unit_file_index(const gv_unit_t* unit, const gv_source_file_t* file) {
  size_t index = 0;
  while (index < unit->file_count && unit->files[index] != file) index++;
  return index;
}

static galvan_status_t list_files(gv_unit_t* unit, gv_arena_t* arena) {
  const gv_preprocessed_t* source = gv_module_source(unit->module);
  const gv_source_file_t** files =
      gv_arena_allocate_array(arena, 2 * source->inclusion_count + 1, sizeof *files);
  if (!files) return gv_out_of_memory();
  unit->files = files;
  files[unit->file_count++] = source->main_file;
  for (size_t i = 0; i < source->inclusion_count; i++) {
    const gv_source_file_t* pair[] = {source->inclusions[i].includer, source->inclusions[i].file};
    for (size_t j = 0; j < 2; j++) {
      if (gv_unit_file_index(unit, pair[j]) == unit->file_count)
        files[unit->file_count++] = pair[j];
    }
  }
  return NULL;
}

static gv_digest_t digest_inputs(const gv_unit_t* unit) {
  gv_hash_t hash;
  gv_hash_begin(&hash);
  gv_hash_number(&hash, unit->math);
  gv_hash_number(&hash, unit->debug);
  gv_hash_number(&hash, unit->define_count);
  for (size_t i = 0; i < unit->define_count; i++) gv_hash_string(&hash, unit->defines[i]);
  gv_hash_number(&hash, unit->file_count);
  for (size_t i = 0; i < unit->file_count; i++) {
    gv_hash_string(&hash, unit->files[i]->path);
    gv_hash_number(&hash, unit->files[i]->size);
    gv_hash_bytes(&hash, unit->files[i]->text, unit->files[i]->size);
  }
  const gv_preprocessed_t* source = gv_module_source(unit->module);
  for (size_t i = 0; i < source->inclusion_count; i++) {
    gv_hash_string(&hash, source->inclusions[i].includer->path);
    gv_hash_string(&hash, source->inclusions[i].name);
    gv_hash_string(&hash, source->inclusions[i].file->path);
  }
  return gv_hash_end(&hash);
}

galvan_status_t gv_unit_parse(gv_unit_t* unit, gv_arena_t* arena,
                              const gv_preprocess_input_t* input) {
  unit->math = input->options->math;
  unit->debug = input->options->debug;
  GALVAN_TRY(gv_module_create(input, &unit->module));
  GALVAN_TRY(copy_defines(unit, arena, input->options));
  GALVAN_TRY(list_files(unit, arena));
  unit->digest = digest_inputs(unit);
  return NULL;
}

galvan_status_t gv_unit_load(gv_unit_t* unit, galvan_device_t* device,
                             const galvan_backend_source_t* source) {
  const galvan_backend_t* backend = gv_driver_backend(galvan_device_driver(device));
  unit->math = source->math;
  GALVAN_TRY(backend->library_load(gv_device_state(device), source, &unit->loaded));
  unit->is_loaded = true;
  return NULL;
}

galvan_status_t gv_unit_inline(const gv_unit_t* unit, galvan_blob_t* out_text) {
  static const gv_inclusion_t none[1];
  const gv_preprocessed_t* source = gv_module_source(unit->module);
  galvan_library_options_t options = {.path = source->main_file->path,
                                      .defines = unit->defines,
                                      .define_count = unit->define_count};
  gv_preprocess_input_t input = {.text = source->main_file->text,
                                 .size = source->main_file->size,
                                 .options = &options,
                                 .recorded = source->inclusion_count ? source->inclusions : none,
                                 .recorded_count = source->inclusion_count};
  return gv_msl_inline_includes(&input, out_text);
}

void gv_unit_destroy(gv_unit_t* unit, galvan_device_t* device) {
  if (unit->is_loaded) {
    const galvan_backend_t* backend = gv_driver_backend(galvan_device_driver(device));
    backend->library_destroy(gv_device_state(device), unit->loaded.state);
  }
  if (unit->module) gv_module_destroy(unit->module);
}
