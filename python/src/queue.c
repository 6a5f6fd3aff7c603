// Queues, command buffers, and dispatches that Python has prepared.
#include "core.h"

typedef int (*converter_t)(PyObject* item, void* out);

// Converts each item of a tuple into an array, to free with PyMem_Free. It borrows from the items.
static void* convert_all(PyObject* tuple, converter_t convert, size_t item_size,
                         size_t* out_count) {
  Py_ssize_t count = PyTuple_Size(tuple);
  if (count < 0) return NULL;
  char* items = PyMem_Calloc((size_t)count + 1, item_size);
  if (!items) return PyErr_NoMemory();
  for (Py_ssize_t i = 0; i < count; i++) {
    if (convert(PyTuple_GetItem(tuple, i), items + (size_t)i * item_size)) continue;
    PyMem_Free(items);
    return NULL;
  }
  *out_count = (size_t)count;
  return items;
}

// From a texture or a sampler, a slot's index, or None.
static int to_resource(PyObject* value, galvan_argument_t* argument) {
  if (value == Py_None) return 1;
  if (PyLong_Check(value)) {
    argument->range.slot = (uint32_t)PyLong_AsLong(value) + 1;
    return !PyErr_Occurred();
  }
  argument->bytes =
      gv_unwrap(value, argument->kind == GALVAN_ARGUMENT_TEXTURE ? GV_TEXTURE : GV_SAMPLER);
  return argument->bytes != NULL;
}

// From (index, value): None, bytes, a size of threadgroup memory, or a range. A texture or a
// sampler has its kind as a third item.
static int to_argument(PyObject* pair, void* out) {
  galvan_argument_t* argument = out;
  PyObject* value = NULL;
  if (!PyArg_ParseTuple(pair, "IO|i", &argument->index, &value, &argument->kind)) return 0;
  if (argument->kind) return to_resource(value, argument);
  if (value == Py_None) {
    argument->kind = GALVAN_ARGUMENT_NULL;
    return 1;
  }
  if (PyBytes_Check(value)) {
    argument->kind = GALVAN_ARGUMENT_BYTES;
    argument->bytes = PyBytes_AsString(value);
    argument->size = (size_t)PyBytes_Size(value);
    return 1;
  }
  if (PyLong_Check(value)) {
    argument->kind = GALVAN_ARGUMENT_THREADGROUP;
    argument->size = PyLong_AsSize_t(value);
    return !PyErr_Occurred();
  }
  return gv_to_range(value, &argument->range);
}

static int to_use(PyObject* range, void* out) {
  return gv_to_range(range, &((galvan_use_t*)out)->range);
}

static int to_texture_use(PyObject* pair, void* out) {
  galvan_texture_use_t* use = out;
  return PyArg_ParseTuple(pair, "O&i", gv_to_texture, &use->texture, &use->access);
}

// In a submission's tables, None stands where a slot of another kind has the index.
static int to_binding(PyObject* range, void* out) {
  return range == Py_None || gv_to_range(range, out);
}
static int to_texture(PyObject* handle, void* out) {
  return handle == Py_None || gv_to_texture(handle, out);
}
static int to_sampler(PyObject* handle, void* out) {
  return handle == Py_None || gv_to_sampler(handle, out);
}

static int to_timepoint(PyObject* pair, void* out) {
  galvan_timepoint_t* point = out;
  return PyArg_ParseTuple(pair, "O&O&", gv_to_semaphore, &point->semaphore, gv_to_u64,
                          &point->value);
}

static void free_dispatch(galvan_dispatch_t* dispatch) {
  PyMem_Free((void*)dispatch->arguments);
  PyMem_Free((void*)dispatch->uses);
  PyMem_Free((void*)dispatch->texture_uses);
}

