#include "launch.h"

#include "foreign.h"

typedef struct tracked_t {
  PyObject* arrays[GV_MAX_PARAMETERS];
  Py_ssize_t count;
} tracked_t;

typedef struct call_t {
  const gv_call_plan_t* plan;
  PyObject* values[GV_MAX_PARAMETERS];
  PyObject* grid;
  PyObject* group_size;
  galvan_dispatch_t dispatch;
  galvan_argument_t arguments[GV_MAX_PARAMETERS];
  uint64_t scalars[GV_MAX_PARAMETERS];
  galvan_buffer_t* borrowed[GV_MAX_PARAMETERS];
  size_t borrowed_count;
  uint64_t first_count;  // The elements in the first array.
  const galvan_texture_t* first_written;
  bool has_array;
  bool has_own_array;
  bool is_interrupted;  // A signal handler raised while the submission compiled a variant.
  const DLPackExchangeAPI* producer;
  PyObject* listener;
  tracked_t reads;
  tracked_t writes;
} call_t;

static struct { PyObject *threads, *groups, *group_size, *handle; } known;

bool gv_launch_prepare(void) {
  known.threads = PyUnicode_InternFromString("threads");
  known.groups = PyUnicode_InternFromString("groups");
  known.group_size = PyUnicode_InternFromString("group_size");
  known.handle = PyUnicode_InternFromString("_handle");
  return !PyErr_Occurred();
}

// Matching ----------------------------------------------------------------------------------------

static bool match_keyword(call_t* call, PyObject* key, PyObject* value) {
  const gv_call_plan_t* plan = call->plan;
  if (key == known.threads || (key == known.groups && !plan->is_shader)) {
    if (call->grid) return false;
    call->grid = value;
    call->dispatch.grid.kind = key == known.threads ? GALVAN_GRID_THREADS : GALVAN_GRID_GROUPS;
    return true;
  }
  if (key == known.group_size) {
    call->group_size = value;
    return true;
  }
  for (Py_ssize_t i = 0; i < plan->parameter_count; i++) {
    if (plan->parameters[i].name != key || call->values[i]) continue;
    call->values[i] = value;
    return true;
  }
  return false;
}

static bool match(call_t* call, const gv_call_t* request) {
  Py_ssize_t count = request->positional_count;
  if (count > call->plan->parameter_count) return false;
  for (Py_ssize_t i = 0; i < call->plan->parameter_count; i++) {
    call->values[i] = i < count ? request->values[i] : NULL;
  }
  for (Py_ssize_t i = 0; i < request->name_count; i++) {
    if (!match_keyword(call, request->names[i], request->values[count + i])) return false;
  }
  return true;
}

// Arguments ---------------------------------------------------------------------------------------

static bool read_integer(PyObject* value, long long minimum, long long maximum, long long* out) {
  if (!PyLong_Check(value)) return false;
  int overflow = 0;
  *out = PyLong_AsLongLongAndOverflow(value, &overflow);
  return !overflow && *out >= minimum && *out <= maximum;
}

static bool bind_number(const gv_planned_t* parameter, PyObject* value, uint64_t* bits,
                        galvan_argument_t* argument) {
  bool is_float = PyFloat_CheckExact(value);
  galvan_scalar_t scalar =
      (galvan_scalar_t)(is_float ? parameter->float_as : parameter->integer_as);
  long long integer = 0;
  if (!scalar) return false;
  if (!is_float && !read_integer(value, parameter->minimum, parameter->maximum, &integer)) {
    return false;
  }
  if (parameter->is_threadgroup) {
    *argument = galvan_threadgroup_argument(NULL, (size_t)integer);
    return true;
  }
  *bits = (uint64_t)integer;  // Every device is little-endian.
  *argument = galvan_bytes_argument(NULL, bits, galvan_scalar_size(scalar));
  if (scalar < GALVAN_SCALAR_FLOAT16) return true;
  double number = is_float ? PyFloat_AsDouble(value) : (double)integer;
  if (scalar == GALVAN_SCALAR_FLOAT32) {
    memcpy(bits, &(float){(float)number}, sizeof(float));
    return true;
  }
  galvan_status_t status = galvan_scalar_store(scalar, number, bits);
  galvan_status_free(status);
  return !status;
}

static bool accept_array(call_t* call, const gv_planned_t* parameter, gv_elements_t array) {
  if (!call->has_array) call->first_count = array.count;
  call->has_array = true;
  return array.scalar && (parameter->array_scalars >> array.scalar & 1) &&
         array.width != parameter->unpadded_widths[0] &&
         array.width != parameter->unpadded_widths[1] &&
         !(array.count > 1 && parameter->is_one_number) &&
         !(array.read_only && parameter->is_written);
}

