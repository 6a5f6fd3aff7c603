// The errors of command buffers, as statuses.
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "drivers/metal/queue.h"

enum { MAX_BLAMED_KERNELS = 8 };
#define NO_CODE (-1)

// Metal has no code for some causes, and reports them as internal errors. The GPU's driver still
// tells them apart, in the underlying error, by numbers that are known from logs.
static const struct {
  int64_t error;
  int64_t underlying;
  galvan_code_t code;
  const char* summary;
} failures[] = {
    {GV_MTLCommandBufferErrorTimeout, 2, GALVAN_DEADLINE_EXCEEDED,
     "the system stopped work that ran too long"},
    {NO_CODE, 3, GALVAN_DEADLINE_EXCEEDED, "the system stopped work that hung the GPU"},
    {NO_CODE, 14, GALVAN_DEADLINE_EXCEEDED,
     "the system stopped work that kept the GPU too long; split it into shorter submissions"},
    {NO_CODE, 5, GALVAN_CANCELLED,
     "the system discarded this work, perhaps partly done, after other work failed on the GPU"},
    {GV_MTLCommandBufferErrorAccessRevoked, 4, GALVAN_DEVICE_LOST,
     "device lost, after too many failures"},
    {GV_MTLCommandBufferErrorNotPermitted, 6, GALVAN_FAILED_PRECONDITION,
     "this process may not use the GPU now"},
    {GV_MTLCommandBufferErrorOutOfMemory, 8, GALVAN_RESOURCE_EXHAUSTED,
     "the GPU ran out of memory"},
    {GV_MTLCommandBufferErrorDeviceRemoved, NO_CODE, GALVAN_DEVICE_LOST,
     "device lost: it was removed"},
};

// 0 if there is none.
static int64_t underlying_code(gv_id_t error) {
  static const char name[] = "NSUnderlyingError";
  gv_id_t key = gv_objc_new_string(name, sizeof name - 1);
  gv_id_t underlying = key ? gv_send_object_for_key(gv_send_error_info(error), key) : NULL;
  gv_objc_release(key);
  return gv_send_error_code(underlying);
}

galvan_status_t gv_metal_outcome(gv_id_t command_buffer) {
  if (gv_send_status(command_buffer) == GV_MTLCommandBufferStatusCompleted) return NULL;
  gv_id_t error = gv_send_error(command_buffer);
  int64_t code = gv_send_error_code(error);
  int64_t underlying = code == GV_MTLCommandBufferErrorInternal ? underlying_code(error) : 0;
  const char* reason = gv_objc_error_text(error);
  for (size_t i = 0; i < GV_COUNT(failures); ++i) {
    if (failures[i].error != code && failures[i].underlying != underlying) continue;
    return galvan_status_create(failures[i].code, "%s: %s", failures[i].summary, reason);
  }
  return galvan_status_create(GALVAN_KERNEL_FAULT, "the GPU faulted: %s", reason);
}

// Gives the names of the work's kernels, each once, and one more than is shown if there are more.
static size_t list_kernels(const galvan_backend_work_t* work,
                           const char* names[MAX_BLAMED_KERNELS + 1]) {
  size_t count = 0;
  for (const galvan_backend_command_t* command = work->commands;
       command && count <= MAX_BLAMED_KERNELS; command = command->next) {
    if (command->kind != GALVAN_COMMAND_DISPATCH) continue;
    names[count] = command->dispatch->info->name;
    size_t first = 0;
    while (strcmp(names[first], names[count]) != 0) ++first;
    if (first == count) ++count;
  }
  return count;
}

// Metal does not say which dispatch of a command buffer failed.
galvan_status_t gv_metal_blame(galvan_status_t error, const galvan_backend_work_t* work) {
  const char* names[MAX_BLAMED_KERNELS + 1];
  size_t count = list_kernels(work, names);
  if (count == 0 || galvan_status_code(error) == GALVAN_CANCELLED) return error;
  gv_text_t text = {0};
  gv_text_string(&text, count == 1 ? "kernel" : "one of the kernels");
  for (size_t i = 0; i < GV_MIN(count, MAX_BLAMED_KERNELS); ++i) {
    gv_text_format(&text, "%s '%s'", i ? "," : "", names[i]);
  }
  gv_text_format(&text, "%s: %s", count > MAX_BLAMED_KERNELS ? ", ..." : "",
                 galvan_status_message(error));
  if (text.failed) {
    gv_text_free(&text);
    return error;
  }
  galvan_code_t code = galvan_status_code(error);
  galvan_status_free(error);
  return gv_text_to_error(&text, code);
}
