// galvan._core: the C interface as plain functions on capsules, and the fast path of a kernel call.
// The package's Python files make objects of them; _core.pyi lists what is here.
#ifndef GALVAN_PYTHON_CORE_H
#define GALVAN_PYTHON_CORE_H

#include <Python.h>
#include <dlpack/dlpack.h>
#include <galvan/galvan.h>
#include <stdio.h>
#include <string.h>

// One build serves Python 3.11 and all later ones. The headers of some of those define this
// without the reference that 3.11 counts on. Formats with '#' have the like trouble: use none.
#undef Py_RETURN_NONE
#define Py_RETURN_NONE return Py_NewRef(Py_None)

// Runs `expression` without the GIL, and leaves its status in `status`. Signal handlers run while
// it blocks. If one raises, the exception is set and the status is an error.
#define GV_UNLOCKED(status, expression)              \
  do {                                               \
    PyThreadState* gv_saved = PyEval_SaveThread();   \
    galvan_interrupt_set(gv_run_handlers, gv_saved); \
    (status) = (expression);                         \
    galvan_interrupt_set(NULL, NULL);                \
    PyEval_RestoreThread(gv_saved);                  \
  } while (0)

galvan_status_t gv_run_handlers(void* thread_state);

// Python holds addresses as integers.
static inline void* gv_pointer(uint64_t address) {
  return (void*)(uintptr_t)address;  // NOLINT(performance-no-int-to-ptr)
}

// Errors (module.c) -------------------------------------------------------------------------------

// Consumes the error `status`, raises it unless a signal handler has raised, and returns NULL.
PyObject* gv_raise(galvan_status_t status);

// None for success; otherwise as gv_raise.
PyObject* gv_none_or_raise(galvan_status_t status);

// Text from a user's source or a driver need not be UTF-8.
PyObject* gv_text(const char* text);

// Appends `item`, which may be NULL after an error, and drops the reference to it. On failure it
// clears `*list` too.
void gv_append(PyObject** list, PyObject* item);

// A module's attribute, or NULL with an exception.
PyObject* gv_import(const char* module, const char* name);

typedef struct gv_numpy_t {
  PyTypeObject *ndarray, *generic, *integer, *floating;
  PyObject* asarray;
} gv_numpy_t;

extern gv_numpy_t gv_numpy;

// Handles (handle.c) ------------------------------------------------------------------------------

typedef enum gv_handle_kind_t {
  GV_DEVICE,
  GV_BUFFER,
  GV_LIBRARY,
  GV_KERNEL,
  GV_COMMANDS,
  GV_OPS,
  GV_QUEUE,
  GV_TEXTURE,
  GV_SAMPLER,
  GV_SEMAPHORE,
} gv_handle_kind_t;

// True in the child of a process that had used the runtime, whose threads did not come along.
extern bool gv_is_forked;

// Call before making an object from no other. Raises and returns false after a fork.
bool gv_enter(void);

// Raises `status`, or else makes a capsule that takes over the reference to `object`.
PyObject* gv_handle(galvan_status_t status, gv_handle_kind_t kind, void* object);

// The object in a capsule, borrowed. Raises and returns NULL for another kind, or after a fork.
void* gv_unwrap(PyObject* handle, gv_handle_kind_t kind);

typedef struct gv_bytes_t {
  const char* data;
  size_t size;
} gv_bytes_t;

// Converters for "O&".
int gv_to_device(PyObject* handle, void* out);
int gv_to_buffer(PyObject* handle, void* out);
int gv_to_library(PyObject* handle, void* out);
int gv_to_kernel(PyObject* handle, void* out);
int gv_to_commands(PyObject* handle, void* out);
int gv_to_ops(PyObject* handle, void* out);
int gv_to_queue(PyObject* handle, void* out);
int gv_to_texture(PyObject* handle, void* out);
int gv_to_sampler(PyObject* handle, void* out);
int gv_to_semaphore(PyObject* handle, void* out);
int gv_to_u64(PyObject* number, void* out_value);
// From bytes, which it borrows, to a gv_bytes_t.
int gv_to_bytes(PyObject* bytes, void* out_bytes);
// From (buffer or slot index, offset, length) to a galvan_range_t.
int gv_to_range(PyObject* tuple, void* out_range);

// Owners (owner.c) --------------------------------------------------------------------------------

// A reference to a Python object that any thread can give up, with or without the GIL.
typedef struct gv_owner_t gv_owner_t;

gv_owner_t* gv_owner_create(PyObject* object);
void gv_owner_release(void* owner);

// Whether the interpreter is about to end, after which it ends any other thread that takes the GIL.
bool gv_is_exiting(void);

// Drops the references that were given up. Needs the GIL, and no exception set.
void gv_owners_collect(void);

// Makes a buffer of memory that `object` keeps alive. `device_type` and `data` are as in DLPack.
galvan_status_t gv_buffer_borrow(galvan_device_t* device, int device_type, void* data,
                                 uint64_t size, bool read_only, PyObject* object,
                                 galvan_buffer_t** out_buffer);

// Waiting (wait.c) --------------------------------------------------------------------------------

// Submits without the GIL. With `out_done`, the submission signals 1 on a new semaphore.
galvan_status_t gv_submit(galvan_queue_t* queue, galvan_submission_t* submission,
                          galvan_semaphore_t** out_done);

// Waits for gv_submit's semaphore and releases it. Returns None, or raises the work's error.
PyObject* gv_wait_done(galvan_semaphore_t* done);

// Types -------------------------------------------------------------------------------------------

// What the fast path knows of any array's elements.
typedef struct gv_elements_t {
  uint64_t count;
  uint64_t width;  // The last extent.
  galvan_scalar_t scalar;
  PyObject* dtype;  // NumPy's, or NULL. The array keeps it alive.
  bool read_only;
} gv_elements_t;

// What it knows of a galvan.Array.
typedef struct gv_memory_t {
  PyObject ob_base;
  galvan_range_t range;  // The Python subclass keeps the buffer alive. NULL if calls must be slow.
  gv_elements_t elements;
  PyObject* origin;  // The other library's array that it is, or NULL. The subclass keeps it alive.
} gv_memory_t;

extern PyType_Spec gv_memory_spec;
extern PyType_Spec gv_launcher_spec;
extern PyTypeObject* gv_memory_type;

// The tuple that galvan._reflection.Type reads.
PyObject* gv_describe_type(const galvan_type_t* type);

// A tuple for each pixel format, with the members of its galvan_format_info_t.
PyObject* gv_describe_formats(void);

// Each looks up, once, the names and types that the fast path compares with.
bool gv_foreign_prepare(void);
bool gv_launch_prepare(void);

extern PyMethodDef gv_device_functions[];
extern PyMethodDef gv_dlpack_functions[];
extern PyMethodDef gv_foreign_functions[];
extern PyMethodDef gv_library_functions[];
extern PyMethodDef gv_memory_functions[];
extern PyMethodDef gv_ops_functions[];
extern PyMethodDef gv_owner_functions[];
extern PyMethodDef gv_queue_functions[];
extern PyMethodDef gv_texture_functions[];
extern PyMethodDef gv_value_functions[];
extern PyMethodDef gv_wait_functions[];

#endif  // GALVAN_PYTHON_CORE_H
