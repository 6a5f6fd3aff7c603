// Kernels' os_log messages. Metal does not say which kernel wrote one, so each kernel that may log
// has a log state of its own, and runs in a command buffer of its own.
#include <stdio.h>

#include "drivers/metal/library.h"

#define LOG_BUFFER_BYTES (1 << 20)

// Metal can keep the block longer than the kernel, so it holds the name itself.
typedef struct log_block_t {
  gv_objc_block_t head;
  galvan_log_fn_t log;
  void* user_data;
  char kernel[256];
} log_block_t;

static const gv_objc_block_descriptor_t log_block_descriptor = {0, sizeof(log_block_t),
                                                                "v40@?0@8@16q24@32"};

static void on_message(const log_block_t* block, gv_id_t subsystem, gv_id_t category, int64_t level,
                       gv_id_t message) {
  (void)subsystem, (void)category, (void)level;
  void* pool = gv_objc_push();
  block->log(block->user_data, block->kernel, gv_objc_text(message));
  gv_objc_pop(pool);
}

bool gv_metal_can_log(const gv_metal_device_t* device) {
  return device->log && !device->gpu->is_paravirtual &&
         gv_objc_can(device->gpu->handle, GV_METHOD_new_log_state);
}

galvan_status_t gv_metal_log_descriptor_create(const gv_metal_device_t* device, const char* kernel,
                                               gv_id_t* out_descriptor) {
  gv_id_t options = gv_objc_new("MTLLogStateDescriptor");
  gv_send_set_log_level(options, GV_MTLLogLevelDebug);
  gv_send_set_log_size(options, LOG_BUFFER_BYTES);
  gv_id_t error = NULL;
  gv_id_t log_state = gv_send_new_log_state(device->gpu->handle, options, &error);
  gv_objc_release(options);
  if (!log_state) {
    return galvan_status_create(GALVAN_UNSUPPORTED, "kernel '%s': Metal cannot log: %s", kernel,
                                gv_objc_error_text(error));
  }
  log_block_t block = {gv_objc_block((void (*)(void))on_message, &log_block_descriptor),
                       device->log, device->log_user_data};
  snprintf(block.kernel, sizeof block.kernel, "%s", kernel);
  gv_send_add_log_handler(log_state, &block.head);
  *out_descriptor = gv_objc_new("MTLCommandBufferDescriptor");
  gv_send_set_log_state(*out_descriptor, log_state);
  gv_objc_release(log_state);
  return NULL;
}
