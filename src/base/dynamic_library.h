// Shared libraries loaded at run time. They are never unloaded: GPU runtimes do not survive that.
#ifndef GALVAN_BASE_DYNAMIC_LIBRARY_H
#define GALVAN_BASE_DYNAMIC_LIBRARY_H

#include "galvan/status.h"

// Opens the first of `names`, which ends with NULL, that loads. UNAVAILABLE says why none did.
galvan_status_t gv_dynamic_library_open(const char* const* names, void** out_library);

// Where to store one symbol in a struct of function pointers.
typedef struct gv_symbol_t {
  const char* name;
  size_t offset;
  bool is_optional;  // Left NULL if the library lacks it.
} gv_symbol_t;

// Fills `table`. UNAVAILABLE names the first required symbol that is missing.
galvan_status_t gv_dynamic_library_bind(void* library, const gv_symbol_t* symbols, size_t count,
                                        void* table);

#endif  // GALVAN_BASE_DYNAMIC_LIBRARY_H
