// Evaluates the integer expressions in attributes: literals, operators, casts, enumerators,
// constants and a template's parameters.
#ifndef GALVAN_MSL_SCAN_EVALUATE_H
#define GALVAN_MSL_SCAN_EVALUATE_H

#include "msl/scan/outline.h"

typedef struct gv_evaluator_t {
  gv_msl_context_t* context;
  const gv_outline_t* outline;
  // Steps left for all evaluations together, so that no source takes more than linear time.
  size_t budget;
  const gv_namespace_t* scope;
  gv_range_t template_parameters;
  gv_range_t template_arguments;
  bool used_template;  // Set when a template's parameter is named.
} gv_evaluator_t;

// Takes `steps` from the budget, if it has them.
bool gv_evaluator_spend(gv_evaluator_t* evaluator, size_t steps);

bool gv_evaluate(gv_evaluator_t* evaluator, gv_range_t expression, int64_t* out_value);

// The declaration that the name whose last identifier is at `name` most likely means, or NULL.
const gv_naming_t* gv_look_up(gv_evaluator_t* evaluator, uint32_t name);

// Reads an integer literal, with any suffix. Returns false for any other number.
bool gv_parse_integer(const char* text, uint64_t* out_value);

#endif  // GALVAN_MSL_SCAN_EVALUATE_H
