#include "foreign.h"

#define MAX_ACCEPTED 4

// A type that is described by DLPack's C exchange. That cannot say that an array is read-only, or
// that a subclass is more than its memory, so Python vouches for each.
typedef struct accepted_t {
  PyObject* type;
  const gv_dl_exchange_t* exchange;
  PyObject* listener;
} accepted_t;

static struct {
  PyObject* ndarray;
  accepted_t accepted[MAX_ACCEPTED];
  size_t accepted_count;
  // One library that lacks DLPack's C exchange can be described by Python functions instead.
  PyObject* adapted_type;
  PyObject* adapted_capsule;
  PyObject* adapted_stream;
} known;

bool gv_foreign_prepare(void) {
  PyObject* numpy = PyImport_ImportModule("numpy");
  if (!numpy) return false;
  known.ndarray = PyObject_GetAttrString(numpy, "ndarray");
  Py_DECREF(numpy);
  return known.ndarray != NULL;
}

static galvan_scalar_t scalar_of(int code, Py_ssize_t size) {
  static const galvan_scalar_t scalars[GV_DL_BOOL + 1][9] = {
      [GV_DL_INT] = {[1] = GALVAN_SCALAR_INT8,
                     [2] = GALVAN_SCALAR_INT16,
                     [4] = GALVAN_SCALAR_INT32,
                     [8] = GALVAN_SCALAR_INT64},
      [GV_DL_UINT] = {[1] = GALVAN_SCALAR_UINT8,
                      [2] = GALVAN_SCALAR_UINT16,
                      [4] = GALVAN_SCALAR_UINT32,
                      [8] = GALVAN_SCALAR_UINT64},
      [GV_DL_FLOAT] = {[2] = GALVAN_SCALAR_FLOAT16, [4] = GALVAN_SCALAR_FLOAT32},
      [GV_DL_BFLOAT] = {[2] = GALVAN_SCALAR_BFLOAT16},
      [GV_DL_BOOL] = {[1] = GALVAN_SCALAR_BOOL},
  };
  return code >= 0 && code <= GV_DL_BOOL && size <= 8 ? scalars[code][size] : GALVAN_SCALAR_NONE;
}

// DLPack's code for a format of the struct module, or -1.
static int code_of(const char* format) {
  if (!format[0] || format[1]) return -1;
  if (strchr("ef", format[0])) return GV_DL_FLOAT;
  if (strchr("bhilq", format[0])) return GV_DL_INT;
  if (strchr("BHILQ", format[0])) return GV_DL_UINT;
  return format[0] == '?' ? GV_DL_BOOL : -1;
}

static bool describe_ndarray(PyObject* value, gv_foreign_t* out) {
  Py_buffer view;
  if (PyObject_GetBuffer(value, &view, PyBUF_C_CONTIGUOUS | PyBUF_FORMAT) < 0) return false;
  galvan_scalar_t scalar = scalar_of(code_of(view.format), view.itemsize);
  bool is_plain = scalar && view.ndim > 0 && view.len > 0;
  if (is_plain) {
    *out = (gv_foreign_t){view.buf,
                          {(uint64_t)(view.len / view.itemsize),
                           (uint64_t)view.shape[view.ndim - 1], scalar, view.readonly}};
  }
  PyBuffer_Release(&view);
  return is_plain;
}

static bool describe_tensor(const gv_dl_tensor_t* tensor, int device_type, int device_id,
                            gv_foreign_t* out) {
  bool is_there =
      tensor->device_type == device_type &&
      (device_type == GV_DL_CPU || (device_type == GV_DL_CUDA && tensor->device_id == device_id));
  if (!is_there || !tensor->data || tensor->rank <= 0 || tensor->lanes != 1 || tensor->bits % 8)
    return false;
  // Even for one element: the `imag` of a conjugate is such a view, with a sign still to apply.
  if (tensor->strides && tensor->strides[tensor->rank - 1] != 1) return false;
  int64_t count = 1;
  for (int32_t i = tensor->rank - 1; i >= 0; i--) {
    if (tensor->strides && tensor->strides[i] != count && tensor->shape[i] != 1) return false;
    count *= tensor->shape[i];
  }
  out->data = (char*)tensor->data + tensor->byte_offset;
  out->elements = (gv_elements_t){(uint64_t)count, (uint64_t)tensor->shape[tensor->rank - 1],
                                  scalar_of(tensor->code, tensor->bits / 8), false};
  return count > 0;
}

