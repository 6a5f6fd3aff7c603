// Libraries, kernels, and their reflection as nested tuples.
#include <galvan/compiler.h>
#include <stdlib.h>

#include "values.h"

// The strings of a tuple, borrowed, in memory to free with PyMem_Free.
static const char** borrow_strings(PyObject* tuple, size_t* out_count) {
  Py_ssize_t count = PyTuple_Size(tuple);
  const char** strings = PyMem_Calloc((size_t)count + 1, sizeof *strings);
  if (!strings) PyErr_NoMemory();
  for (Py_ssize_t i = 0; strings && i < count; i++) {
    // "y" refuses a NUL inside, where C would stop reading.
    if (PyArg_Parse(PyTuple_GetItem(tuple, i), "y", &strings[i])) continue;
    PyMem_Free(strings);
    strings = NULL;
  }
  *out_count = (size_t)count;
  return strings;
}

// Names and values come in turn in one tuple, which is how they lie in an array of these.
_Static_assert(sizeof(galvan_header_t) == 2 * sizeof(char*), "a header is two strings");
_Static_assert(sizeof(galvan_constant_t) == 2 * sizeof(char*), "a constant is two strings");

// Bytes, or the paths of files and folders.
typedef struct source_t {
  gv_bytes_t bytes;
  const char** paths;
  size_t path_count;
} source_t;

static galvan_status_t read_library(galvan_device_t* device, const source_t* source,
                                    galvan_library_options_t* options,
                                    galvan_library_t** out_library) {
  if (!source->paths) {
    return galvan_library_create(device, source->bytes.data, source->bytes.size, options,
                                 out_library);
  }
  options->path = NULL;
  if (source->path_count == 1)
    return galvan_library_load(device, *source->paths, options, out_library);
  galvan_library_t** parts = calloc(source->path_count + 1, sizeof *parts);
  galvan_status_t status =
      parts ? NULL : galvan_status_create(GALVAN_RESOURCE_EXHAUSTED, "out of memory");
  for (size_t i = 0; !status && i < source->path_count; i++) {
    status = galvan_library_load(NULL, source->paths[i], options, &parts[i]);
  }
  if (!status) status = galvan_library_link(device, parts, source->path_count, out_library);
  for (size_t i = 0; parts && i < source->path_count; i++) galvan_library_release(parts[i]);
  free(parts);
  return status;
}

static PyObject* library_create(PyObject* Py_UNUSED(module), PyObject* arguments) {
  galvan_device_t* device = NULL;
  PyObject* given = NULL;
  PyObject* lists[3];
  int math = 0;
  int debug = 0;
  const char* std = NULL;
  galvan_library_options_t options = {.struct_size = sizeof options};
  if (!PyArg_ParseTuple(arguments, "O&OyO!O!O!izzp", gv_to_device, &device, &given, &options.path,
                        &PyTuple_Type, &lists[0], &PyTuple_Type, &lists[1], &PyTuple_Type,
                        &lists[2], &math, &std, &options.profile, &debug)) {
    return NULL;
  }
  source_t source = {0};
  bool is_list = PyTuple_Check(given);
  if (is_list ? !(source.paths = borrow_strings(given, &source.path_count))
              : !gv_to_bytes(given, &source.bytes))
    return NULL;
  const char** folders = borrow_strings(lists[0], &options.include_directory_count);
  const char** defines = folders ? borrow_strings(lists[1], &options.define_count) : NULL;
  const char** headers = defines ? borrow_strings(lists[2], &options.header_count) : NULL;
  PyObject* handle = NULL;
  if (headers) {
    options.include_directories = folders;
    options.defines = defines;
    options.headers = (const galvan_header_t*)headers;
    options.header_count /= 2;
    options.math = (galvan_math_t)math;
    options.debug = debug;
    galvan_library_t* library = NULL;
    galvan_status_t status = std ? galvan_std_find(std, &options.std) : NULL;
    if (!status) GV_UNLOCKED(status, read_library(device, &source, &options, &library));
    handle = gv_handle(status, GV_LIBRARY, library);
  }
  PyMem_Free(headers);
  PyMem_Free(defines);
  PyMem_Free(folders);
  PyMem_Free(source.paths);
  return handle;
}

static PyObject* library_info(PyObject* Py_UNUSED(module), PyObject* handle) {
  galvan_library_t* library = gv_unwrap(handle, GV_LIBRARY);
  if (!library) return NULL;
  PyObject* names = PyList_New(0);
  for (size_t i = 0; names && i < galvan_library_entry_count(library); i++) {
    gv_append(&names, gv_text(galvan_library_entry_at(library, i)->name));
  }
  return Py_BuildValue("(NN)", names, gv_text(galvan_library_warnings(library)));
}

// Fills `binaries` with one for each entry point that is a kernel, from `*count` on.
static galvan_status_t compile_all(galvan_library_t* library, const char* driver, const char* arch,
                                   galvan_binary_t** binaries, size_t* count) {
  galvan_compile_options_t options = {sizeof options, .arch = arch};
  galvan_status_t status = galvan_driver_create(galvan_backend_find(driver), NULL, &options.driver);
  const galvan_kernel_info_t* entry;
  for (size_t i = 0; !status && (entry = galvan_library_entry_at(library, i)); i++) {
    if (entry->stage) continue;
    status = galvan_library_compile(library, entry->name, &options, &binaries[*count]);
    *count += !status;
  }
  galvan_driver_release(options.driver);
  return status;
}

