#include "hal/schedule/submission.h"

#include <string.h>

#include "base/memory.h"
#include "base/status.h"

// Only a dispatch needs much, and a long chain of parked submissions pays for every byte.
enum { PLAIN_ARENA_SIZE = 256, DISPATCH_ARENA_SIZE = 2048, LARGEST_KEPT_ARENA = 1 << 18 };

enum { CACHE_LINE_SIZE = 64, WARMED_SIZE = 768 };  // What a dispatch of a few arguments fills.

gv_submission_t* gv_submission_create(const galvan_submission_t* request) {
  gv_submission_t* submission = gv_allocate(sizeof *submission);
  if (submission)
    submission->arena.block_size = request->dispatch ? DISPATCH_ARENA_SIZE : PLAIN_ARENA_SIZE;
  return submission;
}

static void give_back_reports(gv_submission_t* submission) {
  if (submission->reports) gv_checks_give_back(&submission->commands->checks, submission->reports);
  submission->reports = NULL;
}

void gv_submission_reset(gv_submission_t* submission) {
  give_back_reports(submission);
  gv_arena_t arena = submission->arena;
  // An arena keeps only one block, so one that needed others starts again with a larger one.
  if (arena.total_size && arena.total_size != arena.block_size) {
    size_t block_size = GV_MIN(2 * arena.total_size, (size_t)LARGEST_KEPT_ARENA);
    gv_arena_free(&arena);
    arena.block_size = block_size;
  }
  gv_arena_reset(&arena);
  *submission = (gv_submission_t){.arena = arena};
}

static void prefetch(const void* start, size_t size) {
  for (size_t at = 0; at < size; at += CACHE_LINE_SIZE)
    __builtin_prefetch((const char*)start + at, 1);
}

// The spare's own members were asked for one call earlier, so reading them does not stall.
void gv_submission_warm(const gv_submission_t* spare) {
  if (!spare) return;
  const gv_arena_t* arena = &spare->arena;
  if (arena->next)
    prefetch(arena->next, GV_MIN((size_t)(arena->end - arena->next), (size_t)WARMED_SIZE));
  if (spare->next) prefetch(spare->next, sizeof *spare);
}

void gv_submission_destroy(gv_submission_t* submission) {
  give_back_reports(submission);
  gv_arena_free(&submission->arena);
  gv_free(submission);
}

static galvan_status_t copy_waits(gv_submission_t* submission, const galvan_submission_t* request) {
  size_t count = request->wait_count;
  if (count == 0) return NULL;
  GALVAN_TRY(gv_points_check(request->waits, count, "wait"));
  submission->waits = gv_arena_allocate_array(&submission->arena, count, sizeof(gv_watch_t));
  if (!submission->waits) return gv_out_of_memory();
  for (size_t i = 0; i < count; i++) submission->waits[i].point = request->waits[i];
  submission->wait_count = count;
  return NULL;
}

static galvan_status_t copy_signals(gv_submission_t* submission,
                                    const galvan_submission_t* request) {
  size_t count = request->signal_count;
  if (count == 0) return NULL;
  GALVAN_TRY(gv_points_check(request->signals, count, "signal"));
  submission->signals = gv_arena_allocate_array(&submission->arena, count, sizeof(gv_promise_t));
  if (!submission->signals) return gv_out_of_memory();
  for (size_t i = 0; i < count; i++) submission->signals[i].point = request->signals[i];
  submission->signal_count = count;
  return NULL;
}

static galvan_status_t check_binding(const galvan_device_t* device, galvan_range_t* range) {
  if (range->slot) {
    return galvan_status_create(GALVAN_INVALID_ARGUMENT, "a binding cannot itself be a slot");
  }
  if (!range->buffer) return NULL;
  if (range->buffer->device != device) {
    return galvan_status_create(GALVAN_INVALID_ARGUMENT, "the buffer is of another device");
  }
  return gv_range_fit(range->buffer->size, range->offset, &range->length);
}

