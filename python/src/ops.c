// The built-in operations. Each records into a command buffer whose lock the caller holds.
#include <galvan/ops.h>

#include "core.h"

// From (range or None, scalar, shape, strides, start).
static int to_tensor(PyObject* tuple, void* out) {
  galvan_tensor_t* tensor = out;
  *tensor = (galvan_tensor_t){0};
  PyObject* range = NULL;
  PyObject* shape = NULL;
  PyObject* strides = NULL;
  int scalar = 0;
  if (!PyArg_ParseTuple(tuple, "OiO!O!O&", &range, &scalar, &PyTuple_Type, &shape, &PyTuple_Type,
                        &strides, gv_to_u64, &tensor->start) ||
      (range != Py_None && !gv_to_range(range, &tensor->range))) {
    return 0;
  }
  tensor->scalar = (galvan_scalar_t)scalar;
  tensor->rank = (uint32_t)PyTuple_Size(shape);  // The runtime refuses one that is too high.
  for (uint32_t i = 0; i < tensor->rank && i < GALVAN_MAX_RANK; i++) {
    PyObject* stride = PyTuple_GetItem(strides, i);
    if (!stride || !gv_to_u64(PyTuple_GetItem(shape, i), &tensor->shape[i])) return 0;
    tensor->strides[i] = PyLong_AsLongLong(stride);
    if (PyErr_Occurred()) return 0;
  }
  return 1;
}

typedef struct indices_t {
  galvan_tensor_t tensors[GALVAN_MAX_RANK];
  const galvan_tensor_t* pointers[GALVAN_MAX_RANK];
  size_t count;
} indices_t;

// From a tuple of tensors, with None for a whole dimension.
static int to_indices(PyObject* tuple, void* out) {
  indices_t* indices = out;
  Py_ssize_t count = PyTuple_Size(tuple);
  if (count > GALVAN_MAX_RANK) PyErr_SetString(PyExc_IndexError, "too many indices");
  if (PyErr_Occurred()) return 0;
  for (Py_ssize_t i = 0; i < count; i++) {
    PyObject* item = PyTuple_GetItem(tuple, i);
    indices->pointers[i] = item == Py_None ? NULL : &indices->tensors[i];
    if (item != Py_None && !to_tensor(item, &indices->tensors[i])) return 0;
  }
  indices->count = (size_t)count;
  return 1;
}

static PyObject* ops_create(PyObject* Py_UNUSED(module), PyObject* handle) {
  galvan_device_t* device = gv_unwrap(handle, GV_DEVICE);
  if (!device) return NULL;
  galvan_ops_t* ops = NULL;
  galvan_status_t status = galvan_ops_create(device, NULL, &ops);
  return gv_handle(status, GV_OPS, ops);
}

static PyObject* ops_gather_shape(PyObject* Py_UNUSED(module), PyObject* arguments) {
  galvan_tensor_t source;
  indices_t at;
  if (!PyArg_ParseTuple(arguments, "O&O&", to_tensor, &source, to_indices, &at)) return NULL;
  galvan_tensor_t result;
  galvan_status_t status = galvan_ops_gather_result(&source, at.pointers, at.count, &result);
  if (status) return gv_raise(status);
  PyObject* shape = PyList_New(0);
  for (uint32_t i = 0; shape && i < result.rank; i++) {
    gv_append(&shape, PyLong_FromUnsignedLongLong(result.shape[i]));
  }
  return shape;
}

static PyObject* ops_copy(PyObject* Py_UNUSED(module), PyObject* arguments) {
  galvan_ops_t* ops = NULL;
  galvan_command_buffer_t* commands = NULL;
  galvan_tensor_t source;
  galvan_tensor_t target;
  if (!PyArg_ParseTuple(arguments, "O&O&O&O&", gv_to_ops, &ops, gv_to_commands, &commands,
                        to_tensor, &source, to_tensor, &target)) {
    return NULL;
  }
  galvan_status_t status = NULL;
  GV_UNLOCKED(status, galvan_ops_copy(ops, commands, &source, &target));
  return gv_none_or_raise(status);
}

static PyObject* ops_gather(PyObject* Py_UNUSED(module), PyObject* arguments) {
  galvan_ops_t* ops = NULL;
  galvan_command_buffer_t* commands = NULL;
  galvan_tensor_t source;
  galvan_tensor_t result;
  indices_t at;
  if (!PyArg_ParseTuple(arguments, "O&O&O&O&O&", gv_to_ops, &ops, gv_to_commands, &commands,
                        to_tensor, &source, to_indices, &at, to_tensor, &result)) {
    return NULL;
  }
  galvan_status_t status = NULL;
  GV_UNLOCKED(status, galvan_ops_gather(ops, commands, &source, at.pointers, at.count, &result));
  return gv_none_or_raise(status);
}

static PyObject* ops_index_put(PyObject* Py_UNUSED(module), PyObject* arguments) {
  galvan_ops_t* ops = NULL;
  galvan_command_buffer_t* commands = NULL;
  galvan_tensor_t target;
  galvan_tensor_t values;
  indices_t at;
  int accumulate = 0;
  if (!PyArg_ParseTuple(arguments, "O&O&O&O&O&p", gv_to_ops, &ops, gv_to_commands, &commands,
                        to_tensor, &target, to_indices, &at, to_tensor, &values, &accumulate)) {
    return NULL;
  }
  galvan_status_t status = NULL;
  GV_UNLOCKED(status, galvan_ops_index_put(ops, commands, &target, at.pointers, at.count, &values,
                                           accumulate));
  return gv_none_or_raise(status);
}

static PyObject* ops_matmul(PyObject* Py_UNUSED(module), PyObject* arguments) {
  galvan_ops_t* ops = NULL;
  galvan_command_buffer_t* commands = NULL;
  galvan_tensor_t a;
  galvan_tensor_t b;
  galvan_tensor_t c;
  float alpha = 0;
  float beta = 0;
  if (!PyArg_ParseTuple(arguments, "O&O&fO&O&fO&", gv_to_ops, &ops, gv_to_commands, &commands,
                        &alpha, to_tensor, &a, to_tensor, &b, &beta, to_tensor, &c)) {
    return NULL;
  }
  galvan_status_t status = NULL;
  GV_UNLOCKED(status, galvan_ops_matmul(ops, commands, alpha, &a, &b, beta, &c));
  return gv_none_or_raise(status);
}

PyMethodDef gv_ops_functions[] = {
    {"ops_create", ops_create, METH_O},
    {"ops_gather_shape", ops_gather_shape, METH_VARARGS},
    {"ops_copy", ops_copy, METH_VARARGS},
    {"ops_gather", ops_gather, METH_VARARGS},
    {"ops_index_put", ops_index_put, METH_VARARGS},
    {"ops_matmul", ops_matmul, METH_VARARGS},
    {NULL},
};
