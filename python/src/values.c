#include "values.h"

#include <stdarg.h>

static PyObject* text_of(const gv_path_t* path) {
  if (!path->parent) return Py_NewRef(path->label);
  PyObject* start = text_of(path->parent);
  if (!start) return NULL;
  PyObject* text = path->member ? PyUnicode_FromFormat("%U.%s", start, path->member)
                                : PyUnicode_FromFormat("%U[%zd]", start, path->index);
  Py_DECREF(start);
  return text;
}

// Raises the path followed by a message, and returns false.
static bool refuse(PyObject* kind, const gv_path_t* path, const char* format, ...) {
  PyErr_Clear();
  va_list arguments;
  va_start(arguments, format);
  PyObject* message = PyUnicode_FromFormatV(format, arguments);
  va_end(arguments);
  PyObject* place = message ? text_of(path) : NULL;
  if (place) PyErr_Format(kind, "%U%U", place, message);
  Py_XDECREF(place);
  Py_XDECREF(message);
  return false;
}

// The rarer forms of a number or a struct, as an int, a float or a dict. Others come back as such.
static PyObject* plain_value(PyObject* value) {
  static PyObject* function;
  if (!function) function = gv_import("galvan._values", "plain_value");
  return function ? PyObject_CallFunctionObjArgs(function, value, NULL) : NULL;
}

// Numbers -----------------------------------------------------------------------------------------

static bool pack_float(galvan_scalar_t scalar, PyObject* value, void* data, const gv_path_t* path) {
  double number = PyFloat_AsDouble(value);
  if (number == -1 && PyErr_Occurred()) {
    return refuse(PyExc_OverflowError, path, ": the integer does not fit in %s",
                  galvan_scalar_info(scalar)->array_name);
  }
  if (scalar == GALVAN_SCALAR_FLOAT32) {
    memcpy(data, &(float){(float)number}, sizeof(float));
    return true;
  }
  galvan_status_t status = galvan_scalar_store(scalar, number, data);
  return !status || gv_raise(status);
}

static bool pack_integer(galvan_scalar_t scalar, PyObject* value, void* data,
                         const gv_path_t* path) {
  const galvan_scalar_info_t* info = galvan_scalar_info(scalar);
  unsigned long long high = UINT64_MAX >> (64 - info->digits);
  long long low = info->kind == GALVAN_NUMBER_SIGNED ? -(long long)high - 1 : 0;
  int overflow = 0;
  long long number = PyLong_AsLongLongAndOverflow(value, &overflow);
  unsigned long long bits = (unsigned long long)number;
  bool fits = !overflow && (number < 0 ? number >= low : bits <= high);
  if (overflow > 0 && high == UINT64_MAX) {
    bits = PyLong_AsUnsignedLongLong(value);
    fits = !PyErr_Occurred();
  }
  if (!fits) {
    return refuse(PyExc_OverflowError, path, ": %S does not fit in %s (%lld to %llu)", value,
                  info->array_name, low, high);
  }
  memcpy(data, &bits, info->size);  // Every device is little-endian.
  return true;
}

static bool is_number_for(galvan_scalar_t scalar, PyObject* value) {
  return PyLong_Check(value) || (scalar >= GALVAN_SCALAR_FLOAT16 && PyFloat_Check(value));
}

bool gv_pack_number(galvan_scalar_t scalar, PyObject* value, void* data, const gv_path_t* path) {
  if (is_number_for(scalar, value)) {
    return (scalar >= GALVAN_SCALAR_FLOAT16 ? pack_float : pack_integer)(scalar, value, data, path);
  }
  PyObject* plain = PyObject_TypeCheck(value, gv_numpy.floating)  ? PyNumber_Float(value)
                    : PyObject_TypeCheck(value, gv_numpy.integer) ? PyNumber_Index(value)
                                                                  : plain_value(value);
  if (!plain) return false;
  bool is_number = is_number_for(scalar, plain);
  bool is_packed = is_number && gv_pack_number(scalar, plain, data, path);
  PyObject* name = is_number ? NULL : PyType_GetName(Py_TYPE(plain));
  if (name) {
    refuse(PyExc_TypeError, path, " takes a number of type %s, not %U",
           galvan_scalar_info(scalar)->array_name, name);
  }
  Py_XDECREF(name);
  Py_DECREF(plain);
  return is_packed;
}