// Keeps an array for `announce`. Returns false unless it shares a listener with the others.
static bool track(call_t* call, const gv_planned_t* parameter, PyObject* array) {
  PyObject* listener = gv_foreign_listener(array);
  if (!listener || (call->listener && call->listener != listener)) return false;
  call->listener = listener;
  tracked_t* tracked = parameter->is_written ? &call->writes : &call->reads;
  tracked->arrays[tracked->count++] = array;
  return true;
}

static PyObject* tuple_of(const tracked_t* tracked) {
  PyObject* tuple = PyTuple_New(tracked->count);
  for (Py_ssize_t i = 0; tuple && i < tracked->count; i++) {
    PyTuple_SetItem(tuple, i, Py_NewRef(tracked->arrays[i]));
  }
  return tuple;
}

static bool announce(const call_t* call) {
  if (!call->listener) return true;
  PyObject* reads = tuple_of(&call->reads);
  PyObject* writes = reads ? tuple_of(&call->writes) : NULL;
  PyObject* is_shader = call->plan->is_shader ? Py_True : Py_False;
  PyObject* answer =
      writes ? PyObject_CallFunctionObjArgs(call->listener, reads, writes, is_shader, NULL) : NULL;
  bool is_admitted = answer == Py_True;
  Py_XDECREF(answer);
  Py_XDECREF(writes);
  Py_XDECREF(reads);
  return is_admitted;
}

static bool bind_foreign(call_t* call, const gv_planned_t* parameter, PyObject* value,
                         galvan_argument_t* argument) {
  const gv_call_plan_t* plan = call->plan;
  bool is_host = plan->device_type == kDLCPU;
  if (is_host && plan->is_shader) return false;  // GALVAN_DEVICE decides where those run.
  gv_foreign_t array;
  if (!gv_foreign_describe(value, plan->device_type, plan->device_id, &array) ||
      !accept_array(call, parameter, array.elements)) {
    return false;
  }
  if (!is_host && call->producer && call->producer != array.producer) return false;
  if (gv_foreign_listener(value) && !track(call, parameter, value)) return false;
  call->producer = array.producer;
  galvan_buffer_t* buffer = NULL;
  galvan_status_t status =
      gv_buffer_borrow(galvan_kernel_device(plan->kernel), plan->device_type, array.data,
                       array.elements.count * galvan_scalar_size(array.elements.scalar),
                       array.elements.read_only, value, &buffer);
  galvan_status_free(status);
  if (status) return false;
  call->borrowed[call->borrowed_count++] = buffer;
  *argument = galvan_buffer_argument(NULL, buffer);
  return true;
}

// The value keeps its handle, and the caller the value.
static bool bind_resource(call_t* call, const gv_planned_t* parameter, PyObject* value,
                          galvan_argument_t* argument) {
  bool is_texture = parameter->resource == GALVAN_ARGUMENT_TEXTURE;
  PyObject* handle = PyObject_GetAttr(value, known.handle);
  void* object = handle ? gv_unwrap(handle, is_texture ? GV_TEXTURE : GV_SAMPLER) : NULL;
  Py_XDECREF(handle);
  *argument =
      is_texture ? galvan_texture_argument(NULL, object) : galvan_sampler_argument(NULL, object);
  call->has_own_array |= is_texture;
  if (parameter->is_written && !call->first_written) call->first_written = object;
  return object != NULL;
}

static bool bind_parameter(call_t* call, Py_ssize_t position) {
  const gv_planned_t* parameter = &call->plan->parameters[position];
  PyObject* value = call->values[position];
  galvan_argument_t* argument = &call->arguments[position];
  if (!value) return false;
  if (parameter->resource) return bind_resource(call, parameter, value, argument);
  if (PyFloat_CheckExact(value) || PyLong_CheckExact(value) || PyBool_Check(value)) {
    return bind_number(parameter, value, &call->scalars[position], argument);
  }
  if (!PyObject_TypeCheck(value, gv_memory_type)) {
    return bind_foreign(call, parameter, value, argument);
  }
  const gv_memory_t* memory = (const gv_memory_t*)value;
  if (memory->origin && !track(call, parameter, memory->origin)) return false;
  call->has_own_array = true;
  *argument = galvan_range_argument(NULL, memory->range);
  return memory->range.buffer && accept_array(call, parameter, memory->elements);
}

// The grid and the queue --------------------------------------------------------------------------