static galvan_status_t copy_bindings(gv_submission_t* submission, const galvan_device_t* device,
                                     const galvan_submission_t* request) {
  size_t count = request->binding_count;
  if (count == 0 && !(request->commands && request->commands->checks.count)) return NULL;
  if (count && !request->bindings) {
    return galvan_status_create(GALVAN_INVALID_ARGUMENT, "the table of %zu bindings is NULL",
                                count);
  }
  gv_arena_t* arena = &submission->arena;
  galvan_range_t* ranges = gv_arena_allocate_array(arena, count, sizeof *ranges);
  galvan_backend_span_t* spans =
      gv_arena_allocate_array(arena, GV_REPORTS_SLOT + count, sizeof *spans);
  if (!ranges || !spans) return gv_out_of_memory();
  for (size_t i = 0; i < count; i++) {
    ranges[i] = request->bindings[i];
    galvan_status_t status = check_binding(device, &ranges[i]);
    if (status) return galvan_status_annotate(status, "in entry %zu of the binding table", i);
    if (!ranges[i].buffer) continue;
    spans[GV_REPORTS_SLOT + i] =
        (galvan_backend_span_t){&ranges[i].buffer->memory, ranges[i].offset, ranges[i].length};
  }
  submission->bindings = (gv_bindings_t){ranges, count};
  submission->work.bindings = spans;
  submission->work.binding_count = GV_REPORTS_SLOT + count;
  return NULL;
}

static galvan_status_t set_dispatch(gv_submission_t* submission, galvan_device_t* device,
                                    const galvan_dispatch_t* dispatch) {
  gv_recorder_t recorder = {device, &submission->arena};
  GALVAN_TRY(gv_command_dispatch(recorder, dispatch, &submission->command));
  submission->work.commands = &submission->command->base;
  submission->work.command_count = 1;
  if (!submission->command->has_slots) return NULL;
  return gv_command_check_bindings(submission->command, submission->bindings);
}

static galvan_status_t set_commands(gv_submission_t* submission, galvan_device_t* device,
                                    galvan_command_buffer_t* commands) {
  if (commands->device != device) {
    return galvan_status_create(GALVAN_INVALID_ARGUMENT,
                                "the command buffer was made for another device");
  }
  gv_command_list_t* list = NULL;
  GALVAN_TRY(gv_command_buffer_prepare(commands, submission->bindings, &list));
  submission->commands = commands;
  submission->work.commands = list->first ? &list->first->base : NULL;
  submission->work.command_count = commands->count;
  // Sharing `lowered` makes queues take turns, which a synchronous backend should not pay for idly.
  if (device->backend->queue_await || device->backend->lowered_destroy) {
    submission->work.lowered = &list->lowered;
  }
  if (commands->checks.count == 0) return NULL;
  GALVAN_TRY(gv_checks_take(&commands->checks, device, &submission->reports));
  galvan_backend_span_t* spans = (galvan_backend_span_t*)submission->work.bindings;
  spans[GV_REPORTS_SLOT - 1] = submission->reports->span;
  return NULL;
}

// A copy that serves one submission has no use for a lowered form.
static galvan_status_t fill_slots(gv_submission_t* submission, galvan_device_t* device,
                                  const galvan_submission_t* request) {
  if (!(submission->commands && submission->commands->has_resource_slots) &&
      !(submission->command && gv_has_resource_slots(submission->command))) {
    return NULL;
  }
  gv_resource_tables_t tables = {request->textures, request->textures ? request->texture_count : 0,
                                 request->samplers, request->samplers ? request->sampler_count : 0};
  GALVAN_TRY(gv_resources_fill_slots((gv_recorder_t){device, &submission->arena},
                                     (const gv_command_t*)submission->work.commands, &tables,
                                     &submission->filled));
  submission->work.commands = &submission->filled->base;
  submission->work.lowered = NULL;
  return NULL;
}

// The backend writes to timings of our own: the caller of work that timed out may have gone.
static galvan_status_t set_timings(gv_submission_t* submission, galvan_timing_t* timings) {
  galvan_backend_work_t* work = &submission->work;
  if (work->command_count == 0 || !(timings || gv_trace_is_on())) return NULL;
  submission->timings = timings;
  work->timings = gv_arena_allocate_array(&submission->arena, work->command_count, sizeof *timings);
  return work->timings ? NULL : gv_out_of_memory();
}