// From (kernel, arguments, grid kind, grid size or range, group size, uses, texture uses).
static bool read_dispatch(PyObject* tuple, galvan_dispatch_t* dispatch) {
  *dispatch = (galvan_dispatch_t){.struct_size = sizeof *dispatch};
  PyObject* arguments = NULL;
  PyObject* extent = NULL;
  PyObject* uses = NULL;
  PyObject* textures = NULL;
  int kind = 0;
  galvan_size_t* group = &dispatch->group_size;
  galvan_size_t* size = &dispatch->grid.size;
  if (!PyArg_ParseTuple(tuple, "O&OiO(III)OO", gv_to_kernel, &dispatch->kernel, &arguments, &kind,
                        &extent, &group->x, &group->y, &group->z, &uses, &textures)) {
    return false;
  }
  dispatch->grid.kind = (galvan_grid_kind_t)kind;
  if (kind == GALVAN_GRID_INDIRECT
          ? !gv_to_range(extent, &dispatch->grid.counts)
          : !PyArg_ParseTuple(extent, "III", &size->x, &size->y, &size->z)) {
    return false;
  }
  dispatch->arguments =
      convert_all(arguments, to_argument, sizeof(galvan_argument_t), &dispatch->argument_count);
  if (!dispatch->arguments) return false;
  dispatch->uses = convert_all(uses, to_use, sizeof(galvan_use_t), &dispatch->use_count);
  if (dispatch->uses) {
    dispatch->texture_uses = convert_all(textures, to_texture_use, sizeof(galvan_texture_use_t),
                                         &dispatch->texture_use_count);
  }
  if (!dispatch->texture_uses) free_dispatch(dispatch);
  return dispatch->texture_uses != NULL;
}

static PyObject* queue_create(PyObject* Py_UNUSED(module), PyObject* arguments) {
  galvan_device_t* device = NULL;
  PyObject* stream = NULL;
  if (!PyArg_ParseTuple(arguments, "O&O", gv_to_device, &device, &stream)) return NULL;
  galvan_queue_options_t options = {.struct_size = sizeof options};
  if (stream != Py_None) {
    uint64_t address = 0;
    if (!gv_to_u64(stream, &address)) return NULL;
    options.native = (galvan_native_t){GALVAN_NATIVE_CUDA_STREAM, gv_pointer(address)};
  }
  galvan_queue_t* queue = NULL;
  galvan_status_t status = galvan_queue_create(device, &options, &queue);
  return gv_handle(status, GV_QUEUE, queue);
}

static PyObject* queue_cuda_stream(PyObject* Py_UNUSED(module), PyObject* handle) {
  galvan_queue_t* queue = gv_unwrap(handle, GV_QUEUE);
  if (!queue) return NULL;
  void* stream = NULL;
  galvan_status_t status = galvan_queue_native(queue, GALVAN_NATIVE_CUDA_STREAM, &stream);
  return status ? gv_raise(status) : PyLong_FromVoidPtr(stream);
}

static PyObject* submit(galvan_queue_t* queue, galvan_submission_t* submission, bool wait) {
  gv_owners_collect();
  galvan_semaphore_t* done = NULL;
  galvan_status_t status = gv_submit(queue, submission, wait ? &done : NULL);
  return done ? gv_wait_done(done) : gv_none_or_raise(status);
}

static PyObject* queue_dispatch(PyObject* Py_UNUSED(module), PyObject* arguments) {
  galvan_queue_t* queue = NULL;
  PyObject* tuple = NULL;
  int wait = 0;
  galvan_dispatch_t dispatch;
  if (!PyArg_ParseTuple(arguments, "O&Op", gv_to_queue, &queue, &tuple, &wait) ||
      !read_dispatch(tuple, &dispatch)) {
    return NULL;
  }
  PyObject* result =
      submit(queue, GALVAN_OPTIONS(galvan_submission_t, .dispatch = &dispatch), wait);
  free_dispatch(&dispatch);
  return result;
}

