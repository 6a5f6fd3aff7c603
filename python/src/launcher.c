// Launcher: the base class of kernels. The subclass arms it with a plan, by which its call runs the
// common cases. The rest go to the subclass's `_call`, which handles every case and words the
// errors.
#include "launch.h"
#include "structmember.h"

#define MAX_VALUES (GV_MAX_PARAMETERS + 3)  // With the grid, the group size and the casts.

// Vectorcall spares a call its tuple and its dict. It joined the stable ABI in Python 3.12, with
// these values. 3.11 has the same, but passes it on to no subclass, and so uses tp_call.
#define HAS_VECTORCALL (1UL << 11)
#define COUNT_MASK (SIZE_MAX >> 1)
typedef PyObject* (*vectorcall_t)(PyObject* self, PyObject* const* values, size_t count,
                                  PyObject* names);

typedef struct launcher_t {
  PyObject ob_base;
  PyObject* plan;  // A capsule, which a call holds because another thread can replace it.
  vectorcall_t vectorcall;
} launcher_t;

static Py_ssize_t rehearsal_count;  // While any thread rehearses, Python looks at each call.

static PyObject* launch(launcher_t* launcher, const gv_call_t* request) {
  gv_owners_collect();
  if (!launcher->plan || gv_is_forked || rehearsal_count) return NULL;
  PyObject* capsule = Py_NewRef(launcher->plan);
  PyObject* result = gv_launch(PyCapsule_GetPointer(capsule, NULL), request);
  Py_DECREF(capsule);
  return result;
}

static PyObject* call_general(PyObject* self, PyObject* positional, PyObject* keywords) {
  PyObject* general = PyObject_GetAttrString(self, "_call");
  PyObject* result = general ? PyObject_Call(general, positional, keywords) : NULL;
  Py_XDECREF(general);
  return result;
}

static PyObject* launcher_call(PyObject* self, PyObject* positional, PyObject* keywords) {
  PyObject* values[MAX_VALUES];
  PyObject* names[MAX_VALUES];
  Py_ssize_t count = PyTuple_Size(positional);
  gv_call_t request = {values, count, names, keywords ? PyDict_Size(keywords) : 0};
  if (count + request.name_count > MAX_VALUES) return call_general(self, positional, keywords);
  for (Py_ssize_t i = 0; i < count; i++) values[i] = PyTuple_GetItem(positional, i);
  for (Py_ssize_t i = 0, at = 0; i < request.name_count; i++) {
    PyDict_Next(keywords, &at, &names[i], &values[count + i]);
  }
  PyObject* result = launch((launcher_t*)self, &request);
  return result || PyErr_Occurred() ? result : call_general(self, positional, keywords);
}

static PyObject* launcher_vectorcall(PyObject* self, PyObject* const* values, size_t flagged_count,
                                     PyObject* name_tuple) {
  PyObject* names[MAX_VALUES];
  Py_ssize_t count = (Py_ssize_t)(flagged_count & COUNT_MASK);
  gv_call_t request = {values, count, names, name_tuple ? PyTuple_Size(name_tuple) : 0};
  PyObject* result = NULL;
  if (request.name_count <= MAX_VALUES) {
    for (Py_ssize_t i = 0; i < request.name_count; i++) names[i] = PyTuple_GetItem(name_tuple, i);
    result = launch((launcher_t*)self, &request);
    if (result || PyErr_Occurred()) return result;
  }
  PyObject* positional = PyTuple_New(count);
  PyObject* keywords = positional ? PyDict_New() : NULL;
  for (Py_ssize_t i = 0; keywords && i < count; i++) {
    PyTuple_SetItem(positional, i, Py_NewRef(values[i]));
  }
  for (Py_ssize_t i = 0; keywords && i < request.name_count; i++) {
    if (PyDict_SetItem(keywords, PyTuple_GetItem(name_tuple, i), values[count + i]) < 0) {
      Py_CLEAR(keywords);
    }
  }
  if (keywords) result = call_general(self, positional, keywords);
  Py_XDECREF(keywords);
  Py_XDECREF(positional);
  return result;
}

