// Kernels' os_log messages. Metal does not say which kernel wrote one, so each kernel that may log
// has a log state of its own, and runs in a command buffer of its own.
#ifndef GALVAN_DRIVERS_METAL_LOG_H
#define GALVAN_DRIVERS_METAL_LOG_H

#include "drivers/metal/objc.h"
#include "galvan/backend.h"

// Where one device's messages go. All zeros is closed.
typedef struct gv_metal_log_t {
  struct gv_metal_log_t* next;
  uint64_t number;  // No other log of the process has it.
  size_t caller_count;
  galvan_log_fn_t function;
  void* user_data;
} gv_metal_log_t;

// Leaves the log closed if nobody is listening, or the system cannot log.
void gv_metal_log_open(gv_metal_log_t* log, gv_id_t gpu,
                       const galvan_backend_device_config_t* config);

// Messages that come after this are dropped.
void gv_metal_log_close(gv_metal_log_t* log);

static inline bool gv_metal_log_is_open(const gv_metal_log_t* log) { return log->number != 0; }

// Whether the source calls a method of `os_log`.
bool gv_metal_source_logs(const galvan_backend_source_t* source);

// Makes the descriptor of command buffers whose messages reach the log as from `kernel`. Gives nil
// if Metal cannot make the log, and the kernel then runs without one.
gv_id_t gv_metal_log_descriptor_create(const gv_metal_log_t* log, gv_id_t gpu, const char* kernel);

// Waits until the messages of a command buffer that has ended have arrived, and releases it. Inside
// a log's function that would never end, so there it does nothing and returns false.
bool gv_metal_log_flush(gv_id_t command_buffer);

#endif  // GALVAN_DRIVERS_METAL_LOG_H
