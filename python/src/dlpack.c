// Reading and making DLPack capsules.
//
// A consumer renames the capsule and must then call the deleter; a capsule that nobody took calls
// the deleter itself.
#include "core.h"

static const char legacy_name[] = "dltensor";
static const char versioned_name[] = "dltensor_versioned";
static const char used_legacy_name[] = "used_dltensor";
static const char used_versioned_name[] = "used_dltensor_versioned";

static PyObject* integers(const int64_t* values, int32_t count) {
  if (!values && count > 0) Py_RETURN_NONE;
  PyObject* list = PyList_New(0);
  for (int32_t i = 0; list && i < count; i++) gv_append(&list, PyLong_FromLongLong(values[i]));
  return list;
}

// The deleter may run Python code, and an exception may be on its way up.
static void delete_taken(PyObject* owner) {
  PyObject *type, *value, *traceback;
  PyErr_Fetch(&type, &value, &traceback);
  const char* name = PyCapsule_GetName(owner);
  if (name == used_legacy_name) {
    DLManagedTensor* managed = PyCapsule_GetPointer(owner, name);
    if (managed->deleter) managed->deleter(managed);
  } else {
    DLManagedTensorVersioned* managed = PyCapsule_GetPointer(owner, name);
    if (managed->deleter) managed->deleter(managed);
  }
  PyErr_Restore(type, value, traceback);
}

static PyObject* describe(PyObject* owner, const DLTensor* tensor, uint64_t flags) {
  // A write to the producer's private copy would be lost.
  int read_only = (flags & (DLPACK_FLAG_BITMASK_READ_ONLY | DLPACK_FLAG_BITMASK_IS_COPIED)) != 0;
  return Py_BuildValue("(ONK(ii)(iii)NNi)", owner, PyLong_FromVoidPtr(tensor->data),
                       (unsigned long long)tensor->byte_offset, tensor->device.device_type,
                       tensor->device.device_id, tensor->dtype.code, tensor->dtype.bits,
                       tensor->dtype.lanes, integers(tensor->shape, tensor->ndim),
                       integers(tensor->strides, tensor->ndim), read_only);
}

// Takes a capsule's tensor and describes it, with an object that now owns its memory.
static PyObject* dlpack_take(PyObject* Py_UNUSED(module), PyObject* capsule) {
  bool is_legacy = PyCapsule_IsValid(capsule, legacy_name);
  if (!is_legacy && !PyCapsule_IsValid(capsule, versioned_name)) {
    return PyErr_Format(PyExc_BufferError, "__dlpack__ did not give an unused DLPack capsule");
  }
  void* managed = PyCapsule_GetPointer(capsule, is_legacy ? legacy_name : versioned_name);
  const char* used_name = is_legacy ? used_legacy_name : used_versioned_name;
  PyObject* owner = PyCapsule_New(managed, used_name, delete_taken);
  if (!owner) return NULL;
  PyCapsule_SetName(capsule, used_name);
  const DLManagedTensorVersioned* versioned = managed;
  PyObject* result = NULL;
  if (is_legacy) {
    result = describe(owner, &((DLManagedTensor*)managed)->dl_tensor, 0);
  } else if (versioned->version.major == DLPACK_MAJOR_VERSION) {
    result = describe(owner, &versioned->dl_tensor, versioned->flags);
  } else {
    PyErr_Format(PyExc_BufferError, "DLPack %u is not supported", versioned->version.major);
  }
  Py_DECREF(owner);
  return result;
}

enum { MAX_RANK = 64 };

// Lives in a bytearray that its own owner keeps alive, so the deleter has only that to give up.
typedef struct export_t {
  DLManagedTensor legacy;
  DLManagedTensorVersioned versioned;
  int64_t shape[MAX_RANK];
  int64_t strides[MAX_RANK];
} export_t;

static void delete_legacy(DLManagedTensor* self) { gv_owner_release(self->manager_ctx); }
static void delete_versioned(DLManagedTensorVersioned* self) {
  gv_owner_release(self->manager_ctx);
}

static void delete_untaken(PyObject* capsule) {
  if (PyCapsule_IsValid(capsule, legacy_name)) {
    delete_legacy(PyCapsule_GetPointer(capsule, legacy_name));
  } else if (PyCapsule_IsValid(capsule, versioned_name)) {
    delete_versioned(PyCapsule_GetPointer(capsule, versioned_name));
  }
}

static bool set_shape(export_t* out, DLTensor* tensor, PyObject* shape) {
  Py_ssize_t rank = PyTuple_Size(shape);
  if (rank > MAX_RANK) return PyErr_Format(PyExc_BufferError, "too many dimensions") != NULL;
  uint64_t stride = 1;
  for (Py_ssize_t i = rank - 1; i >= 0; i--) {
    out->shape[i] = PyLong_AsLongLong(PyTuple_GetItem(shape, i));
    if (out->shape[i] == -1 && PyErr_Occurred()) return false;
    out->strides[i] = (int64_t)stride;
    stride *= (uint64_t)out->shape[i];
  }
  tensor->ndim = (int32_t)rank;
  tensor->shape = out->shape;
  tensor->strides = out->strides;
  return true;
}

// The room for an export, and an owner of both that and `array`.
static export_t* create_export(PyObject* array, gv_owner_t** out_owner) {
  PyObject* room = PyByteArray_FromStringAndSize(NULL, sizeof(export_t));
  PyObject* both = room ? PyTuple_Pack(2, array, room) : NULL;
  *out_owner = both ? gv_owner_create(both) : NULL;
  export_t* out = *out_owner ? (export_t*)PyByteArray_AsString(room) : NULL;
  Py_XDECREF(both);
  Py_XDECREF(room);
  if (!out) PyErr_NoMemory();
  return out;
}

static PyObject* dlpack_export(PyObject* Py_UNUSED(module), PyObject* arguments) {
  PyObject* array = NULL;
  PyObject* shape = NULL;
  uint64_t data = 0;
  uint64_t flags = 0;
  int is_versioned = 0;
  DLTensor tensor = {0};
  if (!PyArg_ParseTuple(arguments, "OO&O&(ii)(bbH)O!O&p", &array, gv_to_u64, &data, gv_to_u64,
                        &tensor.byte_offset, &tensor.device.device_type, &tensor.device.device_id,
                        &tensor.dtype.code, &tensor.dtype.bits, &tensor.dtype.lanes, &PyTuple_Type,
                        &shape, gv_to_u64, &flags, &is_versioned)) {
    return NULL;
  }
  tensor.data = gv_pointer(data);
  gv_owner_t* owner = NULL;
  export_t* out = create_export(array, &owner);
  if (!out) return NULL;
  PyObject* capsule = NULL;
  if (set_shape(out, &tensor, shape)) {
    out->legacy = (DLManagedTensor){tensor, owner, delete_legacy};
    out->versioned = (DLManagedTensorVersioned){
        {DLPACK_MAJOR_VERSION, DLPACK_MINOR_VERSION}, owner, delete_versioned, flags, tensor};
    capsule = is_versioned ? PyCapsule_New(&out->versioned, versioned_name, delete_untaken)
                           : PyCapsule_New(&out->legacy, legacy_name, delete_untaken);
  }
  if (!capsule) gv_owner_release(owner);
  return capsule;
}

PyMethodDef gv_dlpack_functions[] = {
    {"dlpack_take", dlpack_take, METH_O},
    {"dlpack_export", dlpack_export, METH_VARARGS},
    {NULL},
};