// Lists -------------------------------------------------------------------------------------------

static bool pack_value(gv_packer_t* packer, const galvan_type_t* type, PyObject* value,
                       size_t offset, const gv_path_t* path);

// -1 for what is no list, tuple, range or NumPy array with a dimension.
static Py_ssize_t length_of(PyObject* value) {
  if (!PyList_Check(value) && !PyTuple_Check(value) && !PyRange_Check(value) &&
      !PyObject_TypeCheck(value, gv_numpy.ndarray)) {
    return -1;
  }
  Py_ssize_t length = PySequence_Size(value);
  if (length < 0) PyErr_Clear();
  return length;
}

static bool has_items(const galvan_type_t* type) {
  return type->element && type->kind >= GALVAN_TYPE_VECTOR && type->kind <= GALVAN_TYPE_ARRAY;
}

static bool is_one(const galvan_type_t* type, PyObject* value) {
  Py_ssize_t length = length_of(value);
  if (length < 0) return true;
  if (type->kind == GALVAN_TYPE_TEXTURE) return PyObject_TypeCheck(value, gv_numpy.ndarray);
  if (type->kind == GALVAN_TYPE_STRUCT) return PyTuple_Check(value);
  PyObject* first = has_items(type) && length ? PySequence_GetItem(value, 0) : NULL;
  bool holds = first && is_one(type->element, first);
  Py_XDECREF(first);
  PyErr_Clear();  // Packing meets the same error.
  return holds;
}

Py_ssize_t gv_count_values(const galvan_parameter_t* parameter, PyObject* value) {
  const galvan_type_t* type = parameter->type;
  return parameter->is_reference || type->kind == GALVAN_TYPE_OPAQUE || is_one(type, value)
             ? GV_JUST_ONE
             : length_of(value);
}

static bool pack_items(gv_packer_t* packer, const galvan_type_t* type, PyObject* values,
                       Py_ssize_t count, size_t offset, const gv_path_t* parent) {
  for (gv_path_t path = {parent}; path.index < count; path.index++, offset += type->size) {
    PyObject* item = PySequence_GetItem(values, path.index);
    bool is_packed = item && pack_value(packer, type, item, offset, &path);
    Py_XDECREF(item);
    if (!is_packed) return false;
  }
  return true;
}

// Structs -----------------------------------------------------------------------------------------

static bool refuse_members(const galvan_type_t* type, const gv_path_t* path, PyObject* unknown) {
  PyErr_Clear();
  PyObject* names = PyUnicode_FromString("");
  for (uint32_t i = 0; names && i < type->count; i++) {
    PyUnicode_AppendAndDel(&names, PyUnicode_FromFormat(i ? ", %s" : "%s", type->members[i]->name));
  }
  if (names && unknown) {
    refuse(PyExc_TypeError, path, ": '%s' has no member %R; it has %U", type->name, unknown, names);
  } else if (names) {
    refuse(PyExc_TypeError, path, " is '%s' and takes a dict of %U", type->name, names);
  }
  Py_XDECREF(names);
  return false;
}

// Dicts are mostly in the members' order, so the search starts at `guess`.
static const galvan_member_t* find_member(const galvan_type_t* type, PyObject* key, size_t guess) {
  Py_ssize_t size = 0;
  const char* name = PyUnicode_AsUTF8AndSize(key, &size);
  for (size_t i = 0; name && strlen(name) == (size_t)size && i < type->count; i++) {
    const galvan_member_t* member = type->members[(guess + i) % type->count];
    if (strcmp(member->name, name) == 0) return member;
  }
  return NULL;
}

static uint64_t end_of(const galvan_member_t* member) {
  return member->offset + (member->type->size ? member->type->size : 1);
}

