#include "arguments.h"

typedef struct call_t {
  PyObject* values[GV_MAX_PARAMETERS];
  PyObject *grid, *group_size, *casts;
  galvan_dispatch_t dispatch;
  bool is_interrupted;  // A signal handler raised while the submission compiled a variant.
  gv_binder_t binder;
} call_t;

static struct { PyObject *threads, *groups, *group_size, *arg_casts; } known;

bool gv_launch_prepare(void) {
  known.threads = PyUnicode_InternFromString("threads");
  known.groups = PyUnicode_InternFromString("groups");
  known.group_size = PyUnicode_InternFromString("group_size");
  known.arg_casts = PyUnicode_InternFromString("arg_casts");
  return !PyErr_Occurred();
}

// Matching ----------------------------------------------------------------------------------------

static bool match_interned(call_t* call, PyObject* key, PyObject* value) {
  const gv_call_plan_t* plan = call->binder.plan;
  PyObject* setting = value == Py_None ? NULL : value;
  if (key == known.threads || (key == known.groups && !plan->is_shader)) {
    if (!setting) return true;
    if (call->grid) return false;
    call->grid = value;
    call->dispatch.grid.kind = key == known.threads ? GALVAN_GRID_THREADS : GALVAN_GRID_GROUPS;
    return true;
  }
  if (key == known.group_size || (key == known.arg_casts && plan->is_shader)) {
    *(key == known.group_size ? &call->group_size : &call->casts) = setting;
    return true;
  }
  bool is_known = false;  // A parameter that is absent can share its name.
  for (Py_ssize_t i = 0; i < plan->parameter_count; i++) {
    if (plan->parameters[i].name != key) continue;
    if (call->values[i]) return false;
    call->values[i] = value;
    is_known = true;
  }
  return is_known;
}

static bool match(call_t* call, const gv_call_t* request) {
  Py_ssize_t count = request->positional_count;
  if (count > call->binder.plan->parameter_count) return false;
  for (Py_ssize_t i = 0; i < call->binder.plan->parameter_count; i++) {
    call->values[i] = i < count ? request->values[i] : NULL;
  }
  bool is_matched = true;
  for (Py_ssize_t i = 0; is_matched && i < request->name_count; i++) {
    PyObject* key = Py_NewRef(request->names[i]);
    PyUnicode_InternInPlace(&key);
    is_matched = match_interned(call, key, request->values[count + i]);
    Py_DECREF(key);
  }
  return is_matched && (!call->casts || PyUnicode_Check(call->casts) || PyDict_Check(call->casts));
}

static PyObject* cast_at(const call_t* call, Py_ssize_t position) {
  if (!call->casts || !PyDict_Check(call->casts)) return call->casts;
  PyObject* key = PyLong_FromSsize_t(position);
  PyObject* cast = key ? PyDict_GetItem(call->casts, key) : NULL;
  Py_XDECREF(key);
  return cast == Py_None ? NULL : cast;
}

// The grid and the queue --------------------------------------------------------------------------

// The rank of an integer, or of a list or tuple of them; 0 for anything else, and for no threads.
static Py_ssize_t read_size(PyObject* value, galvan_size_t* out) {
  uint32_t extents[3] = {1, 1, 1};
  bool is_list = PyList_Check(value), is_tuple = PyTuple_Check(value);
  Py_ssize_t rank = is_list ? PyList_Size(value) : is_tuple ? PyTuple_Size(value) : 1;
  if (rank > 3) return 0;
  for (Py_ssize_t i = 0; i < rank; i++) {
    PyObject* item = is_list    ? PyList_GetItem(value, i)
                     : is_tuple ? PyTuple_GetItem(value, i)
                                : value;
    if (!item || !(PyLong_Check(item) || PyObject_TypeCheck(item, gv_numpy.integer))) return 0;
    long long extent = PyLong_AsLongLong(item);
    if (extent < 1 || extent > UINT32_MAX) return 0;
    extents[i] = (uint32_t)extent;
  }
  *out = (galvan_size_t){extents[0], extents[1], extents[2]};
  return rank;
}

