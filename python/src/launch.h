// One kernel call that runs without entering Python.
//
// It holds no rule of its own and reports no bad argument. Python makes a plan that says what each
// parameter takes as it is. Anything else, and any refusal by the runtime, makes it step aside.
#ifndef GALVAN_PYTHON_LAUNCH_H
#define GALVAN_PYTHON_LAUNCH_H

#include "core.h"

enum { GV_MAX_PARAMETERS = 32 };

typedef struct gv_planned_t {
  PyObject* name;  // Interned.
  uint32_t index;
  uint32_t array_scalars;                 // A bit for each galvan_scalar_t that an array may hold.
  unsigned long long unpadded_widths[2];  // An array with such a last extent is not taken.
  int is_one_number;                      // Then neither is a longer array.
  int integer_as;                         // The galvan_scalar_t that an int becomes, or NONE.
  int float_as;
  long long minimum;  // Of an int.
  long long maximum;
  int is_written;
  int is_threadgroup;
  int resource;  // The galvan_argument_kind_t of a texture or a sampler, or 0.
} gv_planned_t;

typedef struct gv_call_plan_t {
  PyObject* description;  // Keeps alive all that the rest borrows.
  galvan_kernel_t* kernel;
  galvan_queue_t* queue;
  PyObject* stream_queues;  // A dict from CUDA streams to the queues that wrap them.
  int device_type;          // DLPack's.
  int device_id;
  int is_shader;  // The grid follows compile_shader's rules.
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
