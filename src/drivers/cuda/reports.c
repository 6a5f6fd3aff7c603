#include "drivers/cuda/reports.h"

#include "base/memory.h"
#include "base/status.h"
#include "library/formats/report.h"

enum { CAPACITY = 512 << 10, ENTRY_HEADER_SIZE = 8 };

gv_cu_result_t gv_cuda_reports_prepare(gv_cuda_report_block_t** block) {
  if (!*block) {
    void* memory = NULL;
    gv_cu_result_t result =
        gv_cu.host_allocate(&memory, sizeof **block + CAPACITY, GV_CU_MEMHOSTALLOC_DEVICEMAP);
    if (result != 0) return result;
    *block = memory;
  }
  **block = (gv_cuda_report_block_t){.capacity = CAPACITY};
  return 0;
}

// Finds kernels by their commands' indices, which mostly come in order.
typedef struct cursor_t {
  const galvan_backend_work_t* work;
  const galvan_backend_command_t* command;
  size_t index;
} cursor_t;

static const char* kernel_name(cursor_t* cursor, size_t index) {
  if (index < cursor->index) *cursor = (cursor_t){cursor->work, cursor->work->commands, 0};
  for (; cursor->command && cursor->index < index; cursor->index++) {
    cursor->command = cursor->command->next;
  }
  bool is_dispatch = cursor->command && cursor->command->kind == GALVAN_COMMAND_DISPATCH;
  return is_dispatch ? cursor->command->dispatch->info->name : "?";
}

galvan_status_t gv_cuda_reports_deliver(const gv_cuda_device_t* device,
                                        const galvan_backend_work_t* work,
                                        const gv_cuda_report_block_t* block) {
  cursor_t cursor = {work, work->commands, 0};
  galvan_status_t status = NULL;
  const char* kernel = "?";
  size_t used = GV_MIN(block->used, (uint32_t)CAPACITY);
  for (size_t offset = 0; offset + ENTRY_HEADER_SIZE <= used;) {
    const uint32_t* entry = (const uint32_t*)(block + 1) + offset / 4;
    offset += ENTRY_HEADER_SIZE + gv_align_up(entry[0], 4);
    if (entry[0] == 0 || offset > used) break;
    kernel = kernel_name(&cursor, entry[1]);
    status = gv_status_first(
        status, gv_report_deliver(entry + 2, entry[0], kernel, device->log, device->log_user_data));
  }
  if (block->dropped && device->log) {
    device->log(device->log_user_data, kernel, "(too many messages: the rest were dropped)");
  }
  if (status || !block->trapped) return status;
  return galvan_status_create(GALVAN_KERNEL_FAULT, "kernel '%s' trapped",
                              kernel_name(&cursor, block->trapped - 1));
}