// Any one member of a union stands for the others.
static bool is_covered(const galvan_type_t* type, const galvan_member_t* member, PyObject* dict) {
  for (uint32_t i = 0; i < type->count; i++) {
    const galvan_member_t* other = type->members[i];
    if (other->offset < end_of(member) && member->offset < end_of(other) &&
        PyDict_GetItemString(dict, other->name)) {
      return true;
    }
  }
  return false;
}

static bool check_members(const galvan_type_t* type, PyObject* dict, const gv_path_t* path) {
  PyObject* key;
  for (Py_ssize_t at = 0, i = 0; PyDict_Next(dict, &at, &key, NULL); i++) {
    if (!find_member(type, key, (size_t)i)) return refuse_members(type, path, key);
  }
  for (uint32_t i = 0; PyDict_Size(dict) < type->count && i < type->count; i++) {
    if (is_covered(type, type->members[i], dict)) continue;
    return refuse(PyExc_TypeError, path, " lacks the member '%s' of '%s'", type->members[i]->name,
                  type->name);
  }
  return true;
}

static bool pack_member(gv_packer_t* packer, const galvan_member_t* member, PyObject* value,
                        size_t offset, const gv_path_t* parent) {
  const galvan_type_t* type = member->type;
  gv_path_t path = {parent, member->name};
  offset += member->offset;
  // A record of `kernel.dtype` pads a 3-vector.
  bool is_padded = type->kind == GALVAN_TYPE_VECTOR && type->size == 4 * type->element->size &&
                   PyObject_TypeCheck(value, gv_numpy.ndarray) && length_of(value) == 4;
  Py_INCREF(value);
  bool is_packed = is_padded ? pack_items(packer, type->element, value, type->count, offset, &path)
                             : pack_value(packer, type, value, offset, &path);
  Py_DECREF(value);
  return is_packed;
}

static bool pack_dict(gv_packer_t* packer, const galvan_type_t* type, PyObject* dict, size_t offset,
                      const gv_path_t* path) {
  if (!check_members(type, dict, path)) return false;
  PyObject *key, *value;
  for (Py_ssize_t at = 0, i = 0; PyDict_Next(dict, &at, &key, &value); i++) {
    const galvan_member_t* member = find_member(type, key, (size_t)i);
    if (!member) return refuse_members(type, path, key);
    if (!pack_member(packer, member, value, offset, path)) return false;
  }
  return true;
}

static bool pack_struct(gv_packer_t* packer, const galvan_type_t* type, PyObject* value,
                        size_t offset, const gv_path_t* path) {
  bool is_plain = PyDict_CheckExact(value) || PyTuple_CheckExact(value);
  PyObject* plain = is_plain ? Py_NewRef(value) : plain_value(value);
  if (!plain) return false;
  bool is_packed = true;
  if (PyDict_Check(plain)) {
    is_packed = pack_dict(packer, type, plain, offset, path);
  } else if (PyTuple_Check(plain) && PyTuple_Size(plain) == type->count) {
    for (uint32_t i = 0; is_packed && i < type->count; i++) {
      is_packed = pack_member(packer, type->members[i], PyTuple_GetItem(plain, i), offset, path);
    }
  } else {
    is_packed = refuse_members(type, path, NULL);
  }
  Py_DECREF(plain);
  return is_packed;
}

// Any type ----------------------------------------------------------------------------------------

static bool pack_value(gv_packer_t* packer, const galvan_type_t* type, PyObject* value,
                       size_t offset, const gv_path_t* path) {
  switch (type->kind) {
    case GALVAN_TYPE_SCALAR:
      return gv_pack_number(type->scalar, value, packer->data + offset, path);
    case GALVAN_TYPE_STRUCT: return pack_struct(packer, type, value, offset, path);
    case GALVAN_TYPE_POINTER:
    case GALVAN_TYPE_TEXTURE:
    case GALVAN_TYPE_SAMPLER:
      return value == Py_None || packer->take_address(packer, type, value, offset, path);
    default: break;
  }
  if (!has_items(type)) {
    return refuse(PyExc_TypeError, path, ": the layout of '%s' is unknown; pass its bytes",
                  type->name);
  }
  if (length_of(value) != type->count) {
    return refuse(PyExc_TypeError, path, " is '%s' and takes a list of %u values", type->name,
                  type->count);
  }
  return pack_items(packer, type->element, value, type->count, offset, path);
}

