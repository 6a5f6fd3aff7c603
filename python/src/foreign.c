#include "foreign.h"

enum { MAX_ACCEPTED = 4, MAX_DTYPES = 256, MAX_SCALAR_SIZE = 8 };

// A type that is described by DLPack's C exchange. That cannot say that an array is read-only, or
// that a subclass is more than its memory, so Python vouches for each.
typedef struct accepted_t {
  PyObject* type;
  const DLPackExchangeAPI* exchange;
  PyObject* listener;
} accepted_t;

static struct {
  PyObject *dtype, *data, *ptr, *device_id, *is_contiguous, *size, *shape;  // Names.
  PyObject* dtype_scalars;                                                  // A dict.
  galvan_scalar_t scalars[kDLBool + 1][MAX_SCALAR_SIZE + 1];  // By DLPack's code and the size.
  PyObject* last_dtype;
  galvan_scalar_t last_scalar;
  accepted_t accepted[MAX_ACCEPTED];
  size_t accepted_count;
  // CuPy lacks DLPack's C exchange, and is described by its attributes instead.
  PyObject* adapted_type;
  PyObject* adapted_stream;
} known;

static void list_scalars(void) {
  static const int codes[] = {[GALVAN_NUMBER_BOOL] = kDLBool,
                              [GALVAN_NUMBER_SIGNED] = kDLInt,
                              [GALVAN_NUMBER_UNSIGNED] = kDLUInt,
                              [GALVAN_NUMBER_FLOAT] = kDLFloat};
  for (galvan_scalar_t scalar = GALVAN_SCALAR_BOOL; galvan_scalar_size(scalar); scalar++) {
    const galvan_scalar_info_t* info = galvan_scalar_info(scalar);
    known.scalars[scalar == GALVAN_SCALAR_BFLOAT16 ? kDLBfloat : codes[info->kind]][info->size] =
        scalar;
  }
}

bool gv_foreign_prepare(void) {
  list_scalars();
  known.dtype = PyUnicode_InternFromString("dtype");
  known.data = PyUnicode_InternFromString("data");
  known.device_id = PyUnicode_InternFromString("device_id");
  known.is_contiguous = PyUnicode_InternFromString("_c_contiguous");
  known.size = PyUnicode_InternFromString("size");
  known.shape = PyUnicode_InternFromString("shape");
  known.ptr = PyUnicode_InternFromString("ptr");
  known.dtype_scalars = PyDict_New();
  return !PyErr_Occurred();
}

static galvan_scalar_t scalar_of(int code, Py_ssize_t size) {
  return code >= 0 && code <= kDLBool && size <= MAX_SCALAR_SIZE ? known.scalars[code][size]
                                                                 : GALVAN_SCALAR_NONE;
}

static galvan_scalar_t scalar_of_dtype(PyObject* dtype) {
  if (dtype == known.last_dtype) return known.last_scalar;
  PyObject* number = PyDict_GetItem(known.dtype_scalars, dtype);
  if (number) {
    PyObject* before = known.last_dtype;
    galvan_scalar_t scalar = known.last_scalar = (galvan_scalar_t)PyLong_AsLong(number);
    known.last_dtype = Py_NewRef(dtype);
    Py_XDECREF(before);
    return scalar;
  }
  PyObject* function = gv_import("galvan._dtypes", "scalar_of");
  number = function ? PyObject_CallFunctionObjArgs(function, dtype, NULL) : NULL;
  galvan_scalar_t scalar = number ? (galvan_scalar_t)PyLong_AsLong(number) : GALVAN_SCALAR_NONE;
  if (number && PyDict_Size(known.dtype_scalars) < MAX_DTYPES)
    PyDict_SetItem(known.dtype_scalars, dtype, number);
  Py_XDECREF(number);
  Py_XDECREF(function);
  return scalar;
}

static bool describe_ndarray(PyObject* value, gv_wanted_t wanted, gv_foreign_t* out) {
  Py_buffer view;
  if (PyObject_GetBuffer(value, &view, wanted.takes_strides ? PyBUF_STRIDES : PyBUF_C_CONTIGUOUS) <
      0)
    return false;
  bool is_plain = view.ndim > 0 && view.len > 0;
  Py_ssize_t size = view.itemsize;
  for (int i = 0; i < view.ndim; i++) {
    is_plain &= view.strides[i] >= 0;
    size += (view.shape[i] - 1) * view.strides[i];
  }
  PyObject* dtype = is_plain ? PyObject_GetAttr(value, known.dtype) : NULL;
  if (dtype) {
    *out =
        (gv_foreign_t){view.buf,
                       (uint64_t)size,
                       {(uint64_t)(view.len / view.itemsize), (uint64_t)view.shape[view.ndim - 1],
                        scalar_of_dtype(dtype), dtype, view.readonly}};
    Py_DECREF(dtype);
  }
  PyBuffer_Release(&view);
  return dtype && !PyErr_Occurred();
}

static bool describe_tensor(const DLTensor* tensor, gv_wanted_t wanted, gv_foreign_t* out) {
  bool is_there = (int)tensor->device.device_type == wanted.device_type &&
                  (wanted.device_type == kDLCPU ||
                   (wanted.device_type == kDLCUDA && tensor->device.device_id == wanted.device_id));
  if (!is_there || !tensor->data || tensor->ndim <= 0 || tensor->dtype.lanes != 1 ||
      tensor->dtype.bits % 8)
    return false;
  int64_t count = 1, span = 1;
  for (int32_t i = tensor->ndim - 1; i >= 0; i--) {
    int64_t stride = tensor->strides && tensor->shape[i] != 1 ? tensor->strides[i] : count;
    if (wanted.takes_strides ? stride < 0 : stride != count) return false;
    span += (tensor->shape[i] - 1) * stride;
    count *= tensor->shape[i];
  }
  out->data = (char*)tensor->data + tensor->byte_offset;
  out->size = (uint64_t)span * (tensor->dtype.bits / 8);
  out->elements = (gv_elements_t){(uint64_t)count, (uint64_t)tensor->shape[tensor->ndim - 1],
                                  scalar_of(tensor->dtype.code, tensor->dtype.bits / 8)};
  return count > 0;
}

