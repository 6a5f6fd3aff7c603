// The fast path's quick look at other libraries' arrays. Whatever is not plain gives false, perhaps
// with an exception set, and is left to Python.
#ifndef GALVAN_PYTHON_FOREIGN_H
#define GALVAN_PYTHON_FOREIGN_H

#include "core.h"
#include "dlpack.h"

// A contiguous array with at least one dimension and one element.
typedef struct gv_foreign_t {
  void* data;
  gv_elements_t elements;
  const gv_dl_exchange_t* producer;  // Knows the stream that the array is on; NULL for NumPy.
  PyObject* will_write;              // To call with the array before work changes it, or NULL.
} gv_foreign_t;

// Succeeds only for an array on the given DLPack device.
bool gv_foreign_describe(PyObject* value, int device_type, int device_id, gv_foreign_t* out_array);

#endif  // GALVAN_PYTHON_FOREIGN_H