static bool read_grid(call_t* call) {
  galvan_dispatch_t* dispatch = &call->dispatch;
  bool is_shader = call->binder.plan->is_shader;
  Py_ssize_t rank = 0;
  if (call->grid) {
    rank = read_size(call->grid, &dispatch->grid.size);
  } else if (is_shader && call->binder.first_count > 0 && call->binder.first_count <= UINT32_MAX) {
    dispatch->grid = galvan_threads((uint32_t)call->binder.first_count, 1, 1);
    rank = 1;
  } else if (call->binder.first_written &&
             galvan_texture_info(call->binder.first_written)->type == GALVAN_TEXTURE_2D) {
    dispatch->grid =
        (galvan_grid_t){GALVAN_GRID_THREADS, galvan_texture_info(call->binder.first_written)->size};
    rank = 2;
  }
  if (rank == 0) return false;
  if (call->group_size) {
    Py_ssize_t group_rank = read_size(call->group_size, &dispatch->group_size);
    return is_shader ? group_rank == rank : group_rank > 0;
  }
  if (is_shader) {
    uint32_t most = galvan_kernel_info(dispatch->kernel)->max_threads_per_threadgroup;
    uint32_t width = rank == 1 && dispatch->grid.size.x < most ? dispatch->grid.size.x : most;
    dispatch->group_size = (galvan_size_t){width, 1, 1};
  }
  return true;
}

static galvan_queue_t* choose_queue(const call_t* call) {
  const gv_call_plan_t* plan = call->binder.plan;
  if (!call->binder.producer || plan->device_type != kDLCUDA) return plan->queue;
  void* stream = NULL;
  if (call->binder.has_own_array ||
      call->binder.producer->current_work_stream(kDLCUDA, plan->device_id, &stream)) {
    return NULL;
  }
  PyObject* key = PyLong_FromVoidPtr(stream);
  PyObject* handle = key ? PyDict_GetItemWithError(plan->stream_queues, key) : NULL;
  Py_XDECREF(key);
  return handle ? gv_unwrap(handle, GV_QUEUE) : NULL;
}

// Returns false if nothing was submitted. Otherwise `*out_done` is what to wait for, if anything.
static bool submit(call_t* call, const gv_call_t* request, galvan_semaphore_t** out_done) {
  gv_binder_t* binder = &call->binder;
  const gv_call_plan_t* plan = binder->plan;
  if (!match(call, request)) return false;
  for (Py_ssize_t i = 0; i < plan->parameter_count; i++) {
    if (!gv_bind(binder, &plan->parameters[i], call->values[i], cast_at(call, i))) return false;
  }
  galvan_submission_t submission = {sizeof submission, .commands = plan->commands};
  galvan_range_t bindings[GV_MAX_PARAMETERS];
  if (plan->kernel) {
    call->dispatch.kernel = plan->kernel;
    call->dispatch.arguments = binder->arguments;
    call->dispatch.argument_count = binder->argument_count;
    call->dispatch.uses = binder->uses;
    call->dispatch.use_count = binder->use_count;
    submission.dispatch = &call->dispatch;
    if (!read_grid(call)) return false;
  } else {
    for (size_t i = 0; i < binder->argument_count; i++) bindings[i] = binder->arguments[i].range;
    submission.bindings = bindings;
    submission.binding_count = binder->argument_count;
  }
  galvan_queue_t* queue = choose_queue(call);
  if (!queue || (plan->is_shader && !binder->has_array) || !gv_binder_announce(binder))
    return false;
  bool waits = plan->device_type == kDLCPU || (plan->can_fail && binder->producer);
  galvan_status_t status = gv_submit(queue, &submission, waits ? out_done : NULL);
  call->is_interrupted = status && PyErr_Occurred();
  galvan_status_free(status);
  return !status;
}

PyObject* gv_launch(const gv_call_plan_t* plan, const gv_call_t* request) {
  call_t call;  // Too large to clear whole on every call.
  call.grid = call.group_size = call.casts = NULL;
  call.dispatch = (galvan_dispatch_t){.struct_size = sizeof call.dispatch};
  call.is_interrupted = false;
  gv_binder_begin(&call.binder, plan);
  galvan_semaphore_t* done = NULL;
  bool is_submitted = submit(&call, request, &done);
  gv_binder_end(&call.binder);
  if (is_submitted) return done ? gv_wait_done(done) : Py_NewRef(Py_None);
  if (call.is_interrupted) return NULL;
  // Not a KeyboardInterrupt, which a library's Python code can have raised on the way.
  if (PyErr_Occurred() && PyErr_ExceptionMatches(PyExc_Exception)) PyErr_Clear();
  return NULL;
}
