// The first level of reflection: what a module's tokens say of its entry points and constants.
#ifndef GALVAN_MSL_SCAN_REFLECT_H
#define GALVAN_MSL_SCAN_REFLECT_H

#include "msl/scan/evaluate.h"
#include "msl/scan/module.h"

// The parameters that the host binds, with those in a struct that the kernel takes by value.
typedef struct gv_signature_t {
  GV_LIST(const galvan_parameter_t*) parameters;
} gv_signature_t;

typedef struct gv_scanned_entry_t {
  galvan_kernel_info_t info;
  const gv_declaration_t* definition;
  const gv_declaration_t* instantiation;  // NULL unless the definition is a template.
  const gv_signature_t* signature;
} gv_scanned_entry_t;

typedef struct gv_function_constant_t {
  galvan_constant_info_t info;
  const gv_declaration_t* declaration;
} gv_function_constant_t;

struct gv_module_t {
  gv_msl_context_t context;
  gv_preprocessed_t source;
  gv_outline_t outline;
  GV_LIST(gv_scanned_entry_t*) entries;
  gv_map_t entries_by_name;
  GV_LIST(const gv_function_constant_t*) constants;
  GV_LIST(const gv_atom_t*) promised;  // Names that it declares without a definition.
};

// entries.c and function_constants.c
void gv_reflect_entries(gv_module_t* module, gv_evaluator_t* evaluator);
void gv_reflect_constants(gv_module_t* module, gv_evaluator_t* evaluator);

// Leaves the pass with NOT_FOUND if there is no such entry point.
const gv_scanned_entry_t* gv_find_entry(gv_msl_context_t* context, const gv_module_t* module,
                                        const char* name);

// signature.c: reads the parameters in the parentheses at `open`.
gv_signature_t* gv_reflect_signature(gv_evaluator_t* evaluator, uint32_t open);

// What the alias named at `name` stands for, as tokens; empty if it is no alias.
gv_range_t gv_aliased_type(gv_evaluator_t* evaluator, uint32_t name);

// linkage.c
void gv_find_promised(gv_module_t* module);

// assertions.c
void gv_warn_of_idle_assertions(gv_module_t* module);

// features.c: what naming the token at `at` asks of a device.
galvan_features_t gv_features_of_name(const gv_outline_t* outline, uint32_t at);

#endif  // GALVAN_MSL_SCAN_REFLECT_H