bool gv_pack(gv_packer_t* packer, const galvan_parameter_t* parameter, PyObject* value,
             Py_ssize_t count, PyObject* label) {
  gv_path_t path = {.label = label};
  return count == GV_JUST_ONE ? pack_value(packer, parameter->type, value, 0, &path)
                              : pack_items(packer, parameter->type, value, count, 0, &path);
}

bool gv_points_to_const(const galvan_type_t* pointer) {
  for (const char* word = pointer->name; word && *word && *word != '*';) {
    size_t length = strcspn(word, " *");
    if ((length == 5 || length == 8) && strncmp(word, "constant", length) == 0) return true;
    word += length + strspn(word + length, " ");
  }
  return false;
}

// For Python --------------------------------------------------------------------------------------

static bool list_address(gv_packer_t* packer, const galvan_type_t* type, PyObject* value,
                         size_t offset, const gv_path_t* path) {
  gv_append((PyObject**)&packer->context, Py_BuildValue("(nONN)", (Py_ssize_t)offset, value,
                                                        gv_describe_type(type), text_of(path)));
  return packer->context != NULL;
}

static PyObject* pack(PyObject* Py_UNUSED(module), PyObject* arguments) {
  static const galvan_type_t unknown = {.name = "void"};
  uint64_t type = 0;
  int is_reference = 0;
  PyObject *value, *label;
  if (!PyArg_ParseTuple(arguments, "O&pOU", gv_to_u64, &type, &is_reference, &value, &label)) {
    return NULL;
  }
  galvan_parameter_t parameter = {.type = type ? gv_pointer(type) : &unknown,
                                  .is_reference = is_reference};
  Py_ssize_t count = gv_count_values(&parameter, value), size = 0;
  if (__builtin_mul_overflow(parameter.type->size, count == GV_JUST_ONE ? 1 : count, &size)) {
    return PyErr_NoMemory();
  }
  PyObject* data = PyObject_CallFunction((PyObject*)&PyByteArray_Type, "n", size);
  if (!data) return NULL;
  gv_packer_t packer = {PyByteArray_AsString(data), list_address, PyList_New(0)};
  bool is_packed = packer.context && gv_pack(&packer, &parameter, value, count, label);
  PyObject* result = is_packed ? PyTuple_Pack(2, data, packer.context) : NULL;
  Py_XDECREF((PyObject*)packer.context);
  Py_DECREF(data);
  return result;
}

static PyObject* scalar_bytes(PyObject* Py_UNUSED(module), PyObject* arguments) {
  int scalar = 0;
  PyObject* value = NULL;
  gv_path_t path = {0};
  char bytes[sizeof(uint64_t)];
  if (!PyArg_ParseTuple(arguments, "iOU", &scalar, &value, &path.label) ||
      !gv_pack_number((galvan_scalar_t)scalar, value, bytes, &path)) {
    return NULL;
  }
  return PyBytes_FromStringAndSize(bytes, (Py_ssize_t)galvan_scalar_size((galvan_scalar_t)scalar));
}

static PyObject* check_member_names(PyObject* Py_UNUSED(module), PyObject* arguments) {
  uint64_t type = 0;
  PyObject* dict = NULL;
  gv_path_t path = {0};
  if (!PyArg_ParseTuple(arguments, "O&O!U", gv_to_u64, &type, &PyDict_Type, &dict, &path.label) ||
      !check_members(gv_pointer(type), dict, &path)) {
    return NULL;
  }
  Py_RETURN_NONE;
}

PyMethodDef gv_value_functions[] = {
    {"pack", pack, METH_VARARGS},
    {"scalar_bytes", scalar_bytes, METH_VARARGS},
    {"check_members", check_member_names, METH_VARARGS},
    {NULL},
};
