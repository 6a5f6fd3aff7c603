// Starting a work on a queue's stream.
#include "base/memory.h"
#include "drivers/cuda/copy.h"
#include "drivers/cuda/graph.h"
#include "drivers/cuda/memory.h"
#include "drivers/cuda/queue.h"

// Holds the largest inline bytes in every buffer slot. CUDA copies up to UPDATE_PIECE_SIZE bytes of
// ordinary memory without waiting for the stream.
enum { STAGING_SIZE = 128 << 10, UPDATE_PIECE_SIZE = 64 << 10 };

typedef struct execution_t {
  gv_cuda_queue_t* queue;
  const galvan_backend_work_t* work;
  gv_cuda_marker_t* marker;  // NULL until something needs one.
  bool is_captured;          // By the stream's owner, into a graph.
} execution_t;

static galvan_status_t check(const execution_t* execution, gv_cu_result_t result,
                             const char* doing) {
  return result == 0 ? NULL : gv_cuda_check(execution->queue->device, result, doing);
}

static galvan_status_t need_marker(execution_t* execution) {
  if (execution->marker) return NULL;
  return check(execution, gv_cuda_marker_take(execution->queue, &execution->marker),
               "creating an event");
}

static galvan_status_t need_reports(execution_t* execution) {
  GALVAN_TRY(need_marker(execution));
  if (execution->marker->reports) return NULL;
  execution->marker->work = execution->work;
  return check(execution, gv_cuda_marker_add_reports(execution->queue, execution->marker),
               "allocating memory for a kernel's reports");
}

static gv_cu_result_t start_launch(const execution_t* execution, gv_cuda_launch_t* launch) {
  const gv_cuda_queue_t* queue = execution->queue;
  static const gv_cu_launch_attribute_t early = {
      .id = GV_CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION, .value = 1};
  gv_cu_launch_config_t config = {launch->shape, queue->stream, &early,
                                  queue->device->launches_early && !execution->is_captured};
  void* parameters = &launch->parameters;
  return gv_cu.launch(&config, launch->function, &parameters, NULL);
}

static gv_cu_result_t need_staging(gv_cuda_queue_t* queue) {
  return queue->staging ? 0 : gv_cu.allocate(&queue->staging, STAGING_SIZE);
}

// CUDA would write the host's memory at once, out of the stream's order, so a kernel copies there.
static galvan_status_t start_update(const execution_t* execution,
                                    const galvan_backend_command_t* command) {
  static const char doing[] = "updating a buffer";
  gv_cuda_queue_t* queue = execution->queue;
  galvan_backend_span_t target = galvan_backend_resolve(execution->work, command->target);
  uint64_t address = gv_cuda_span_address(target);
  if (!target.memory->contents) {
    return check(execution, gv_cu.upload(address, command->data, command->data_size, queue->stream),
                 doing);
  }
  GALVAN_TRY(check(execution, need_staging(queue), doing));
  for (size_t done = 0; done < command->data_size; done += UPDATE_PIECE_SIZE) {
    size_t size = GV_MIN((size_t)UPDATE_PIECE_SIZE, command->data_size - done);
    const char* piece = (const char*)command->data + done;
    gv_cuda_launch_t launch;
    GALVAN_TRY(gv_cuda_lower_copy(queue->device, address + done, queue->staging, size, &launch));
    GALVAN_TRY(check(execution, gv_cu.upload(queue->staging, piece, size, queue->stream), doing));
    GALVAN_TRY(check(execution, start_launch(execution, &launch), doing));
  }
  return NULL;
}

// Starts a fill, a copy or a dispatch, which is the work's command `index`.
static galvan_status_t start_kernel(execution_t* execution, const galvan_backend_command_t* command,
                                    size_t index) {
  gv_cuda_queue_t* queue = execution->queue;
  if (gv_cuda_staged_size(command) > 0) {
    GALVAN_TRY(check(execution, need_staging(queue), "allocating memory for inline bytes"));
    GALVAN_TRY(check(execution, gv_cuda_stage(command, queue->staging, queue->stream),
                     "copying inline bytes"));
  }
  gv_cuda_launch_t launch;
  GALVAN_TRY(gv_cuda_lower(queue->device, execution->work, command, queue->staging, &launch));
  gv_cuda_kernel_t* kernel =
      command->kind == GALVAN_COMMAND_DISPATCH ? command->dispatch->kernel : NULL;
  if (kernel && (kernel->description.traits & GV_CUDA_REPORTS)) {
    GALVAN_TRY(need_reports(execution));
    launch.parameters.header.reports = (uintptr_t)execution->marker->reports;
    launch.parameters.header.command = index;
  }
  galvan_status_t status = check(execution, start_launch(execution, &launch), "launching a kernel");
  if (status && kernel)
    return galvan_status_annotate(status, "while starting '%s'", kernel->sighting.name);
  if (kernel && execution->is_captured) kernel->is_captured = true;
  if (kernel) gv_cuda_sight(&kernel->sighting, &queue->progress, execution->work->serial);
  return status;
}

