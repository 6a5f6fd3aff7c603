#include "arguments.h"

#include "foreign.h"
#include "values.h"

void gv_binder_begin(gv_binder_t* binder, const gv_call_plan_t* plan) {
  memset(binder, 0, offsetof(gv_binder_t, reads));
  binder->plan = plan;
  binder->reads.count = binder->writes.count = 0;
}

void gv_binder_end(gv_binder_t* binder) {
  for (size_t i = 0; i < binder->buffer_count; i++) galvan_buffer_release(binder->buffers[i]);
  for (Py_ssize_t i = 0; i < binder->reads.count; i++) Py_DECREF(binder->reads.arrays[i]);
  for (Py_ssize_t i = 0; i < binder->writes.count; i++) Py_DECREF(binder->writes.arrays[i]);
}

static bool succeeded(galvan_status_t status) {
  galvan_status_free(status);
  return !status;
}

// Consumes `result`.
static bool is_true(PyObject* result) {
  Py_XDECREF(result);
  return result == Py_True;
}

// Arrays ------------------------------------------------------------------------------------------

static bool accept_array(gv_binder_t* binder, const gv_planned_t* parameter, gv_elements_t array) {
  if (!binder->has_array) binder->first_count = array.count;
  binder->has_array = true;
  if ((array.count > 1 && parameter->is_one_number) || (array.read_only && parameter->is_written))
    return false;
  if (!array.scalar) {
    return array.dtype && parameter->takes_dtype != Py_None &&
           is_true(PyObject_CallFunctionObjArgs(parameter->takes_dtype, array.dtype, NULL));
  }
  return (parameter->array_scalars >> array.scalar & 1) &&
         array.width != parameter->unpadded_widths[0] &&
         array.width != parameter->unpadded_widths[1];
}

// Keeps an array to announce. Returns false unless it shares a listener with the others.
static bool track(gv_binder_t* binder, const gv_planned_t* parameter, PyObject* array) {
  PyObject* listener = gv_foreign_listener(array);
  if (!listener || (binder->listener && binder->listener != listener)) return false;
  binder->listener = listener;
  gv_tracked_t* tracked = parameter->is_written ? &binder->writes : &binder->reads;
  tracked->arrays[tracked->count++] = Py_NewRef(array);
  return true;
}

static PyObject* tuple_of(const gv_tracked_t* tracked) {
  PyObject* tuple = PyTuple_New(tracked->count);
  for (Py_ssize_t i = 0; tuple && i < tracked->count; i++) {
    PyTuple_SetItem(tuple, i, Py_NewRef(tracked->arrays[i]));
  }
  return tuple;
}

bool gv_binder_announce(const gv_binder_t* binder) {
  const gv_call_plan_t* plan = binder->plan;
  if (plan->takes_host != Py_None && plan->device_type == kDLCPU && !binder->has_own_array &&
      !is_true(PyObject_CallNoArgs(plan->takes_host))) {
    return false;
  }
  if (!binder->listener) return true;
  PyObject* reads = tuple_of(&binder->reads);
  PyObject* writes = reads ? tuple_of(&binder->writes) : NULL;
  PyObject* is_shader = plan->is_shader ? Py_True : Py_False;
  bool is_admitted = writes && is_true(PyObject_CallFunctionObjArgs(binder->listener, reads, writes,
                                                                    is_shader, NULL));
  Py_XDECREF(writes);
  Py_XDECREF(reads);
  return is_admitted;
}

// Work on a CUDA library's own stream need not keep its arrays, any more than its own work does. So
// these buffers have no owner, and serve each array that comes to have the same bytes.
static galvan_status_t import_recent(galvan_device_t* device, const gv_foreign_t* array,
                                     galvan_buffer_t** out_buffer) {
  enum { BITS = 10 };
  static struct {
    void* data;
    galvan_buffer_t* buffer;
  } recent[1 << BITS];
  size_t at = ((uintptr_t)array->data + array->size) * UINT64_C(0x9e3779b97f4a7c15) >> (64 - BITS);
  galvan_buffer_t** kept = &recent[at].buffer;
  if (recent[at].data != array->data || galvan_buffer_size(*kept) != array->size ||
      galvan_buffer_device(*kept) != device) {
    galvan_buffer_release(*kept);
    recent[at].data = array->data;
    GALVAN_TRY(galvan_buffer_import(device,
                                    (galvan_native_t){GALVAN_NATIVE_CUDA_POINTER, array->data},
                                    array->size, NULL, kept));
  }
  galvan_buffer_retain(*out_buffer = *kept);
  return NULL;
}

