// The module, and the way from statuses to exceptions.
#include "core.h"

PyTypeObject* gv_memory_type;
gv_numpy_t gv_numpy;

PyObject* gv_import(const char* module, const char* name) {
  PyObject* imported = PyImport_ImportModule(module);
  PyObject* found = imported ? PyObject_GetAttrString(imported, name) : NULL;
  Py_XDECREF(imported);
  return found;
}

static bool find_numpy(void) {
  gv_numpy.asarray = gv_import("numpy", "asarray");
  const char* names[] = {"ndarray", "generic", "integer", "floating"};
  PyTypeObject** types[] = {&gv_numpy.ndarray, &gv_numpy.generic, &gv_numpy.integer,
                            &gv_numpy.floating};
  for (size_t i = 0; !PyErr_Occurred() && i < sizeof names / sizeof *names; i++) {
    *types[i] = (PyTypeObject*)gv_import("numpy", names[i]);
  }
  return !PyErr_Occurred();
}

PyObject* gv_text(const char* text) {
  return PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "replace");
}

void gv_append(PyObject** list, PyObject* item) {
  if (!item || PyList_Append(*list, item) < 0) Py_CLEAR(*list);
  Py_XDECREF(item);
}

PyObject* gv_raise(galvan_status_t status) {
  PyObject* errors = PyErr_Occurred() ? NULL : PyImport_ImportModule("galvan._errors");
  PyObject* error = errors ? PyObject_CallMethod(errors, "from_status", "sN",
                                                 galvan_code_name(galvan_status_code(status)),
                                                 gv_text(galvan_status_message(status)))
                           : NULL;
  if (error) PyErr_SetObject((PyObject*)Py_TYPE(error), error);
  Py_XDECREF(error);
  Py_XDECREF(errors);
  galvan_status_free(status);
  return NULL;
}

PyObject* gv_none_or_raise(galvan_status_t status) {
  return status ? gv_raise(status) : Py_NewRef(Py_None);
}

static bool add_functions(PyObject* module) {
  PyMethodDef* const tables[] = {
      gv_device_functions,  gv_dlpack_functions, gv_foreign_functions, gv_library_functions,
      gv_memory_functions,  gv_ops_functions,    gv_owner_functions,   gv_queue_functions,
      gv_texture_functions, gv_value_functions,  gv_wait_functions,
  };
  for (size_t i = 0; i < sizeof tables / sizeof tables[0]; i++) {
    if (PyModule_AddFunctions(module, tables[i]) < 0) return false;
  }
  return true;
}

static bool add_types(PyObject* module) {
  gv_memory_type = (PyTypeObject*)PyType_FromSpec(&gv_memory_spec);
  if (!gv_memory_type || PyModule_AddType(module, gv_memory_type) < 0) return false;
  PyObject* launcher = PyType_FromSpec(&gv_launcher_spec);
  bool is_added = launcher && PyModule_AddType(module, (PyTypeObject*)launcher) == 0;
  Py_XDECREF(launcher);
  return is_added;
}

// The scalar types' names as arrays, indexed by galvan_scalar_t.
static bool add_scalars(PyObject* module) {
  PyObject* names = Py_BuildValue("[s]", "");
  for (galvan_scalar_t scalar = GALVAN_SCALAR_BOOL; names && galvan_scalar_size(scalar); scalar++) {
    gv_append(&names, gv_text(galvan_scalar_info(scalar)->array_name));
  }
  bool is_added = PyModule_AddObjectRef(module, "SCALARS", names) == 0;
  Py_XDECREF(names);
  return is_added;
}

static bool add_formats(PyObject* module) {
  PyObject* formats = gv_describe_formats();
  bool is_added = PyModule_AddObjectRef(module, "FORMATS", formats) == 0;
  Py_XDECREF(formats);
  return is_added;
}

PyMODINIT_FUNC PyInit__core(void);

PyMODINIT_FUNC PyInit__core(void) {
  static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "galvan._core", .m_size = -1};
  PyObject* module = PyModule_Create(&definition);
  if (module && add_functions(module) && add_types(module) && add_scalars(module) &&
      add_formats(module) && find_numpy() && gv_foreign_prepare() && gv_launch_prepare() &&
      PyModule_AddStringConstant(module, "__version__", galvan_version()) == 0) {
    return module;
  }
  Py_XDECREF(module);
  return NULL;
}
