// Semaphores, and waits that release the GIL and give way to Ctrl-C.
#include "core.h"

// Signal handlers run only in the main thread. Another can name a function to run in their place.
#define HANDLER_KEY "galvan.handler"

static PyObject* thread_set_handler(PyObject* Py_UNUSED(module), PyObject* handler) {
  PyObject* state = PyThreadState_GetDict();
  if (!state) return PyErr_NoMemory();
  return PyDict_SetItemString(state, HANDLER_KEY, handler) < 0 ? NULL : Py_NewRef(Py_None);
}

static void run_handlers(void) {
  gv_owners_collect();
  PyObject* state = PyErr_CheckSignals() < 0 ? NULL : PyThreadState_GetDict();
  PyObject* handler = state ? PyDict_GetItemString(state, HANDLER_KEY) : NULL;
  if (handler) Py_DecRef(PyObject_CallNoArgs(handler));
}

galvan_status_t gv_run_handlers(void* thread_state) {
  if (gv_is_exiting()) return NULL;
  PyEval_RestoreThread(thread_state);
  if (!PyErr_Occurred()) run_handlers();
  bool has_raised = PyErr_Occurred();
  PyEval_SaveThread();
  return has_raised ? galvan_status_create(GALVAN_CANCELLED, "interrupted") : NULL;
}

static PyObject* end_wait(galvan_status_t status) {
  if (!PyErr_Occurred()) gv_owners_collect();
  return gv_none_or_raise(status);
}

static PyObject* wait_for(galvan_semaphore_t* semaphore, uint64_t value, uint64_t timeout_ns) {
  galvan_status_t status = NULL;
  GV_UNLOCKED(status, galvan_semaphore_wait(semaphore, value, timeout_ns));
  return end_wait(status);
}

galvan_status_t gv_submit(galvan_queue_t* queue, galvan_submission_t* submission,
                          galvan_semaphore_t** out_done) {
  galvan_submission_t signalling = *submission;
  galvan_timepoint_t done = {NULL, 1};
  if (out_done) {
    GALVAN_TRY(galvan_semaphore_create(0, &done.semaphore));
    signalling.signals = &done;
    signalling.signal_count = 1;
  }
  galvan_status_t status = NULL;
  GV_UNLOCKED(status, galvan_queue_submit(queue, &signalling));
  if (status) {
    galvan_semaphore_release(done.semaphore);
  } else if (out_done) {
    *out_done = done.semaphore;
  }
  return status;
}

PyObject* gv_wait_done(galvan_semaphore_t* done) {
  PyObject* result = wait_for(done, 1, GALVAN_FOREVER);
  galvan_semaphore_release(done);
  return result;
}

static PyObject* queue_finish(PyObject* Py_UNUSED(module), PyObject* arguments) {
  galvan_queue_t* queue = NULL;
  uint64_t timeout_ns = 0;
  if (!PyArg_ParseTuple(arguments, "O&O&", gv_to_queue, &queue, gv_to_u64, &timeout_ns)) {
    return NULL;
  }
  galvan_status_t status = NULL;
  GV_UNLOCKED(status, galvan_queue_finish(queue, timeout_ns));
  return end_wait(status);
}

static PyObject* device_finish(PyObject* Py_UNUSED(module), PyObject* arguments) {
  galvan_device_t* device = NULL;
  uint64_t timeout_ns = 0;
  if (!PyArg_ParseTuple(arguments, "O&O&", gv_to_device, &device, gv_to_u64, &timeout_ns)) {
    return NULL;
  }
  galvan_status_t status = NULL;
  GV_UNLOCKED(status, galvan_device_finish(device, timeout_ns));
  return end_wait(status);
}

static PyObject* buffer_wait(PyObject* Py_UNUSED(module), PyObject* tuple) {
  galvan_range_t range;
  if (!gv_to_range(tuple, &range)) return NULL;
  galvan_status_t status = NULL;
  GV_UNLOCKED(status, galvan_buffer_wait(range.buffer, range.offset, range.length));
  return end_wait(status);
}

static PyObject* semaphore_create(PyObject* Py_UNUSED(module), PyObject* number) {
  uint64_t value = 0;
  if (!gv_enter() || !gv_to_u64(number, &value)) return NULL;
  galvan_semaphore_t* semaphore = NULL;
  galvan_status_t status = galvan_semaphore_create(value, &semaphore);
  return gv_handle(status, GV_SEMAPHORE, semaphore);
}

static PyObject* semaphore_query(PyObject* Py_UNUSED(module), PyObject* handle) {
  galvan_semaphore_t* semaphore = gv_unwrap(handle, GV_SEMAPHORE);
  if (!semaphore) return NULL;
  uint64_t value = 0;
  galvan_status_t status = galvan_semaphore_query(semaphore, &value);
  return status ? gv_raise(status) : PyLong_FromUnsignedLongLong(value);
}

static PyObject* semaphore_signal(PyObject* Py_UNUSED(module), PyObject* arguments) {
  galvan_semaphore_t* semaphore = NULL;
  uint64_t value = 0;
  if (!PyArg_ParseTuple(arguments, "O&O&", gv_to_semaphore, &semaphore, gv_to_u64, &value)) {
    return NULL;
  }
  galvan_status_t status = NULL;
  GV_UNLOCKED(status, galvan_semaphore_signal(semaphore, value));
  return gv_none_or_raise(status);
}

static PyObject* semaphore_fail(PyObject* Py_UNUSED(module), PyObject* arguments) {
  galvan_semaphore_t* semaphore = NULL;
  const char* message = NULL;
  if (!PyArg_ParseTuple(arguments, "O&s", gv_to_semaphore, &semaphore, &message)) return NULL;
  galvan_semaphore_fail(semaphore, galvan_status_create(GALVAN_CANCELLED, "%s", message));
  Py_RETURN_NONE;
}

static PyObject* semaphore_wait(PyObject* Py_UNUSED(module), PyObject* arguments) {
  galvan_semaphore_t* semaphore = NULL;
  uint64_t value = 0;
  uint64_t timeout_ns = 0;
  if (!PyArg_ParseTuple(arguments, "O&O&O&", gv_to_semaphore, &semaphore, gv_to_u64, &value,
                        gv_to_u64, &timeout_ns)) {
    return NULL;
  }
  return wait_for(semaphore, value, timeout_ns);
}

PyMethodDef gv_wait_functions[] = {
    {"thread_set_handler", thread_set_handler, METH_O},
    {"queue_finish", queue_finish, METH_VARARGS},
    {"device_finish", device_finish, METH_VARARGS},
    {"buffer_wait", buffer_wait, METH_O},
    {"semaphore_create", semaphore_create, METH_O},
    {"semaphore_query", semaphore_query, METH_O},
    {"semaphore_signal", semaphore_signal, METH_VARARGS},
    {"semaphore_fail", semaphore_fail, METH_VARARGS},
    {"semaphore_wait", semaphore_wait, METH_VARARGS},
    {NULL},
};