static bool borrow_foreign(gv_binder_t* binder, const gv_planned_t* parameter, PyObject* value,
                           galvan_range_t* out_range) {
  const gv_call_plan_t* plan = binder->plan;
  gv_foreign_t array;
  const gv_wanted_t wanted = {plan->device_type, plan->device_id, parameter->unpadded_widths[0],
                              parameter->takes_strides};
  if (!gv_foreign_describe(value, wanted, &array) ||
      !accept_array(binder, parameter, array.elements)) {
    return false;
  }
  if (plan->device_type != kDLCPU && binder->producer && binder->producer != array.producer)
    return false;
  if (gv_foreign_listener(value) && !track(binder, parameter, value)) return false;
  binder->producer = array.producer;
  galvan_buffer_t* buffer = NULL;
  if (!succeeded(plan->device_type == kDLCUDA
                     ? import_recent(plan->device, &array, &buffer)
                     : gv_buffer_borrow(plan->device, plan->device_type, array.data, array.size,
                                        array.elements.read_only, value, &buffer))) {
    return false;
  }
  *out_range = galvan_whole(binder->buffers[binder->buffer_count++] = buffer);
  return true;
}

// Consumes `array`.
static bool borrow_made(gv_binder_t* binder, const gv_planned_t* parameter, PyObject* array,
                        galvan_range_t* out_range) {
  bool is_bound = array && borrow_foreign(binder, parameter, array, out_range);
  Py_XDECREF(array);
  return is_bound;
}

static bool find_range(gv_binder_t* binder, const gv_planned_t* parameter, PyObject* value,
                       galvan_range_t* out_range) {
  if (PyObject_TypeCheck(value, gv_memory_type)) {
    const gv_memory_t* memory = (const gv_memory_t*)value;
    if (memory->origin && !track(binder, parameter, memory->origin)) return false;
    binder->has_own_array = true;
    *out_range = memory->range;
    return memory->range.buffer && accept_array(binder, parameter, memory->elements);
  }
  if (PyByteArray_CheckExact(value) || PyMemoryView_Check(value)) {
    return borrow_made(binder, parameter,
                       PyObject_CallFunctionObjArgs(gv_numpy.asarray, value, NULL), out_range);
  }
  if (borrow_foreign(binder, parameter, value, out_range)) return true;
  // NumPy raises this for an array that is not contiguous.
  if (!parameter->may_copy || Py_TYPE(value) != gv_numpy.ndarray ||
      !PyErr_ExceptionMatches(PyExc_ValueError))
    return false;
  PyErr_Clear();
  return borrow_made(binder, parameter, PyObject_CallMethod(value, "copy", NULL), out_range);
}

// Values ------------------------------------------------------------------------------------------

static bool take_pointer(gv_packer_t* packer, const galvan_type_t* type, PyObject* value,
                         size_t offset, const gv_path_t* Py_UNUSED(path)) {
  gv_binder_t* binder = packer->context;
  if (type->kind != GALVAN_TYPE_POINTER || binder->use_count == GV_MAX_PARAMETERS) return false;
  gv_planned_t member = {.array_scalars = type->scalar ? 1U << type->scalar : UINT32_MAX,
                         .takes_dtype = Py_None,
                         .is_written = !gv_points_to_const(type)};
  galvan_range_t range;
  uint64_t address = 0;
  if (!find_range(binder, &member, value, &range) ||
      !succeeded(galvan_buffer_address(range.buffer, &address))) {
    return false;
  }
  binder->uses[binder->use_count++] = (galvan_use_t){range};
  memcpy(packer->data + offset, &(uint64_t){address + range.offset}, sizeof address);
  return true;
}

static bool bind_bytes(gv_binder_t* binder, const gv_planned_t* parameter, const void* data,
                       size_t size, bool lasts, galvan_argument_t* argument) {
  galvan_device_t* device = binder->plan->device;
  if (!size) return false;
  if (lasts && !parameter->is_written &&
      size <= galvan_device_info(device)->limits->max_inline_bytes) {
    *argument = galvan_bytes_argument(NULL, data, size);
    return true;
  }
  // On a GPU, a copy could be captured in another library's graph, which would outlive it.
  galvan_buffer_t* buffer = NULL;
  if (binder->plan->device_type != kDLCPU ||
      !succeeded(galvan_buffer_create(
          device, size, GALVAN_OPTIONS(galvan_buffer_options_t, .contents = data), &buffer))) {
    return false;
  }
  *argument = galvan_buffer_argument(NULL, binder->buffers[binder->buffer_count++] = buffer);
  return true;
}

static bool bind_value(gv_binder_t* binder, const gv_planned_t* parameter, PyObject* value,
                       galvan_argument_t* argument) {
  const galvan_parameter_t* declared = parameter->declared;
  Py_ssize_t count = gv_count_values(declared, value);
  size_t size = 0;
  if (__builtin_mul_overflow(declared->type->size, count == GV_JUST_ONE ? 1 : count, &size))
    return false;
  size_t word_count = size / sizeof(uint64_t) + 1;
  bool is_small = word_count <= GV_VALUE_WORDS - binder->word_count;
  if (!is_small && binder->plan->device_type != kDLCPU) return false;
  char* data =
      is_small ? memset(binder->words + binder->word_count, 0, size) : PyMem_Calloc(size, 1);
  if (is_small) binder->word_count += word_count;
  bool is_bound = data &&
                  gv_pack(&(gv_packer_t){data, take_pointer, binder}, declared, value, count,
                          parameter->label) &&
                  bind_bytes(binder, parameter, data, size, is_small, argument);
  if (!is_small) PyMem_Free(data);
  return is_bound;
}