static int adapted_stream(int32_t device_type, int32_t device_id, void** out_stream) {
  (void)device_type;
  PyObject* number = PyObject_CallFunction(known.adapted_stream, "i", device_id);
  if (number) *out_stream = PyLong_AsVoidPtr(number);
  Py_XDECREF(number);
  return PyErr_Occurred() ? -1 : 0;
}

static bool describe_adapted(PyObject* value, int device_type, int device_id, gv_foreign_t* out) {
  static const gv_dl_exchange_t adapter = {.current_stream = adapted_stream};
  out->producer = &adapter;
  PyObject* capsule = PyObject_CallFunctionObjArgs(known.adapted_capsule, value, NULL);
  const gv_dl_legacy_t* managed = capsule ? PyCapsule_GetPointer(capsule, "dltensor") : NULL;
  bool is_described = managed && describe_tensor(&managed->tensor, device_type, device_id, out);
  Py_XDECREF(capsule);
  return is_described;
}

static const accepted_t* find_accepted(PyObject* type) {
  for (size_t i = 0; i < known.accepted_count; i++) {
    if (known.accepted[i].type == type) return &known.accepted[i];
  }
  return NULL;
}

PyObject* gv_foreign_listener(PyObject* array) {
  const accepted_t* accepted = find_accepted((PyObject*)Py_TYPE(array));
  return accepted ? accepted->listener : NULL;
}

bool gv_foreign_describe(PyObject* value, int device_type, int device_id, gv_foreign_t* out_array) {
  PyObject* type = (PyObject*)Py_TYPE(value);
  if (type == known.ndarray) return device_type == GV_DL_CPU && describe_ndarray(value, out_array);
  if (type == known.adapted_type) return describe_adapted(value, device_type, device_id, out_array);
  const accepted_t* accepted = find_accepted(type);
  if (!accepted) return false;
  out_array->producer = accepted->exchange;
  gv_dl_tensor_t tensor;
  return accepted->exchange->describe(value, &tensor) == 0 &&
         describe_tensor(&tensor, device_type, device_id, out_array);
}

// A type without a usable exchange is left to Python.
static PyObject* accept_arrays(PyObject* Py_UNUSED(module), PyObject* arguments) {
  PyObject *type, *listener;
  if (!PyArg_UnpackTuple(arguments, "accept_arrays", 2, 2, &type, &listener)) return NULL;
  if (find_accepted(type)) Py_RETURN_NONE;
  PyObject* capsule = PyObject_GetAttrString(type, "__dlpack_c_exchange_api__");
  // The protocol keeps the table alive for the life of the process.
  const gv_dl_exchange_t* exchange =
      capsule ? PyCapsule_GetPointer(capsule, "dlpack_exchange_api") : NULL;
  PyErr_Clear();
  Py_XDECREF(capsule);
  while (exchange && exchange->major != GV_DL_MAJOR) exchange = exchange->previous;
  if (exchange && exchange->describe && known.accepted_count < MAX_ACCEPTED) {
    known.accepted[known.accepted_count++] =
        (accepted_t){Py_NewRef(type), exchange, Py_NewRef(listener)};
  }
  Py_RETURN_NONE;
}

static PyObject* adapt_arrays(PyObject* Py_UNUSED(module), PyObject* arguments) {
  if (known.adapted_type) Py_RETURN_NONE;
  if (!PyArg_UnpackTuple(arguments, "adapt_arrays", 3, 3, &known.adapted_type,
                         &known.adapted_capsule, &known.adapted_stream)) {
    return NULL;
  }
  Py_INCREF(arguments);  // For good, and with it the three.
  Py_RETURN_NONE;
}

PyMethodDef gv_foreign_functions[] = {
    {"accept_arrays", accept_arrays, METH_VARARGS},
    {"adapt_arrays", adapt_arrays, METH_VARARGS},
    {NULL},
};
