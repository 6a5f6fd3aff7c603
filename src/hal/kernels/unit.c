#include "hal/kernels/unit.h"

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

galvan_status_t gv_unit_inline(const gv_unit_t* unit, galvan_blob_t* out_text) {
  gv_arena_t arena = {0};
  gv_reader_t reader = {&arena, unit->snapshot.bytes.data, unit->snapshot.bytes.size};
  gv_preprocess_input_t input;
  gv_snapshot_read(&reader, &input);
  galvan_status_t status = gv_reader_finish(&reader, "the source");
  if (!status) status = gv_msl_inline_includes(&input, out_text);
  gv_arena_free(&arena);
  return status;
}

void gv_unit_destroy(gv_unit_t* unit, galvan_device_t* device) {
  if (unit->is_loaded) {
    const galvan_backend_t* backend = gv_driver_backend(galvan_device_driver(device));
    backend->library_destroy(gv_device_state(device), unit->loaded.state);
  }
  galvan_blob_free(&unit->snapshot.bytes);
  if (unit->module) gv_module_destroy(unit->module);
}
