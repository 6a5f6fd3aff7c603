// One call of a kernel, or of recorded commands, that runs without entering Python.
//
// Python makes a plan that says what each parameter takes. What needs a copy to the device, another
// library's help or an error message makes the call step aside, as does a refusal by the runtime.
#ifndef GALVAN_PYTHON_LAUNCH_H
#define GALVAN_PYTHON_LAUNCH_H

#include "core.h"

enum { GV_MAX_PARAMETERS = 32 };

// galvan._launch.Planned describes the members that it shares.
typedef struct gv_planned_t {
  const galvan_parameter_t* declared;
  PyObject* name;
  PyObject* label;
  uint32_t array_scalars;
  PyObject* takes_dtype;
  unsigned long long unpadded_widths[2];
  int is_one_number;
  int is_written;
  int may_copy;
  int takes_strides;
  int takes_values;
  PyObject* number_types;
  PyObject* cast;
} gv_planned_t;

typedef struct gv_call_plan_t {
  PyObject* description;    // Keeps alive all that the rest borrows.
  galvan_kernel_t* kernel;  // Or NULL, and then each argument is for a slot of these:
  galvan_command_buffer_t* commands;
  galvan_device_t* device;
  galvan_queue_t* queue;
  PyObject* stream_queues;  // A dict from CUDA streams to the queues that wrap them.
  int device_type;          // DLPack's.
  int device_id;
  int is_shader;         // The grid and the numbers follow compile_shader's rules.
  int can_fail;          // Another library must not go on before it is known whether the work has.
  PyObject* takes_host;  // None, or a function that says whether host arrays run here now.
  Py_ssize_t parameter_count;
  gv_planned_t parameters[GV_MAX_PARAMETERS];
} gv_call_plan_t;

// A call's arguments, borrowed: those by position, then one for each name.
typedef struct gv_call_t {
  PyObject* const* values;
  Py_ssize_t positional_count;
  PyObject* const* names;
  Py_ssize_t name_count;
} gv_call_t;

// Gives the call's result or raises. Gives NULL with no exception to step aside.
PyObject* gv_launch(const gv_call_plan_t* plan, const gv_call_t* request);

#endif  // GALVAN_PYTHON_LAUNCH_H
