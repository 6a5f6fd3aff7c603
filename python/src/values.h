// Python's numbers, lists and dicts, laid out as the types that a kernel declares.
#ifndef GALVAN_PYTHON_VALUES_H
#define GALVAN_PYTHON_VALUES_H

#include "core.h"

// Where a value is within an argument. It becomes text only for an error.
typedef struct gv_path_t {
  const struct gv_path_t* parent;
  const char* member;  // Or NULL, for the item `index` of a list.
  Py_ssize_t index;
  PyObject* label;  // Of the argument, if there is no parent.
} gv_path_t;

typedef struct gv_packer_t gv_packer_t;
struct gv_packer_t {
  char* data;  // Zeros, to begin with.
  // Takes each pointer, texture and sampler that is not None. If it fails, so does the packing.
  bool (*take_address)(gv_packer_t* packer, const galvan_type_t* type, PyObject* value,
                       size_t offset, const gv_path_t* path);
  void* context;
};

enum { GV_JUST_ONE = -1 };

// The number of elements in a list for a pointer, or GV_JUST_ONE.
Py_ssize_t gv_count_values(const galvan_parameter_t* parameter, PyObject* value);

// Each raises and returns false for a value that does not suit. `count` is gv_count_values's.
bool gv_pack(gv_packer_t* packer, const galvan_parameter_t* parameter, PyObject* value,
             Py_ssize_t count, PyObject* label);
bool gv_pack_number(galvan_scalar_t scalar, PyObject* value, void* data, const gv_path_t* path);

bool gv_points_to_const(const galvan_type_t* pointer);

#endif  // GALVAN_PYTHON_VALUES_H