static PyObject* bundle_write(PyObject* Py_UNUSED(module), PyObject* arguments) {
  galvan_library_t* library = NULL;
  PyObject* targets = NULL;
  if (!PyArg_ParseTuple(arguments, "O&O!", gv_to_library, &library, &PyTuple_Type, &targets))
    return NULL;
  size_t count = 0, most = (size_t)PyTuple_Size(targets) * galvan_library_entry_count(library);
  galvan_binary_t** binaries = PyMem_Calloc(most + 1, sizeof *binaries);
  if (!binaries) return PyErr_NoMemory();
  galvan_status_t status = NULL;
  for (Py_ssize_t i = 0; !status && i < PyTuple_Size(targets); i++) {
    const char *driver, *arch;
    if (PyArg_ParseTuple(PyTuple_GetItem(targets, i), "sz", &driver, &arch)) {
      GV_UNLOCKED(status, compile_all(library, driver, arch, binaries, &count));
    } else {
      status = galvan_status_create(GALVAN_INVALID_ARGUMENT, "no target");
    }
  }
  galvan_blob_t bundle = {0};
  if (!status) status = galvan_bundle_write(&library, 1, binaries, count, &bundle);
  while (count) galvan_binary_release(binaries[--count]);
  PyMem_Free(binaries);
  PyObject* bytes =
      status ? gv_raise(status) : PyBytes_FromStringAndSize(bundle.data, (Py_ssize_t)bundle.size);
  galvan_blob_free(&bundle);
  return bytes;
}

static PyObject* kernel_create(PyObject* Py_UNUSED(module), PyObject* arguments) {
  galvan_library_t* library = NULL;
  const char* name = NULL;
  PyObject* pairs = NULL;
  if (!PyArg_ParseTuple(arguments, "O&sO!", gv_to_library, &library, &name, &PyTuple_Type,
                        &pairs)) {
    return NULL;
  }
  size_t count = 0;
  const char** strings = borrow_strings(pairs, &count);
  if (!strings) return NULL;
  const galvan_kernel_options_t* options =
      GALVAN_OPTIONS(galvan_kernel_options_t, .constants = (const galvan_constant_t*)strings,
                     .constant_count = count / 2);
  galvan_kernel_t* kernel = NULL;
  galvan_status_t status = NULL;
  GV_UNLOCKED(status, galvan_kernel_create(library, name, options, &kernel));
  PyMem_Free(strings);
  return gv_handle(status, GV_KERNEL, kernel);
}

static PyObject* describe_members(const galvan_type_t* type) {
  PyObject* members = PyList_New(0);
  for (uint32_t i = 0; members && type->kind == GALVAN_TYPE_STRUCT && i < type->count; i++) {
    const galvan_member_t* member = type->members[i];
    gv_append(&members,
              Py_BuildValue("(NKN)", gv_text(member->name), (unsigned long long)member->offset,
                            gv_describe_type(member->type)));
  }
  return members;
}

PyObject* gv_describe_type(const galvan_type_t* type) {
  if (!type) Py_RETURN_NONE;
  // What a pointer points to can hold the pointer again.
  const galvan_type_t* element = type->kind == GALVAN_TYPE_POINTER ? NULL : type->element;
  return Py_BuildValue("(NiiiNKINN(iii))", PyLong_FromVoidPtr((void*)type),
                       gv_points_to_const(type), (int)type->kind, (int)type->scalar,
                       gv_text(type->name ? type->name : ""), (unsigned long long)type->size,
                       type->count, gv_describe_type(element), describe_members(type),
                       (int)type->texture_type, type->is_depth, type->is_written);
}

static PyObject* describe_parameter(const galvan_parameter_t* parameter) {
  return Py_BuildValue("(NNNiIiii)", gv_text(parameter->name), gv_text(parameter->declared_type),
                       gv_describe_type(parameter->type), (int)parameter->space, parameter->index,
                       parameter->is_reference, parameter->is_const, parameter->is_absent);
}

static PyObject* kernel_info(PyObject* Py_UNUSED(module), PyObject* handle) {
  galvan_kernel_t* kernel = gv_unwrap(handle, GV_KERNEL);
  if (!kernel) return NULL;
  const galvan_kernel_info_t* info = galvan_kernel_info(kernel);
  PyObject* parameters = PyList_New(0);
  for (uint32_t i = 0; parameters && i < info->parameter_count; i++) {
    gv_append(&parameters, describe_parameter(info->parameters[i]));
  }
  return Py_BuildValue("(NIII)", parameters, info->max_threads_per_threadgroup,
                       info->static_threadgroup_memory, info->simd_width);
}

PyMethodDef gv_library_functions[] = {
    {"library_create", library_create, METH_VARARGS},
    {"library_info", library_info, METH_O},
    {"bundle_write", bundle_write, METH_VARARGS},
    {"kernel_create", kernel_create, METH_VARARGS},
    {"kernel_info", kernel_info, METH_O},
    {NULL},
};
