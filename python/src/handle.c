// Galvan's objects as capsules, and the guard against using them after a fork.
#include <galvan/ops.h>
#include <pthread.h>

#include "core.h"

static const char* const kind_names[] = {
    [GV_DEVICE] = "galvan.device",     [GV_BUFFER] = "galvan.buffer",
    [GV_LIBRARY] = "galvan.library",   [GV_KERNEL] = "galvan.kernel",
    [GV_COMMANDS] = "galvan.commands", [GV_OPS] = "galvan.ops",
    [GV_QUEUE] = "galvan.queue",       [GV_SEMAPHORE] = "galvan.semaphore",
    [GV_TEXTURE] = "galvan.texture",   [GV_SAMPLER] = "galvan.sampler",
};

bool gv_is_forked;

static void note_fork(void) { gv_is_forked = true; }

static bool check_process(void) {
  if (!gv_is_forked) return true;
  PyErr_SetString(PyExc_RuntimeError,
                  "Galvan cannot be used after a fork of a process that had used it; start "
                  "workers with multiprocessing's 'spawn' or 'forkserver' method");
  return false;
}

bool gv_enter(void) {
  static bool is_watching;
  if (!is_watching) is_watching = pthread_atfork(NULL, NULL, note_fork) == 0;
  return check_process();
}

static void release(gv_handle_kind_t kind, void* object) {
  switch (kind) {
    case GV_DEVICE: galvan_device_release(object); break;
    case GV_BUFFER: galvan_buffer_release(object); break;
    case GV_LIBRARY: galvan_library_release(object); break;
    case GV_KERNEL: galvan_kernel_release(object); break;
    case GV_COMMANDS: galvan_command_buffer_release(object); break;
    case GV_OPS: galvan_ops_release(object); break;
    case GV_QUEUE: galvan_queue_release(object); break;
    case GV_TEXTURE: galvan_texture_release(object); break;
    case GV_SAMPLER: galvan_sampler_release(object); break;
    case GV_SEMAPHORE: galvan_semaphore_release(object); break;
  }
}

static void destroy(PyObject* handle) {
  if (gv_is_forked) return;  // A release could wait for a thread that only the parent has.
  const char* name = PyCapsule_GetName(handle);
  gv_handle_kind_t kind = GV_DEVICE;
  while (kind < GV_SEMAPHORE && kind_names[kind] != name) kind++;
  release(kind, PyCapsule_GetPointer(handle, name));
}

PyObject* gv_handle(galvan_status_t status, gv_handle_kind_t kind, void* object) {
  if (status) return gv_raise(status);
  PyObject* handle = PyCapsule_New(object, kind_names[kind], destroy);
  if (!handle) release(kind, object);
  return handle;
}

void* gv_unwrap(PyObject* handle, gv_handle_kind_t kind) {
  return check_process() ? PyCapsule_GetPointer(handle, kind_names[kind]) : NULL;
}

static int convert(PyObject* handle, gv_handle_kind_t kind, void* out_object) {
  void* object = gv_unwrap(handle, kind);
  memcpy(out_object, &object, sizeof object);
  return object != NULL;
}

int gv_to_device(PyObject* handle, void* out) { return convert(handle, GV_DEVICE, out); }
int gv_to_buffer(PyObject* handle, void* out) { return convert(handle, GV_BUFFER, out); }
int gv_to_library(PyObject* handle, void* out) { return convert(handle, GV_LIBRARY, out); }
int gv_to_kernel(PyObject* handle, void* out) { return convert(handle, GV_KERNEL, out); }
int gv_to_commands(PyObject* handle, void* out) { return convert(handle, GV_COMMANDS, out); }
int gv_to_ops(PyObject* handle, void* out) { return convert(handle, GV_OPS, out); }
int gv_to_queue(PyObject* handle, void* out) { return convert(handle, GV_QUEUE, out); }
int gv_to_texture(PyObject* handle, void* out) { return convert(handle, GV_TEXTURE, out); }
int gv_to_sampler(PyObject* handle, void* out) { return convert(handle, GV_SAMPLER, out); }
int gv_to_semaphore(PyObject* handle, void* out) { return convert(handle, GV_SEMAPHORE, out); }

// The format "K" would wrap a number that is out of range.
int gv_to_u64(PyObject* number, void* out_value) {
  uint64_t value = PyLong_AsUnsignedLongLong(number);
  *(uint64_t*)out_value = value;
  return value != UINT64_MAX || !PyErr_Occurred();
}

int gv_to_bytes(PyObject* bytes, void* out_bytes) {
  const char* data = PyBytes_AsString(bytes);
  if (data) *(gv_bytes_t*)out_bytes = (gv_bytes_t){data, (size_t)PyBytes_Size(bytes)};
  return data != NULL;
}

int gv_to_range(PyObject* tuple, void* out_range) {
  galvan_range_t* range = out_range;
  *range = (galvan_range_t){0};
  PyObject* source = NULL;
  if (!PyArg_ParseTuple(tuple, "OO&O&", &source, gv_to_u64, &range->offset, gv_to_u64,
                        &range->length)) {
    return 0;
  }
  if (!PyLong_Check(source)) return gv_to_buffer(source, &range->buffer);
  uint64_t index = 0;
  if (!gv_to_u64(source, &index)) return 0;
  *range = galvan_slot((uint32_t)index, range->offset, range->length);
  return 1;
}