// The rank of an int or a tuple of ints, none below `minimum`; 0 for anything else.
static Py_ssize_t read_size(PyObject* value, long long minimum, galvan_size_t* out) {
  long long extents[3] = {1, 1, 1};
  bool is_tuple = PyTuple_CheckExact(value);
  Py_ssize_t rank = is_tuple ? PyTuple_Size(value) : 1;
  if (rank > 3) return 0;
  for (Py_ssize_t i = 0; i < rank; i++) {
    PyObject* item = is_tuple ? PyTuple_GetItem(value, i) : value;
    if (!read_integer(item, minimum, UINT32_MAX, &extents[i])) return 0;
  }
  *out = (galvan_size_t){(uint32_t)extents[0], (uint32_t)extents[1], (uint32_t)extents[2]};
  return rank;
}

static bool read_grid(call_t* call) {
  galvan_dispatch_t* dispatch = &call->dispatch;
  bool is_shader = call->plan->is_shader;
  Py_ssize_t rank = 0;
  if (call->grid) {
    rank = read_size(call->grid, 1, &dispatch->grid.size);
  } else if (is_shader && call->first_count > 0 && call->first_count <= UINT32_MAX) {
    dispatch->grid = galvan_threads((uint32_t)call->first_count, 1, 1);
    rank = 1;
  } else if (call->first_written &&
             galvan_texture_info(call->first_written)->type == GALVAN_TEXTURE_2D) {
    dispatch->grid =
        (galvan_grid_t){GALVAN_GRID_THREADS, galvan_texture_info(call->first_written)->size};
    rank = 2;
  }
  if (rank == 0) return false;
  if (call->group_size) {
    Py_ssize_t group_rank = read_size(call->group_size, 1, &dispatch->group_size);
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
  const gv_call_plan_t* plan = call->plan;
  if (!call->producer || plan->device_type != kDLCUDA) return plan->queue;
  void* stream = NULL;
  if (call->has_own_array ||
      call->producer->current_work_stream(kDLCUDA, plan->device_id, &stream)) {
    return NULL;
  }
  PyObject* key = PyLong_FromVoidPtr(stream);
  PyObject* handle = key ? PyDict_GetItemWithError(plan->stream_queues, key) : NULL;
  Py_XDECREF(key);
  return handle ? gv_unwrap(handle, GV_QUEUE) : NULL;
}

// Returns false if nothing was submitted. Otherwise `*out_done` is what to wait for, if anything.
static bool submit(call_t* call, const gv_call_t* request, galvan_semaphore_t** out_done) {
  const gv_call_plan_t* plan = call->plan;
  if (!match(call, request)) return false;
  for (Py_ssize_t i = 0; i < plan->parameter_count; i++) {
    if (!bind_parameter(call, i)) return false;
    call->arguments[i].index = plan->parameters[i].index;
  }
  call->dispatch.kernel = plan->kernel;
  call->dispatch.arguments = call->arguments;
  call->dispatch.argument_count = (size_t)plan->parameter_count;
  galvan_queue_t* queue = read_grid(call) ? choose_queue(call) : NULL;
  if (!queue || (plan->is_shader && !call->has_array) || !announce(call)) return false;
  galvan_status_t status =
      gv_submit(queue, GALVAN_OPTIONS(galvan_submission_t, .dispatch = &call->dispatch),
                plan->device_type == kDLCPU ? out_done : NULL);
  call->is_interrupted = status && PyErr_Occurred();
  galvan_status_free(status);
  return !status;
}

PyObject* gv_launch(const gv_call_plan_t* plan, const gv_call_t* request) {
  call_t call;  // Too large to clear whole on every call.
  call.plan = plan;
  call.grid = call.group_size = call.listener = NULL;
  call.reads.count = call.writes.count = 0;
  call.dispatch = (galvan_dispatch_t){.struct_size = sizeof call.dispatch};
  call.borrowed_count = call.first_count = 0;
  call.has_array = call.has_own_array = call.is_interrupted = false;
  call.producer = NULL;
  call.first_written = NULL;
  galvan_semaphore_t* done = NULL;
  bool is_submitted = submit(&call, request, &done);
  for (size_t i = 0; i < call.borrowed_count; i++) galvan_buffer_release(call.borrowed[i]);
  if (is_submitted) return done ? gv_wait_done(done) : Py_NewRef(Py_None);
  if (call.is_interrupted) return NULL;
  // Not a KeyboardInterrupt, which a library's Python code can have raised on the way.
  if (PyErr_Occurred() && PyErr_ExceptionMatches(PyExc_Exception)) PyErr_Clear();
  return NULL;
}