static bool is_number_of(PyObject* types, PyObject* value) {
  return types != Py_None && PySequence_Contains(types, (PyObject*)Py_TYPE(value)) == 1;
}

// Whether compile_shader's rules give the bytes that gv_pack does.
static bool suits_shader(const gv_planned_t* parameter, PyObject* value, PyObject* cast) {
  if (cast && PyObject_RichCompareBool(cast, parameter->cast, Py_EQ) != 1) return false;
  PyObject* for_lists = PyTuple_GetItem(parameter->number_types, cast ? 2 : 1);
  if (!PyList_CheckExact(value) && !PyTuple_CheckExact(value)) {
    return is_number_of(PyTuple_GetItem(parameter->number_types, 0), value);
  }
  bool holds = true;
  for (Py_ssize_t i = 0; holds && i < PySequence_Size(value); i++) {
    holds =
        is_number_of(for_lists, (PyList_Check(value) ? PyList_GetItem : PyTuple_GetItem)(value, i));
  }
  return holds;
}

// As NumPy's scalars are, a host array of no dimensions is a number.
static bool is_value(PyObject* value) {
  if (Py_TYPE(value) == gv_numpy.ndarray) {
    if (PySequence_Size(value) >= 0) return false;
    PyErr_Clear();
    return true;
  }
  return PyFloat_Check(value) || PyLong_Check(value) || PyDict_Check(value) ||
         PyList_Check(value) || PyTuple_Check(value) || PyRange_Check(value) ||
         PyObject_TypeCheck(value, gv_numpy.generic);
}

// Any argument ------------------------------------------------------------------------------------

// The value keeps its handle, and the caller the value.
static bool bind_resource(gv_binder_t* binder, const gv_planned_t* parameter, PyObject* value,
                          galvan_argument_t* argument) {
  static PyObject* name;
  if (!name && !(name = PyUnicode_InternFromString("_handle"))) return false;
  bool is_texture = parameter->declared->space == GALVAN_SPACE_TEXTURE;
  PyObject* handle = PyObject_GetAttr(value, name);
  void* object = handle ? gv_unwrap(handle, is_texture ? GV_TEXTURE : GV_SAMPLER) : NULL;
  Py_XDECREF(handle);
  *argument =
      is_texture ? galvan_texture_argument(NULL, object) : galvan_sampler_argument(NULL, object);
  binder->has_own_array |= is_texture;
  if (parameter->is_written && !binder->first_written) binder->first_written = object;
  return object != NULL;
}

static bool bind_argument(gv_binder_t* binder, const gv_planned_t* parameter, PyObject* value,
                          PyObject* cast, galvan_argument_t* argument) {
  galvan_space_t space = parameter->declared->space;
  bool is_shader = binder->plan->is_shader;
  if (space >= GALVAN_SPACE_TEXTURE) return bind_resource(binder, parameter, value, argument);
  if (space == GALVAN_SPACE_THREADGROUP) {
    uint32_t size = 0;
    bool is_size =
        gv_pack_number(GALVAN_SCALAR_UINT32, value, &size, &(gv_path_t){.label = parameter->label});
    *argument = galvan_threadgroup_argument(NULL, size);
    return is_size;
  }
  if (value == Py_None) {
    *argument = (galvan_argument_t){.kind = GALVAN_ARGUMENT_NULL};
    return !is_shader && !parameter->declared->is_reference;
  }
  if (PyBytes_CheckExact(value)) {
    return !is_shader && !parameter->is_written &&
           bind_bytes(binder, parameter, PyBytes_AsString(value), (size_t)PyBytes_Size(value), true,
                      argument);
  }
  if (is_value(value)) {
    return parameter->takes_values && (!is_shader || suits_shader(parameter, value, cast)) &&
           bind_value(binder, parameter, value, argument);
  }
  galvan_range_t range = {0};
  bool is_array = find_range(binder, parameter, value, &range);
  *argument = galvan_range_argument(NULL, range);
  return is_array;
}

bool gv_bind(gv_binder_t* binder, const gv_planned_t* parameter, PyObject* value, PyObject* cast) {
  if (parameter->declared->is_absent) return true;
  galvan_argument_t* argument = &binder->arguments[binder->argument_count++];
  if (!value || !bind_argument(binder, parameter, value, cast, argument)) return false;
  argument->index = parameter->declared->index;
  return true;
}
