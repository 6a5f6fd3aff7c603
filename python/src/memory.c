// Buffers, and Memory: the base class of galvan.Array.
#include "core.h"

static PyObject* buffer_create(PyObject* Py_UNUSED(module), PyObject* arguments) {
  galvan_device_t* device = NULL;
  uint64_t size = 0;
  uint64_t contents = 0;
  int is_shared = 0;
  if (!PyArg_ParseTuple(arguments, "O&O&O&p", gv_to_device, &device, gv_to_u64, &size, gv_to_u64,
                        &contents, &is_shared)) {
    return NULL;
  }
  gv_owners_collect();
  const galvan_buffer_options_t* options =
      GALVAN_OPTIONS(galvan_buffer_options_t, .contents = gv_pointer(contents),
                     .storage = is_shared ? GALVAN_STORAGE_SHARED : GALVAN_STORAGE_DEVICE);
  galvan_buffer_t* buffer = NULL;
  galvan_status_t status = NULL;
  GV_UNLOCKED(status, galvan_buffer_create(device, size, options, &buffer));
  return gv_handle(status, GV_BUFFER, buffer);
}

static PyObject* buffer_borrow(PyObject* Py_UNUSED(module), PyObject* arguments) {
  galvan_device_t* device = NULL;
  int kind = 0;
  uint64_t pointer = 0;
  uint64_t size = 0;
  int read_only = 0;
  PyObject* owner = NULL;
  if (!PyArg_ParseTuple(arguments, "O&iO&O&pO", gv_to_device, &device, &kind, gv_to_u64, &pointer,
                        gv_to_u64, &size, &read_only, &owner)) {
    return NULL;
  }
  galvan_buffer_t* buffer = NULL;
  galvan_status_t status =
      gv_buffer_borrow(device, kind, gv_pointer(pointer), size, read_only, owner, &buffer);
  return gv_handle(status, GV_BUFFER, buffer);
}

static PyObject* buffer_contents(PyObject* Py_UNUSED(module), PyObject* handle) {
  galvan_buffer_t* buffer = gv_unwrap(handle, GV_BUFFER);
  return buffer ? PyLong_FromVoidPtr(galvan_buffer_contents(buffer)) : NULL;
}

static PyObject* buffer_address(PyObject* Py_UNUSED(module), PyObject* handle) {
  galvan_buffer_t* buffer = gv_unwrap(handle, GV_BUFFER);
  if (!buffer) return NULL;
  uint64_t address = 0;
  galvan_status_t status = galvan_buffer_address(buffer, &address);
  return status ? gv_raise(status) : PyLong_FromUnsignedLongLong(address);
}

static PyObject* buffer_metal(PyObject* Py_UNUSED(module), PyObject* handle) {
  galvan_buffer_t* buffer = gv_unwrap(handle, GV_BUFFER);
  if (!buffer) return NULL;
  void* object = NULL;
  galvan_status_t status = galvan_buffer_native(buffer, GALVAN_NATIVE_METAL_BUFFER, &object);
  return status ? gv_raise(status) : PyLong_FromVoidPtr(object);
}

static PyObject* transfer(PyObject* arguments, bool is_read) {
  galvan_range_t range;
  uint64_t host = 0;
  if (!PyArg_ParseTuple(arguments, "O&O&", gv_to_range, &range, gv_to_u64, &host)) return NULL;
  void* data = gv_pointer(host);
  galvan_status_t status = NULL;
  GV_UNLOCKED(status, is_read
                          ? galvan_buffer_read(range.buffer, range.offset, data, range.length)
                          : galvan_buffer_write(range.buffer, range.offset, data, range.length));
  return gv_none_or_raise(status);
}

static PyObject* buffer_read(PyObject* Py_UNUSED(module), PyObject* arguments) {
  return transfer(arguments, true);
}

static PyObject* buffer_write(PyObject* Py_UNUSED(module), PyObject* arguments) {
  return transfer(arguments, false);
}

PyMethodDef gv_memory_functions[] = {
    {"buffer_create", buffer_create, METH_VARARGS}, {"buffer_borrow", buffer_borrow, METH_VARARGS},
    {"buffer_contents", buffer_contents, METH_O},   {"buffer_address", buffer_address, METH_O},
    {"buffer_metal", buffer_metal, METH_O},         {"buffer_read", buffer_read, METH_VARARGS},
    {"buffer_write", buffer_write, METH_VARARGS},   {NULL},
};

static PyObject* memory_arm(PyObject* self, PyObject* arguments) {
  gv_memory_t* memory = (gv_memory_t*)self;
  galvan_range_t range;
  int scalar = 0;
  int read_only = 0;
  PyObject* origin = NULL;
  if (!PyArg_ParseTuple(arguments, "O&O&O&iOpO", gv_to_range, &range, gv_to_u64,
                        &memory->elements.count, gv_to_u64, &memory->elements.width, &scalar,
                        &memory->elements.dtype, &read_only, &origin)) {
    return NULL;
  }
  memory->range = range;
  memory->origin = origin == Py_None ? NULL : origin;
  memory->elements.scalar = (galvan_scalar_t)scalar;
  memory->elements.read_only = read_only;
  Py_RETURN_NONE;
}

// Python classes cannot export a buffer before 3.12, so this passes on that of a NumPy view.
static int memory_get_buffer(PyObject* self, Py_buffer* view, int flags) {
  view->obj = NULL;
  PyObject* array = PyObject_CallMethod(self, "_buffer_source", "i", flags & PyBUF_FORMAT);
  if (!array) return -1;
  int result = PyObject_GetBuffer(array, view, flags);
  Py_DECREF(array);
  if (result < 0 && PyErr_ExceptionMatches(PyExc_ValueError)) {  // The protocol names the type.
    PyErr_SetString(PyExc_BufferError, "the array is read-only, or not in the order asked for");
  }
  return result;
}

static PyMethodDef memory_methods[] = {{"_arm", memory_arm, METH_VARARGS}, {NULL}};

static PyType_Slot memory_slots[] = {
    {Py_tp_methods, memory_methods},
    {Py_bf_getbuffer, (void*)memory_get_buffer},
    {0},
};

PyType_Spec gv_memory_spec = {
    .name = "galvan._core.Memory",
    .basicsize = sizeof(gv_memory_t),
    .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
    .slots = memory_slots,
};