// Consumes `number`. After an error, which stays set, the result is all ones.
static uint64_t take_number(PyObject* number) {
  uint64_t value = number ? PyLong_AsUnsignedLongLong(number) : UINT64_MAX;
  Py_XDECREF(number);
  return value;
}

static PyObject* attribute_of(PyObject* object, PyObject* name) {
  return PyErr_Occurred() ? NULL : PyObject_GetAttr(object, name);
}

static int adapted_stream(DLDeviceType device_type, int32_t device_id, void** out_stream) {
  (void)device_type;
  PyObject* ordinal = PyLong_FromLong(device_id);
  PyObject* stream =
      ordinal ? PyObject_CallFunctionObjArgs(known.adapted_stream, ordinal, NULL) : NULL;
  Py_XDECREF(ordinal);
  *out_stream = gv_pointer(take_number(attribute_of(stream, known.ptr)));
  Py_XDECREF(stream);
  return PyErr_Occurred() ? -1 : 0;
}

static bool describe_adapted(PyObject* value, gv_wanted_t wanted, gv_foreign_t* out) {
  static const DLPackExchangeAPI adapter = {.current_work_stream = adapted_stream};
  PyObject* data = attribute_of(value, known.data);
  PyObject* shape = wanted.needs_width ? attribute_of(value, known.shape) : NULL;
  gv_elements_t elements = {take_number(attribute_of(value, known.size)), 1};
  elements.dtype = attribute_of(value, known.dtype);
  uint64_t address = take_number(attribute_of(data, known.ptr));
  bool is_plain = wanted.device_type == kDLCUDA && elements.count &&
                  take_number(attribute_of(data, known.device_id)) == (uint64_t)wanted.device_id &&
                  take_number(attribute_of(value, known.is_contiguous)) == 1;
  if (is_plain && shape && PyTuple_Size(shape) > 0)
    elements.width = take_number(PySequence_GetItem(shape, -1));
  if (is_plain) elements.scalar = scalar_of_dtype(elements.dtype);
  uint64_t size = elements.count * galvan_scalar_size(elements.scalar);
  *out = (gv_foreign_t){gv_pointer(address), size, elements, &adapter};
  Py_XDECREF(elements.dtype);
  Py_XDECREF(shape);
  Py_XDECREF(data);
  return is_plain && size && !PyErr_Occurred();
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

bool gv_foreign_describe(PyObject* value, gv_wanted_t wanted, gv_foreign_t* out_array) {
  PyObject* type = (PyObject*)Py_TYPE(value);
  out_array->producer = NULL;
  if (type == (PyObject*)gv_numpy.ndarray)
    return wanted.device_type == kDLCPU && describe_ndarray(value, wanted, out_array);
  if (type == known.adapted_type) return describe_adapted(value, wanted, out_array);
  const accepted_t* accepted = find_accepted(type);
  if (!accepted) return false;
  out_array->producer = accepted->exchange;
  DLTensor tensor;
  return accepted->exchange->dltensor_from_py_object_no_sync(value, &tensor) == 0 &&
         describe_tensor(&tensor, wanted, out_array);
}

// A type without a usable exchange is left to Python.
static PyObject* accept_arrays(PyObject* Py_UNUSED(module), PyObject* arguments) {
  PyObject *type, *listener;
  if (!PyArg_UnpackTuple(arguments, "accept_arrays", 2, 2, &type, &listener)) return NULL;
  if (find_accepted(type)) Py_RETURN_NONE;
  PyObject* capsule = PyObject_GetAttrString(type, "__dlpack_c_exchange_api__");
  // The protocol keeps the table alive for the life of the process.
  const DLPackExchangeAPI* exchange =
      capsule ? PyCapsule_GetPointer(capsule, "dlpack_exchange_api") : NULL;
  PyErr_Clear();
  Py_XDECREF(capsule);
  while (exchange && exchange->header.version.major != DLPACK_MAJOR_VERSION)
    exchange = (const DLPackExchangeAPI*)exchange->header.prev_api;
  if (exchange && exchange->dltensor_from_py_object_no_sync &&
      known.accepted_count < MAX_ACCEPTED) {
    known.accepted[known.accepted_count++] =
        (accepted_t){Py_NewRef(type), exchange, Py_NewRef(listener)};
  }
  Py_RETURN_NONE;
}

static PyObject* adapt_arrays(PyObject* Py_UNUSED(module), PyObject* arguments) {
  if (known.adapted_type) Py_RETURN_NONE;
  if (!PyArg_UnpackTuple(arguments, "adapt_arrays", 2, 2, &known.adapted_type,
                         &known.adapted_stream)) {
    return NULL;
  }
  Py_INCREF(arguments);  // For good, and with it the two.
  Py_RETURN_NONE;
}

PyMethodDef gv_foreign_functions[] = {
    {"accept_arrays", accept_arrays, METH_VARARGS},
    {"adapt_arrays", adapt_arrays, METH_VARARGS},
    {NULL},
};
