// A target's stdlib/, parsed once and then shared by all translations.
#ifndef GALVAN_MSL_TARGET_LIBRARY_H
#define GALVAN_MSL_TARGET_LIBRARY_H

#include "msl/translate.h"
#include "msl/unit.h"

// Beside the GV_USES_ bits: the result depends on which lanes make the call together.
enum { GV_JOINS_LANES = 1 << 15 };

typedef struct gv_target_library_t {
  struct gv_target_library_t* next;
  const char* key;
  gv_msl_context_t context;
  gv_unit_t unit;
  uint16_t* uses;  // By declaration: all that it reaches of the target's primitives.
} gv_target_library_t;

// The result lives as long as the translator.
galvan_status_t gv_translator_library(gv_translator_t* translator, const gv_target_t* target,
                                      const gv_target_library_t** out_library);

#endif  // GALVAN_MSL_TARGET_LIBRARY_H
