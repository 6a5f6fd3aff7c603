#include "drivers/metal/log.h"

#include <pthread.h>
#include <stdio.h>

#define LOG_BUFFER_BYTES (1 << 20)

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t caller_left = PTHREAD_COND_INITIALIZER;
static gv_metal_log_t* open_logs;
static uint64_t log_count;
static _Thread_local bool is_delivering;

void gv_metal_log_open(gv_metal_log_t* log, gv_id_t gpu,
                       const galvan_backend_device_config_t* config) {
  void* pool = gv_objc_push();
  bool is_wanted = config->log && gv_objc_can(gpu, GV_METHOD_new_log_state);
  gv_objc_pop(pool);
  if (!is_wanted) return;
  pthread_mutex_lock(&mutex);
  *log = (gv_metal_log_t){open_logs, ++log_count, 0, config->log, config->log_user_data};
  open_logs = log;
  pthread_mutex_unlock(&mutex);
}

void gv_metal_log_close(gv_metal_log_t* log) {
  if (!gv_metal_log_is_open(log)) return;
  pthread_mutex_lock(&mutex);
  gv_metal_log_t** link = &open_logs;
  while (*link != log) link = &(*link)->next;
  *link = log->next;
  while (log->caller_count) pthread_cond_wait(&caller_left, &mutex);
  pthread_mutex_unlock(&mutex);
}

static void deliver(uint64_t number, const char* kernel, const char* message) {
  pthread_mutex_lock(&mutex);
  gv_metal_log_t* log = open_logs;
  while (log && log->number != number) log = log->next;
  if (log) {
    ++log->caller_count;
    pthread_mutex_unlock(&mutex);
    is_delivering = true;
    log->function(log->user_data, kernel, message);
    is_delivering = false;
    pthread_mutex_lock(&mutex);
    --log->caller_count;
    pthread_cond_broadcast(&caller_left);
  }
  pthread_mutex_unlock(&mutex);
}

// Metal can keep the block longer than the kernel and the device, so it points to neither.
typedef struct log_block_t {
  gv_objc_block_t head;
  uint64_t number;
  char kernel[256];
} log_block_t;

static const gv_objc_block_descriptor_t log_block_descriptor = {0, sizeof(log_block_t),
                                                                "v40@?0@8@16q24@32"};

static void on_message(const log_block_t* block, gv_id_t subsystem, gv_id_t category, int64_t level,
                       gv_id_t message) {
  (void)subsystem, (void)category, (void)level;
  void* pool = gv_objc_push();
  deliver(block->number, block->kernel, gv_objc_text(message));
  gv_objc_pop(pool);
}

gv_id_t gv_metal_log_descriptor_create(const gv_metal_log_t* log, gv_id_t gpu, const char* kernel) {
  gv_id_t options = gv_objc_new("MTLLogStateDescriptor");
  gv_send_set_log_level(options, GV_MTLLogLevelDebug);
  gv_send_set_log_size(options, LOG_BUFFER_BYTES);
  gv_id_t error = NULL;
  gv_id_t log_state = gv_send_new_log_state(gpu, options, &error);
  gv_objc_release(options);
  if (!log_state) return NULL;
  log_block_t block = {gv_objc_block((void (*)(void))on_message, &log_block_descriptor),
                       log->number};
  snprintf(block.kernel, sizeof block.kernel, "%s", kernel);
  gv_send_add_log_handler(log_state, &block.head);
  gv_id_t descriptor = gv_objc_new("MTLCommandBufferDescriptor");
  gv_send_set_log_state(descriptor, log_state);
  gv_objc_release(log_state);
  return descriptor;
}

bool gv_metal_log_flush(gv_id_t command_buffer) {
  if (is_delivering) return false;
  void* pool = gv_objc_push();
  gv_send_wait_until_completed(command_buffer);
  gv_objc_release(command_buffer);
  gv_objc_pop(pool);
  return true;
}
