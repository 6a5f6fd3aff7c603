// Semaphores, and waits that release the GIL and give way to Ctrl-C.
#include "core.h"

// How long a signal handler can be kept waiting.
#define SLICE_NS UINT64_C(20000000)

static PyObject* wait_for(galvan_semaphore_t* semaphore, uint64_t value, uint64_t timeout_ns) {
  for (uint64_t left = timeout_ns;; left -= SLICE_NS) {
    galvan_status_t status = NULL;
    GV_UNLOCKED(status, galvan_semaphore_wait(semaphore, value, left < SLICE_NS ? left : SLICE_NS));
    gv_owners_collect();
    if (galvan_status_code(status) != GALVAN_DEADLINE_EXCEEDED) return gv_none_or_raise(status);
    galvan_status_free(status);

    // A kernel that ran too long fails the semaphore with the same code.
    uint64_t current = 0;
    status = galvan_semaphore_query(semaphore, &current);
    if (status || current >= value) return gv_none_or_raise(status);
    if (PyErr_CheckSignals() < 0) return NULL;
    if (left <= SLICE_NS) return PyErr_Format(PyExc_TimeoutError, "the wait timed out");
  }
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

// galvan_queue_finish gives an error once, so polling it could take a kernel's DEADLINE_EXCEEDED
// for the poll's. Hence the wait is for a marker, after which it has only the error left to give.
static PyObject* queue_finish(PyObject* Py_UNUSED(module), PyObject* arguments) {
  galvan_queue_t* queue = NULL;
  uint64_t timeout_ns = 0;
  if (!PyArg_ParseTuple(arguments, "O&O&", gv_to_queue, &queue, gv_to_u64, &timeout_ns)) {
    return NULL;
  }
  galvan_semaphore_t* marker = NULL;
  galvan_status_t status = gv_submit(queue, GALVAN_OPTIONS(galvan_submission_t), &marker);
  if (status) return gv_raise(status);
  PyObject* reached = wait_for(marker, 1, timeout_ns);
  galvan_semaphore_release(marker);
  if (!reached) return NULL;
  Py_DECREF(reached);
  GV_UNLOCKED(status, galvan_queue_finish(queue, GALVAN_FOREVER));
  gv_owners_collect();
  return gv_none_or_raise(status);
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
    {"queue_finish", queue_finish, METH_VARARGS},
    {"semaphore_create", semaphore_create, METH_O},
    {"semaphore_query", semaphore_query, METH_O},
    {"semaphore_signal", semaphore_signal, METH_VARARGS},
    {"semaphore_fail", semaphore_fail, METH_VARARGS},
    {"semaphore_wait", semaphore_wait, METH_VARARGS},
    {NULL},
};
