// Binds the arguments of one call. Each function returns false to step aside, as launch.h says.
#ifndef GALVAN_PYTHON_ARGUMENTS_H
#define GALVAN_PYTHON_ARGUMENTS_H

#include "launch.h"

enum { GV_MAX_ARRAYS = 2 * GV_MAX_PARAMETERS, GV_VALUE_WORDS = 512 };

typedef struct gv_tracked_t {
  PyObject* arrays[GV_MAX_ARRAYS];
  Py_ssize_t count;
} gv_tracked_t;

typedef struct gv_binder_t {
  const gv_call_plan_t* plan;
  size_t argument_count, use_count, buffer_count, word_count;
  uint64_t first_count;  // The elements in the first array.
  const galvan_texture_t* first_written;
  bool has_array, has_own_array;
  const DLPackExchangeAPI* producer;
  PyObject* listener;

  // These are too large to clear on every call.
  gv_tracked_t reads, writes;
  galvan_argument_t arguments[GV_MAX_PARAMETERS];
  galvan_use_t uses[GV_MAX_PARAMETERS];
  galvan_buffer_t* buffers[GV_MAX_ARRAYS];
  uint64_t words[GV_VALUE_WORDS];
} gv_binder_t;

void gv_binder_begin(gv_binder_t* binder, const gv_call_plan_t* plan);
void gv_binder_end(gv_binder_t* binder);

// `cast` is compile_shader's for this argument, or NULL.
bool gv_bind(gv_binder_t* binder, const gv_planned_t* parameter, PyObject* value, PyObject* cast);

// Tells the library that tracks the arrays of the work to come.
bool gv_binder_announce(const gv_binder_t* binder);

#endif  // GALVAN_PYTHON_ARGUMENTS_H