galvan_status_t gv_submission_build(gv_submission_t* submission, galvan_device_t* device,
                                    const galvan_submission_t* request) {
  if (request->commands && request->dispatch) {
    return galvan_status_create(GALVAN_INVALID_ARGUMENT,
                                "a submission has a command buffer or a dispatch, but not both");
  }
  submission->callback = request->callback;
  submission->work.is_awaited = request->signal_count || request->callback.call;
  GALVAN_TRY(copy_waits(submission, request));
  GALVAN_TRY(copy_signals(submission, request));
  GALVAN_TRY(copy_bindings(submission, device, request));
  if (request->dispatch) GALVAN_TRY(set_dispatch(submission, device, request->dispatch));
  if (request->commands) GALVAN_TRY(set_commands(submission, device, request->commands));
  GALVAN_TRY(fill_slots(submission, device, request));
  return set_timings(submission, request->timings);
}

void gv_submission_retain_resources(gv_submission_t* submission) {
  galvan_command_buffer_retain(submission->commands);
  if (submission->command) gv_command_retain(submission->command);
  for (const gv_command_t* it = submission->filled; it; it = gv_command_next(it))
    gv_command_retain(it);
  for (size_t i = 0; i < submission->bindings.count; i++) {
    galvan_buffer_retain(submission->bindings.ranges[i].buffer);
  }
  galvan_buffer_retain(submission->buffer);
}

static void release_resources(gv_submission_t* submission) {
  for (const gv_command_t* it = submission->filled; it; it = gv_command_next(it))
    gv_command_release(it);
  galvan_command_buffer_release(submission->commands);
  if (submission->command) gv_command_release(submission->command);
  for (size_t i = 0; i < submission->bindings.count; i++) {
    galvan_buffer_release(submission->bindings.ranges[i].buffer);
  }
  galvan_buffer_release(submission->buffer);
  if (submission->callback.release) submission->callback.release(submission->callback.user_data);
}

galvan_status_t gv_submission_check_memory(const gv_submission_t* submission) {
  for (size_t i = 0; i < submission->bindings.count; i++) {
    const galvan_buffer_t* buffer = submission->bindings.ranges[i].buffer;
    if (buffer) GALVAN_TRY(gv_buffer_check_memory(buffer));
  }
  for (const gv_command_t* it = submission->filled; it; it = gv_command_next(it))
    GALVAN_TRY(gv_command_check_memory(it));
  if (submission->command) return gv_command_check_memory(submission->command);
  return submission->commands ? gv_command_buffer_check_memory(submission->commands) : NULL;
}

bool gv_submission_uses(const gv_submission_t* submission, galvan_range_t range) {
  const gv_command_t* command = (const gv_command_t*)submission->work.commands;
  for (; command; command = gv_command_next(command)) {
    for (size_t i = 0; i < command->operand_count; i++) {
      galvan_range_t used = command->operands[i].range;
      if (gv_ranges_meet(used, range, submission->bindings.ranges, &(int64_t){0})) return true;
    }
  }
  return false;
}

galvan_status_t gv_submission_execute(gv_submission_t* submission, const galvan_device_t* device,
                                      void* queue) {
  pthread_mutex_t* mutex = submission->work.lowered ? &submission->commands->mutex : NULL;
  if (mutex) pthread_mutex_lock(mutex);
  galvan_status_t status = device->backend->queue_execute(queue, &submission->work);
  if (mutex) pthread_mutex_unlock(mutex);
  return status;
}

void gv_submission_report_timings(const gv_submission_t* submission, const galvan_device_t* device,
                                  gv_track_t* track) {
  const galvan_backend_work_t* work = &submission->work;
  const galvan_timing_t* timing = work->timings;
  if (!timing) return;
  if (submission->timings) {
    memcpy(submission->timings, timing, work->command_count * sizeof *timing);
  }
  if (!gv_trace_is_on()) return;
  for (const gv_command_t* it = (const gv_command_t*)work->commands; it;
       it = gv_command_next(it), timing++) {
    if (it->base.kind == GALVAN_COMMAND_NOTHING) continue;
    gv_trace_command(track, device->info->name, gv_command_name(it), timing->begin_ns,
                     timing->end_ns);
  }
}

galvan_status_t gv_submission_complete(gv_submission_t* submission, galvan_status_t status) {
  if (!status && submission->reports) {
    status = gv_checks_read(&submission->commands->checks, submission->reports);
  }
  give_back_reports(submission);
  if (!status && submission->callback.call) {
    gv_zone_t zone = gv_zone_begin("callback");
    status = submission->callback.call(submission->callback.user_data);
    gv_zone_end(zone, NULL);
  }
  release_resources(submission);
  return status;
}