static PyObject* queue_submit(PyObject* Py_UNUSED(module), PyObject* arguments) {
  galvan_queue_t* queue = NULL;
  PyObject* commands = NULL;
  PyObject* lists[5] = {0};
  int wait = 0;
  galvan_submission_t submission = {.struct_size = sizeof submission};
  if (!PyArg_ParseTuple(arguments, "O&OOOOp|OO", gv_to_queue, &queue, &commands, &lists[0],
                        &lists[1], &lists[2], &wait, &lists[3], &lists[4]) ||
      (commands != Py_None && !gv_to_commands(commands, &submission.commands))) {
    return NULL;
  }
  const size_t point = sizeof(galvan_timepoint_t);
  const struct {
    converter_t convert;
    size_t size;
    size_t* count;
  } tables[] = {
      {to_binding, sizeof(galvan_range_t), &submission.binding_count},
      {to_timepoint, point, &submission.wait_count},
      {to_timepoint, point, &submission.signal_count},
      {to_texture, sizeof(void*), &submission.texture_count},
      {to_sampler, sizeof(void*), &submission.sampler_count},
  };
  void* items[5] = {0};
  bool is_read = true;
  for (size_t i = 0; is_read && i < 5 && lists[i]; i++) {
    items[i] = convert_all(lists[i], tables[i].convert, tables[i].size, tables[i].count);
    is_read = items[i] != NULL;
  }
  submission.bindings = items[0];
  submission.waits = items[1];
  submission.signals = items[2];
  submission.textures = items[3];
  submission.samplers = items[4];
  PyObject* result = is_read ? submit(queue, &submission, wait) : NULL;
  for (size_t i = 0; i < 5; i++) PyMem_Free(items[i]);
  return result;
}

static PyObject* commands_create(PyObject* Py_UNUSED(module), PyObject* handle) {
  galvan_device_t* device = gv_unwrap(handle, GV_DEVICE);
  if (!device) return NULL;
  galvan_command_buffer_t* commands = NULL;
  galvan_status_t status = galvan_command_buffer_create(device, &commands);
  return gv_handle(status, GV_COMMANDS, commands);
}

// The caller holds the command buffer's lock, here and below.
static PyObject* commands_dispatch(PyObject* Py_UNUSED(module), PyObject* arguments) {
  galvan_command_buffer_t* commands = NULL;
  PyObject* tuple = NULL;
  galvan_dispatch_t dispatch;
  if (!PyArg_ParseTuple(arguments, "O&O", gv_to_commands, &commands, &tuple) ||
      !read_dispatch(tuple, &dispatch)) {
    return NULL;
  }
  galvan_status_t status = NULL;
  GV_UNLOCKED(status, galvan_command_buffer_dispatch(commands, &dispatch));
  free_dispatch(&dispatch);
  return gv_none_or_raise(status);
}

static PyObject* commands_fill(PyObject* Py_UNUSED(module), PyObject* arguments) {
  galvan_command_buffer_t* commands = NULL;
  galvan_range_t target;
  gv_bytes_t pattern;
  if (!PyArg_ParseTuple(arguments, "O&O&O&", gv_to_commands, &commands, gv_to_range, &target,
                        gv_to_bytes, &pattern)) {
    return NULL;
  }
  return gv_none_or_raise(galvan_command_buffer_fill(commands, target, pattern.data, pattern.size));
}

static PyObject* commands_copy(PyObject* Py_UNUSED(module), PyObject* arguments) {
  galvan_command_buffer_t* commands = NULL;
  galvan_range_t source;
  galvan_range_t target;
  if (!PyArg_ParseTuple(arguments, "O&O&O&", gv_to_commands, &commands, gv_to_range, &source,
                        gv_to_range, &target)) {
    return NULL;
  }
  return gv_none_or_raise(galvan_command_buffer_copy(commands, source, target));
}

static PyObject* commands_update(PyObject* Py_UNUSED(module), PyObject* arguments) {
  galvan_command_buffer_t* commands = NULL;
  galvan_range_t target;
  gv_bytes_t data;
  if (!PyArg_ParseTuple(arguments, "O&O&O&", gv_to_commands, &commands, gv_to_range, &target,
                        gv_to_bytes, &data)) {
    return NULL;
  }
  return gv_none_or_raise(galvan_command_buffer_update(commands, target, data.data, data.size));
}

PyMethodDef gv_queue_functions[] = {
    {"queue_create", queue_create, METH_VARARGS},
    {"queue_cuda_stream", queue_cuda_stream, METH_O},
    {"queue_dispatch", queue_dispatch, METH_VARARGS},
    {"queue_submit", queue_submit, METH_VARARGS},
    {"commands_create", commands_create, METH_O},
    {"commands_dispatch", commands_dispatch, METH_VARARGS},
    {"commands_fill", commands_fill, METH_VARARGS},
    {"commands_copy", commands_copy, METH_VARARGS},
    {"commands_update", commands_update, METH_VARARGS},
    {NULL},
};
