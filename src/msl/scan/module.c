#include "msl/scan/module.h"

#include "base/memory.h"
#include "msl/scan/attributes.h"
#include "msl/scan/reflect.h"

typedef struct creation_t {
  const gv_preprocess_input_t* input;
  gv_module_t* module;
} creation_t;

static void parse(gv_msl_context_t* context, void* argument) {
  const creation_t* creation = argument;
  gv_module_t* module = creation->module;
  module->source = gv_msl_preprocess(context, creation->input);
  gv_outline_match(context, &module->source, &module->outline);
  gv_outline_split(context, &module->outline);
  gv_warn_of_attributes(context, &module->outline);
  gv_warn_of_idle_assertions(module);
  // Real sources need less than one step for each token.
  gv_evaluator_t evaluator = {context, &module->outline,
                              .budget = 1000000 + 32 * module->source.count};
  gv_reflect_constants(module, &evaluator);
  gv_reflect_entries(module, &evaluator);
  gv_find_promised(module);
}

galvan_status_t gv_module_create(const gv_preprocess_input_t* input, gv_module_t** out_module) {
  *out_module = NULL;
  gv_module_t* module = gv_allocate(sizeof(*module));
  if (!module) return gv_out_of_memory();
  galvan_status_t status = gv_msl_run(&module->context, parse, &(creation_t){input, module});
  if (status) {
    gv_module_destroy(module);
    return status;
  }
  *out_module = module;
  return NULL;
}

void gv_module_destroy(gv_module_t* module) {
  if (!module) return;
  gv_map_free(&module->entries_by_name);
  gv_msl_context_free(&module->context);
  gv_free(module);
}

const gv_preprocessed_t* gv_module_source(const gv_module_t* module) { return &module->source; }

const char* gv_module_warnings(const gv_module_t* module) {
  return gv_text_get(&module->context.warnings);
}

const galvan_kernel_info_t* gv_module_entry_at(const gv_module_t* module, size_t index) {
  return index < module->entries.count ? &module->entries.items[index]->info : NULL;
}

const galvan_constant_info_t* gv_module_constant_at(const gv_module_t* module, size_t index) {
  return index < module->constants.count ? &module->constants.items[index]->info : NULL;
}
