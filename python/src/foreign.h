// The fast path's quick look at other libraries' arrays. Whatever is not plain gives false, perhaps
// with an exception set, and is left to Python.
#ifndef GALVAN_PYTHON_FOREIGN_H
#define GALVAN_PYTHON_FOREIGN_H

#include "core.h"

// Which arrays will do.
typedef struct gv_wanted_t {
  int device_type, device_id;  // DLPack's.
  bool needs_width;            // If not, it can be left at 1.
  bool takes_strides;          // Any that are not negative. If not, it must be contiguous.
} gv_wanted_t;

// An array with at least one dimension and one element.
typedef struct gv_foreign_t {
  void* data;
  uint64_t size;  // Up to the end of its last element.
  gv_elements_t elements;
  const DLPackExchangeAPI* producer;  // Knows the stream that the array is on; NULL for NumPy.
} gv_foreign_t;

bool gv_foreign_describe(PyObject* value, gv_wanted_t wanted, gv_foreign_t* out_array);

// What must hear of work on `array`, or NULL if Python has named nothing for its type. It takes the
// arrays that are read, those that are written, and whether the kernel is compile_shader's.
PyObject* gv_foreign_listener(PyObject* array);

#endif  // GALVAN_PYTHON_FOREIGN_H
