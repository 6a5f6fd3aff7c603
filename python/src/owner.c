// References to Python objects that the runtime's threads, and other libraries', give up.
//
// Such a thread must not take the GIL: its holder may be waiting for that very thread, or the
// interpreter may be gone. So it leaves the reference on a list, for a Python thread to drop.
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "core.h"
struct gv_owner_t {
  gv_owner_t* next;
  PyObject* object;
};

static _Atomic(gv_owner_t*) released;

// Held around Py_AddPendingCall, so that the interpreter cannot end meanwhile.
static pthread_mutex_t exit_lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool is_exiting;
static atomic_bool is_scheduled;

bool gv_is_exiting(void) { return is_exiting; }

gv_owner_t* gv_owner_create(PyObject* object) {
  gv_owner_t* owner = PyMem_Malloc(sizeof *owner);
  if (owner) owner->object = Py_NewRef(object);
  return owner;
}

void gv_owners_collect(void) {
  if (!atomic_load_explicit(&released, memory_order_relaxed)) return;
  for (gv_owner_t* owner = atomic_exchange(&released, NULL); owner;) {
    gv_owner_t* next = owner->next;
    Py_DECREF(owner->object);
    PyMem_Free(owner);
    owner = next;
  }
}

static int collect_when_idle(void* unused) {
  (void)unused;
  atomic_store(&is_scheduled, false);
  gv_owners_collect();
  return 0;
}

void gv_owner_release(void* owner) {
  gv_owner_t* node = owner;
  node->next = atomic_load(&released);
  while (!atomic_compare_exchange_weak(&released, &node->next, node)) continue;

  if (gv_is_forked || atomic_exchange(&is_scheduled, true)) return;
  pthread_mutex_lock(&exit_lock);
  if (!is_exiting && Py_AddPendingCall(collect_when_idle, NULL) < 0) {
    atomic_store(&is_scheduled, false);
  }
  pthread_mutex_unlock(&exit_lock);
}

galvan_status_t gv_buffer_borrow(galvan_device_t* device, int device_type, void* data,
                                 uint64_t size, bool read_only, PyObject* object,
                                 galvan_buffer_t** out_buffer) {
  gv_owner_t* owner = gv_owner_create(object);
  if (!owner) return galvan_status_create(GALVAN_RESOURCE_EXHAUSTED, "out of memory");
  const galvan_buffer_options_t* options =
      GALVAN_OPTIONS(galvan_buffer_options_t, .read_only = read_only, .release = gv_owner_release,
                     .user_data = owner);
  galvan_native_t memory = {
      device_type == kDLCUDA ? GALVAN_NATIVE_CUDA_POINTER : GALVAN_NATIVE_METAL_BUFFER, data};
  galvan_status_t status = device_type == kDLCPU
                               ? galvan_buffer_wrap(device, data, size, options, out_buffer)
                               : galvan_buffer_import(device, memory, size, options, out_buffer);
  if (status) gv_owner_release(owner);
  return status;
}

static PyObject* prepare_exit(PyObject* Py_UNUSED(module), PyObject* Py_UNUSED(arguments)) {
  if (gv_is_forked) Py_RETURN_NONE;
  pthread_mutex_lock(&exit_lock);
  is_exiting = true;
  pthread_mutex_unlock(&exit_lock);
  Py_RETURN_NONE;
}

// Python gives its own exit functions no say in the status. Only glibc tells ours what it was.
#ifdef __GLIBC__
static void exit_with_failure(int status, void* unused) {
  (void)unused;
  if (status == EXIT_SUCCESS) exit(EXIT_FAILURE);
}
#define REGISTER_FAILURE() on_exit(exit_with_failure, NULL)
#else
static void exit_with_failure(void) { exit(EXIT_FAILURE); }
#define REGISTER_FAILURE() Py_AtExit(exit_with_failure)
#endif

static PyObject* fail_at_exit(PyObject* Py_UNUSED(module), PyObject* Py_UNUSED(arguments)) {
  return REGISTER_FAILURE() == 0 ? Py_NewRef(Py_None) : PyErr_NoMemory();
}

static PyObject* is_forked(PyObject* Py_UNUSED(module), PyObject* Py_UNUSED(arguments)) {
  return PyBool_FromLong(gv_is_forked);
}

static PyObject* owners_collect(PyObject* Py_UNUSED(module), PyObject* Py_UNUSED(arguments)) {
  gv_owners_collect();
  Py_RETURN_NONE;
}

PyMethodDef gv_owner_functions[] = {
    {"owners_collect", owners_collect, METH_NOARGS},
    {"fail_at_exit", fail_at_exit, METH_NOARGS},
    {"is_forked", is_forked, METH_NOARGS},
    {"prepare_exit", prepare_exit, METH_NOARGS},
    {NULL},
};
