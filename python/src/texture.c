// Pixel formats, textures, samplers, and the commands that copy texels.
#include "core.h"

PyObject* gv_describe_formats(void) {
  PyObject* formats = PyList_New(0);
  for (size_t i = 0; formats && galvan_format_at(i); i++) {
    const galvan_format_info_t* it = galvan_format_at(i);
    gv_append(&formats, Py_BuildValue("(issIiIi)", (int)it->format, it->name, it->channels,
                                      it->size, (int)it->stored, it->stored_count, (int)it->kind));
  }
  return formats;
}

static PyObject* format_find(PyObject* Py_UNUSED(module), PyObject* arguments) {
  const char* name = NULL;
  if (!PyArg_ParseTuple(arguments, "s", &name)) return NULL;
  galvan_format_t format = GALVAN_FORMAT_NONE;
  galvan_status_t status = galvan_format_find(name, &format);
  return status ? gv_raise(status) : PyLong_FromLong(format);
}

// `element` is the scalar that a kernel reads, or 0.
static PyObject* format_choose(PyObject* Py_UNUSED(module), PyObject* arguments) {
  galvan_scalar_t stored = 0;
  galvan_scalar_t element = 0;
  uint32_t count = 0;
  if (!PyArg_ParseTuple(arguments, "iIi", &stored, &count, &element)) return NULL;
  return PyLong_FromLong(galvan_format_choose(stored, count, galvan_scalar_info(element)->kind));
}

static PyObject* texture_create(PyObject* Py_UNUSED(module), PyObject* arguments) {
  galvan_device_t* device = NULL;
  galvan_texture_options_t options = {.struct_size = sizeof options};
  galvan_size_t* size = &options.size;
  if (!PyArg_ParseTuple(arguments, "O&ii(III)I|O&", gv_to_device, &device, &options.type,
                        &options.format, &size->x, &size->y, &size->z, &options.level_count,
                        gv_to_range, &options.range)) {
    return NULL;
  }
  gv_owners_collect();
  galvan_texture_t* texture = NULL;
  galvan_status_t status = NULL;
  GV_UNLOCKED(status, galvan_texture_create(device, &options, &texture));
  return gv_handle(status, GV_TEXTURE, texture);
}

static PyObject* texture_view(PyObject* Py_UNUSED(module), PyObject* arguments) {
  galvan_texture_t* texture = NULL;
  galvan_view_options_t options = {.struct_size = sizeof options};
  if (!PyArg_ParseTuple(arguments, "O&ii(II)(II)z", gv_to_texture, &texture, &options.type,
                        &options.format, &options.first_level, &options.level_count,
                        &options.first_slice, &options.slice_count, &options.swizzle)) {
    return NULL;
  }
  galvan_texture_t* view = NULL;
  galvan_status_t status = galvan_texture_create_view(texture, &options, &view);
  return gv_handle(status, GV_TEXTURE, view);
}

static PyObject* texture_info(PyObject* Py_UNUSED(module), PyObject* handle) {
  galvan_texture_t* texture = gv_unwrap(handle, GV_TEXTURE);
  if (!texture) return NULL;
  const galvan_texture_info_t* info = galvan_texture_info(texture);
  PyObject* sizes = PyList_New(0);
  for (uint32_t level = 0; sizes && level < info->level_count; level++) {
    galvan_size_t size = galvan_texture_level_size(texture, level);
    gv_append(&sizes, Py_BuildValue("(III)", size.x, size.y, size.z));
  }
  return Py_BuildValue("(iiN)", (int)info->type, (int)info->format, sizes);
}

static PyObject* texture_transfer(PyObject* Py_UNUSED(module), PyObject* arguments) {
  galvan_region_t region = {0};
  uint64_t host = 0;
  int is_read = 0;
  if (!PyArg_ParseTuple(arguments, "O&IO&p", gv_to_texture, &region.texture, &region.level,
                        gv_to_u64, &host, &is_read)) {
    return NULL;
  }
  galvan_status_t status = NULL;
  GV_UNLOCKED(status, is_read ? galvan_texture_read(region, gv_pointer(host), 0)
                              : galvan_texture_write(region, gv_pointer(host), 0));
  return gv_none_or_raise(status);
}

