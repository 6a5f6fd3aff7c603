// A kernel with its arguments bound, ready to dispatch: what `run` and `bench` share.
#ifndef GALVAN_CLI_LAUNCH_LAUNCH_H
#define GALVAN_CLI_LAUNCH_LAUNCH_H

#include "options/options.h"
#include "values/value.h"

// What the command line gave for one parameter.
typedef struct cli_binding_t {
  bool is_given;
  bool is_null;
  bool is_output;              // It is read back after the run.
  bool is_linked;              // Another argument holds its address, or is the same buffer.
  struct cli_binding_t* same;  // The argument whose buffer this one shares, or NULL.
  cli_value_t value;
  galvan_buffer_t* buffer;  // NULL for inline bytes, a null pointer and threadgroup memory.
  galvan_texture_t* texture;
  galvan_sampler_t* sampler;
} cli_binding_t;

typedef struct cli_launch_t {
  const cli_options_t* options;
  galvan_device_t* device;
  galvan_library_t* library;
  galvan_kernel_t* kernel;
  const galvan_kernel_info_t* info;
  cli_binding_t* bindings;    // One for each of the kernel's parameters.
  cli_value_t* expectations;  // One for each --expect.
  galvan_dispatch_t dispatch;
} cli_launch_t;

// Opens the device, compiles the kernel and reads every value, so that a mistake in any of them
// shows before the kernel runs. Call cli_launch_release even if this fails.
galvan_status_t cli_launch_prepare(const cli_options_t* options, cli_launch_t* out_launch);

// Runs the kernel `count` times and waits. `timings` is NULL or has room for each run.
galvan_status_t cli_launch_run(cli_launch_t* launch, size_t count, galvan_timing_t* timings);

// Reads the outputs back, and prints, saves and compares them.
galvan_status_t cli_launch_report(cli_launch_t* launch);

void cli_launch_release(cli_launch_t* launch);

// Finds the binding of the parameter that has this name or index, or the one whose value it
// shares.
galvan_status_t cli_launch_find(const cli_launch_t* launch, const char* name,
                                cli_binding_t** out_binding);

// The part of cli_launch_prepare that follows compiling: fills in the dispatch's arguments.
galvan_status_t cli_launch_bind(cli_launch_t* launch);

#endif  // GALVAN_CLI_LAUNCH_LAUNCH_H