// Waits for the stream, reads an indirect grid, and starts the dispatch as a direct one.
static galvan_status_t start_after_reading_counts(execution_t* execution,
                                                  const galvan_backend_command_t* command,
                                                  size_t index) {
  galvan_backend_span_t counts = galvan_backend_resolve(execution->work, command->dispatch->counts);
  gv_cu_stream_t stream = execution->queue->stream;
  galvan_size_t groups = {0}, size = command->dispatch->group_size;
  gv_cu_result_t result = gv_cu.stream_synchronize(stream);
  if (!result)
    result = gv_cu.download(&groups, gv_cuda_span_address(counts), sizeof groups, stream);
  if (!result) result = gv_cu.stream_synchronize(stream);
  GALVAN_TRY(check(execution, result, "reading an indirect grid"));
  if (groups.x == 0 || groups.y == 0 || groups.z == 0) return NULL;
  galvan_backend_dispatch_t dispatch = *command->dispatch;
  dispatch.grid_kind = GALVAN_GRID_GROUPS;
  dispatch.groups = groups;
  dispatch.threads = (galvan_size_t){groups.x * size.x, groups.y * size.y, groups.z * size.z};
  galvan_backend_command_t direct = *command;
  direct.dispatch = &dispatch;
  return start_kernel(execution, &direct, index);
}

static galvan_status_t start_command(execution_t* execution,
                                     const galvan_backend_command_t* command, size_t index) {
  if (command->kind == GALVAN_COMMAND_NOTHING) return NULL;
  if (command->kind == GALVAN_COMMAND_UPDATE) return start_update(execution, command);
  if (command->kind == GALVAN_COMMAND_MATMUL) {
    gv_cuda_queue_t* queue = execution->queue;
    return gv_cuda_blas_start(&queue->blas, queue->device, execution->work, command->matmul,
                              queue->stream);
  }
  if (command->kind == GALVAN_COMMAND_DISPATCH && gv_cuda_needs_counts(command->dispatch)) {
    return start_after_reading_counts(execution, command, index);
  }
  return start_kernel(execution, command, index);
}

static galvan_status_t start_timed_commands(execution_t* execution) {
  static const char doing[] = "taking a timestamp";
  const galvan_backend_work_t* work = execution->work;
  gv_cu_stream_t stream = execution->queue->stream;
  GALVAN_TRY(need_marker(execution));
  execution->marker->work = work;
  gv_cuda_stopwatch_t* watch = &execution->marker->stopwatch;
  GALVAN_TRY(check(execution, gv_cuda_stopwatch_start(watch, work->command_count, stream), doing));
  size_t index = 0;
  for (const galvan_backend_command_t* command = work->commands; command; command = command->next) {
    GALVAN_TRY(start_command(execution, command, index++));
    GALVAN_TRY(check(execution, gv_cuda_stopwatch_lap(watch, stream), doing));
  }
  return NULL;
}

// A captured work runs whenever its graph does, with no help from the host, and after the host has
// freed the work's bytes.
static const char* why_not_capturable(const galvan_backend_work_t* work) {
  if (work->timings) return "timings";
  if (work->is_awaited) return "a signal or a callback";
  for (const galvan_backend_command_t* command = work->commands; command; command = command->next) {
    if (gv_cuda_staged_size(command) > 0) return "an update, or large inline bytes";
    if (command->kind != GALVAN_COMMAND_DISPATCH) continue;
    const gv_cuda_kernel_t* kernel = command->dispatch->kernel;
    if (kernel->description.traits & GV_CUDA_REPORTS) return "a kernel that asserts or logs";
    if (gv_cuda_needs_counts(command->dispatch)) return "an indirect grid that the host reads";
  }
  return NULL;
}

static galvan_status_t notice_capture(execution_t* execution) {
  int state = GV_CU_STREAM_CAPTURE_STATUS_NONE;
  GALVAN_TRY(need_marker(execution));
  GALVAN_TRY(check(execution, gv_cu.capture_status(execution->queue->stream, &state),
                   "asking whether the stream is being captured"));
  if (state == GV_CU_STREAM_CAPTURE_STATUS_NONE) return NULL;
  execution->is_captured = execution->marker->is_captured = true;
  const char* obstacle = why_not_capturable(execution->work);
  if (!obstacle) return NULL;
  return galvan_status_create(GALVAN_UNSUPPORTED,
                              "the stream is being captured, and a CUDA graph cannot hold %s",
                              obstacle);
}

static galvan_status_t start_commands(execution_t* execution) {
  const galvan_backend_work_t* work = execution->work;
  gv_cuda_queue_t* queue = execution->queue;
  if (work->is_awaited || queue->device->has_timeout) GALVAN_TRY(need_marker(execution));
  if (queue->may_be_captured) GALVAN_TRY(notice_capture(execution));
  if (work->timings) return start_timed_commands(execution);
  bool is_graph = false;
  if (!execution->is_captured) {
    GALVAN_TRY(
        gv_cuda_graph_start(queue->device, work, queue->stream, &queue->progress, &is_graph));
  }
  if (is_graph) return NULL;
  size_t index = 0;
  for (const galvan_backend_command_t* command = work->commands; command; command = command->next) {
    GALVAN_TRY(start_command(execution, command, index++));
  }
  return NULL;
}

galvan_status_t gv_cuda_queue_execute(void* state, const galvan_backend_work_t* work) {
  gv_cuda_queue_t* queue = state;
  uint64_t serial = work->serial;
  execution_t execution = {.queue = queue, .work = work};
  gv_cuda_scope_t scope = gv_cuda_enter(queue->device);
  galvan_status_t status = start_commands(&execution);
  if (!status && execution.marker) {
    status = check(&execution, gv_cuda_marker_place(queue, execution.marker, serial),
                   "recording an event");
  }
  if (status) {
    // A failed work counts as ended, so whatever part of it started must end first. This also
    // makes a capture fail, where it would otherwise lack the work without a word.
    gv_cu.stream_synchronize(queue->stream);
    if (execution.marker) gv_cuda_marker_give_back(queue, execution.marker);
  }
  atomic_store_explicit(&queue->submitted, serial, memory_order_release);
  gv_cuda_leave(scope);
  return status;
}