// Reads the dict that `galvan._launch.Planned` describes.
static bool read_parameter(PyObject* fields, gv_planned_t* p) {
  static char* names[] = {
      "name",       "label",    "array_scalars", "takes_dtype",  "unpadded_widths", "is_one_number",
      "is_written", "may_copy", "takes_strides", "takes_values", "number_types",    "cast",
      NULL};
  PyObject* nothing = PyTuple_New(0);
  bool is_read =
      nothing && PyArg_ParseTupleAndKeywords(
                     nothing, fields, "OUIO(KK)pppppOO", names, &p->name, &p->label,
                     &p->array_scalars, &p->takes_dtype, &p->unpadded_widths[0],
                     &p->unpadded_widths[1], &p->is_one_number, &p->is_written, &p->may_copy,
                     &p->takes_strides, &p->takes_values, &p->number_types, &p->cast);
  Py_XDECREF(nothing);
  return is_read;
}

static bool read_plan(PyObject* description, gv_call_plan_t* plan) {
  static const galvan_parameter_t slot = {.is_reference = true};
  PyObject *work = NULL, *parameters = NULL;
  if (!PyArg_ParseTuple(description, "OO&O&O!(ii)ppOO!", &work, gv_to_device, &plan->device,
                        gv_to_queue, &plan->queue, &PyDict_Type, &plan->stream_queues,
                        &plan->device_type, &plan->device_id, &plan->is_shader, &plan->can_fail,
                        &plan->takes_host, &PyTuple_Type, &parameters)) {
    return false;
  }
  if (!gv_to_kernel(work, &plan->kernel)) {
    PyErr_Clear();
    if (!gv_to_commands(work, &plan->commands)) return false;
  }
  plan->parameter_count = PyTuple_Size(parameters);
  for (Py_ssize_t i = 0; i < plan->parameter_count && i < GV_MAX_PARAMETERS; i++) {
    plan->parameters[i].declared =
        plan->kernel ? galvan_kernel_info(plan->kernel)->parameters[i] : &slot;
    if (!read_parameter(PyTuple_GetItem(parameters, i), &plan->parameters[i])) return false;
  }
  return true;
}

static void destroy_plan(PyObject* capsule) {
  gv_call_plan_t* plan = PyCapsule_GetPointer(capsule, NULL);
  Py_DECREF(plan->description);
  PyMem_Free(plan);
}

static PyObject* launcher_arm(PyObject* self, PyObject* description) {
  gv_call_plan_t* plan = PyMem_Calloc(1, sizeof *plan);
  if (!plan) return PyErr_NoMemory();
  bool is_usable = read_plan(description, plan) && plan->parameter_count <= GV_MAX_PARAMETERS;
  PyObject* capsule = is_usable ? PyCapsule_New(plan, NULL, destroy_plan) : NULL;
  if (!capsule) {
    PyMem_Free(plan);
    return PyErr_Occurred() ? NULL : Py_NewRef(Py_None);
  }
  plan->description = Py_NewRef(description);
  PyObject* previous = ((launcher_t*)self)->plan;
  ((launcher_t*)self)->plan = capsule;
  ((launcher_t*)self)->vectorcall = launcher_vectorcall;
  Py_XDECREF(previous);
  Py_RETURN_NONE;
}

static void launcher_destroy(PyObject* self) {
  PyTypeObject* type = Py_TYPE(self);
  Py_XDECREF(((launcher_t*)self)->plan);
  ((freefunc)PyType_GetSlot(type, Py_tp_free))(self);
  Py_DECREF(type);
}

static PyObject* launcher_rehearse(PyObject* Py_UNUSED(type), PyObject* begins) {
  rehearsal_count += begins == Py_True ? 1 : -1;
  Py_RETURN_NONE;
}

static PyMethodDef launcher_methods[] = {
    {"_arm", launcher_arm, METH_VARARGS},
    {"_rehearse", launcher_rehearse, METH_O | METH_STATIC},
    {NULL},
};

static PyMemberDef launcher_members[] = {
    {"__vectorcalloffset__", T_PYSSIZET, offsetof(launcher_t, vectorcall), READONLY},
    {NULL},
};

static PyType_Slot launcher_slots[] = {
    {Py_tp_call, (void*)launcher_call},
    {Py_tp_dealloc, (void*)launcher_destroy},
    {Py_tp_members, launcher_members},
    {Py_tp_methods, launcher_methods},
    {0},
};

PyType_Spec gv_launcher_spec = {
    .name = "galvan._core.Launcher",
    .basicsize = sizeof(launcher_t),
    .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_IMMUTABLETYPE | HAS_VECTORCALL,
    .slots = launcher_slots,
};