static PyObject* texture_id(PyObject* Py_UNUSED(module), PyObject* handle) {
  galvan_texture_t* texture = gv_unwrap(handle, GV_TEXTURE);
  if (!texture) return NULL;
  uint64_t id = 0;
  galvan_status_t status = galvan_texture_id(texture, &id);
  return status ? gv_raise(status) : PyLong_FromUnsignedLongLong(id);
}

// The options are a tuple of (name, value).
static PyObject* sampler_create(PyObject* Py_UNUSED(module), PyObject* arguments) {
  galvan_device_t* device = NULL;
  PyObject* pairs = NULL;
  if (!PyArg_ParseTuple(arguments, "O&O!", gv_to_device, &device, &PyTuple_Type, &pairs))
    return NULL;
  galvan_sampler_options_t options = {.struct_size = sizeof options};
  galvan_status_t status = NULL;
  for (Py_ssize_t i = 0; !status && i < PyTuple_Size(pairs); i++) {
    const char *name = NULL, *value = NULL;
    if (!PyArg_ParseTuple(PyTuple_GetItem(pairs, i), "ss", &name, &value)) return NULL;
    status = galvan_sampler_options_set(&options, name, value);
  }
  galvan_sampler_t* sampler = NULL;
  if (!status) status = galvan_sampler_create(device, &options, &sampler);
  return gv_handle(status, GV_SAMPLER, sampler);
}

static PyObject* sampler_id(PyObject* Py_UNUSED(module), PyObject* handle) {
  galvan_sampler_t* sampler = gv_unwrap(handle, GV_SAMPLER);
  if (!sampler) return NULL;
  uint64_t id = 0;
  galvan_status_t status = galvan_sampler_id(sampler, &id);
  return status ? gv_raise(status) : PyLong_FromUnsignedLongLong(id);
}

// The caller holds the command buffer's lock, here and below. One side can be a range.
static PyObject* commands_copy_texels(PyObject* Py_UNUSED(module), PyObject* arguments) {
  galvan_command_buffer_t* commands = NULL;
  PyObject* sides[2];
  if (!PyArg_ParseTuple(arguments, "O&OO", gv_to_commands, &commands, &sides[0], &sides[1]))
    return NULL;
  galvan_range_t range = {0};
  galvan_region_t regions[2] = {0};
  for (size_t i = 0; i < 2; i++) {
    bool is_range = PyTuple_Check(sides[i]);
    if (is_range ? !gv_to_range(sides[i], &range) : !gv_to_texture(sides[i], &regions[i].texture))
      return NULL;
  }
  return gv_none_or_raise(
      !regions[0].texture ? galvan_command_buffer_copy_to_texture(commands, range, 0, regions[1])
      : !regions[1].texture
          ? galvan_command_buffer_copy_from_texture(commands, regions[0], range, 0)
          : galvan_command_buffer_copy_texture(commands, regions[0], regions[1]));
}

static PyObject* commands_generate_mipmaps(PyObject* Py_UNUSED(module), PyObject* arguments) {
  galvan_command_buffer_t* commands = NULL;
  galvan_texture_t* texture = NULL;
  if (!PyArg_ParseTuple(arguments, "O&O&", gv_to_commands, &commands, gv_to_texture, &texture))
    return NULL;
  galvan_status_t status = NULL;
  GV_UNLOCKED(status, galvan_command_buffer_generate_mipmaps(commands, texture));
  return gv_none_or_raise(status);
}

PyMethodDef gv_texture_functions[] = {
    {"format_find", format_find, METH_VARARGS},
    {"format_choose", format_choose, METH_VARARGS},
    {"texture_create", texture_create, METH_VARARGS},
    {"texture_view", texture_view, METH_VARARGS},
    {"texture_info", texture_info, METH_O},
    {"texture_transfer", texture_transfer, METH_VARARGS},
    {"texture_id", texture_id, METH_O},
    {"sampler_create", sampler_create, METH_VARARGS},
    {"sampler_id", sampler_id, METH_O},
    {"commands_copy_texels", commands_copy_texels, METH_VARARGS},
    {"commands_generate_mipmaps", commands_generate_mipmaps, METH_VARARGS},
    {NULL},
};
