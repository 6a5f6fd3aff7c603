#include "hal/commands/command_buffer.h"

#include "base/memory.h"
#include "base/status.h"

galvan_status_t galvan_command_buffer_create(galvan_device_t* device,
                                             galvan_command_buffer_t** out_commands) {
  GV_REQUIRE(out_commands);
  *out_commands = NULL;
  GV_REQUIRE(device);
  galvan_command_buffer_t* commands = gv_allocate(sizeof *commands);
  if (!commands) return gv_out_of_memory();
  gv_refcount_init(&commands->references);
  galvan_device_retain(device);
  commands->device = device;
  commands->arena.block_size = device->arena_block_size;
  pthread_mutex_init(&commands->mutex, NULL);
  gv_checks_init(&commands->checks);
  *out_commands = commands;
  return NULL;
}

void galvan_command_buffer_retain(galvan_command_buffer_t* commands) {
  if (commands) gv_refcount_retain(&commands->references);
}

static void destroy_lowered(const galvan_device_t* device, const gv_command_list_t* list) {
  if (list->lowered && device->backend->lowered_destroy) {
    device->backend->lowered_destroy(device->state, list->lowered);
  }
}

void galvan_command_buffer_release(galvan_command_buffer_t* commands) {
  if (!commands || !gv_refcount_release(&commands->references)) return;
  galvan_device_t* device = commands->device;
  destroy_lowered(device, &commands->list);
  destroy_lowered(device, &commands->serial_list);
  for (const gv_command_t* it = commands->list.first; it; it = gv_command_next(it)) {
    gv_command_release(it);
  }
  gv_checks_destroy(&commands->checks);
  pthread_mutex_destroy(&commands->mutex);
  gv_arena_free(&commands->arena);
  gv_free(commands);
  galvan_device_release(device);
}

galvan_device_t* galvan_command_buffer_device(const galvan_command_buffer_t* commands) {
  return commands ? commands->device : NULL;
}

size_t galvan_command_buffer_count(const galvan_command_buffer_t* commands) {
  return commands ? commands->count : 0;
}

static galvan_status_t check_recording(const galvan_command_buffer_t* commands) {
  if (!atomic_load(&commands->is_sealed)) return NULL;
  return galvan_status_create(GALVAN_FAILED_PRECONDITION,
                              "the command buffer has been submitted, which ended its recording");
}

galvan_status_t gv_command_buffer_begin(galvan_command_buffer_t* commands,
                                        gv_recorder_t* out_recorder) {
  *out_recorder = (gv_recorder_t){0};
  GV_REQUIRE(commands);
  *out_recorder = (gv_recorder_t){commands->device, &commands->arena};
  return check_recording(commands);
}

galvan_status_t gv_command_buffer_append(galvan_command_buffer_t* commands, gv_command_t* command) {
  gv_command_retain(command);
  command->base.is_concurrent &= commands->last != NULL;
  command->base.may_overlap = gv_overlap_add(&commands->overlap, command);
  if (commands->last) commands->last->base.next = &command->base;
  if (!commands->last) commands->list.first = command;
  commands->last = command;
  commands->count++;
  commands->has_slots |= command->has_slots;
  commands->has_resource_slots |= gv_has_resource_slots(command);
  return NULL;
}

galvan_status_t galvan_command_buffer_dispatch(galvan_command_buffer_t* commands,
                                               const galvan_dispatch_t* dispatch) {
  GV_REQUIRE(dispatch);
  gv_recorder_t recorder;
  gv_command_t* command = NULL;
  GALVAN_TRY(gv_command_buffer_begin(commands, &recorder));
  GALVAN_TRY(gv_command_dispatch(recorder, dispatch, &command));
  return gv_command_buffer_append(commands, command);
}

galvan_status_t galvan_command_buffer_fill(galvan_command_buffer_t* commands, galvan_range_t target,
                                           const void* pattern, size_t pattern_size) {
  GV_REQUIRE(pattern);
  gv_recorder_t recorder;
  gv_command_t* command = NULL;
  GALVAN_TRY(gv_command_buffer_begin(commands, &recorder));
  GALVAN_TRY(gv_command_fill(recorder, target, pattern, pattern_size, &command));
  return gv_command_buffer_append(commands, command);
}

galvan_status_t galvan_command_buffer_copy(galvan_command_buffer_t* commands, galvan_range_t source,
                                           galvan_range_t target) {
  gv_recorder_t recorder;
  gv_command_t* command = NULL;
  GALVAN_TRY(gv_command_buffer_begin(commands, &recorder));
  GALVAN_TRY(gv_command_copy(recorder, source, target, &command));
  return gv_command_buffer_append(commands, command);
}

galvan_status_t galvan_command_buffer_update(galvan_command_buffer_t* commands,
                                             galvan_range_t target, const void* data, size_t size) {
  if (size) GV_REQUIRE(data);
  gv_recorder_t recorder;
  gv_command_t* command = NULL;
  GALVAN_TRY(gv_command_buffer_begin(commands, &recorder));
  GALVAN_TRY(gv_command_update(recorder, target, data, size, &command));
  return gv_command_buffer_append(commands, command);
}

galvan_status_t gv_command_buffer_matmul(galvan_command_buffer_t* commands,
                                         const galvan_backend_matmul_t* matmul,
                                         const galvan_range_t ranges[3]) {
  gv_recorder_t recorder;
  gv_command_t* command = NULL;
  GALVAN_TRY(gv_command_buffer_begin(commands, &recorder));
  GALVAN_TRY(gv_command_matmul(recorder, matmul, ranges, &command));
  return gv_command_buffer_append(commands, command);
}

galvan_status_t gv_command_buffer_add_rule(galvan_command_buffer_t* commands, gv_rule_fn_t* check,
                                           const void* user_data, size_t size) {
  gv_rule_t rule = {commands->rules, check, gv_arena_copy(&commands->arena, user_data, size),
                    commands->count - 1};
  const void* kept = rule.user_data ? gv_arena_copy(&commands->arena, &rule, sizeof rule) : NULL;
  if (!kept) return gv_out_of_memory();
  commands->rules = kept;
  return NULL;
}

galvan_status_t gv_command_buffer_add_report(galvan_command_buffer_t* commands,
                                             gv_report_reader_t* read, const void* user_data,
                                             size_t size) {
  GALVAN_TRY(check_recording(commands));
  gv_report_check_t check = {read, gv_arena_copy(&commands->arena, user_data, size)};
  return check.user_data ? gv_checks_add(&commands->checks, check) : gv_out_of_memory();
}

void gv_command_buffer_bind_report(galvan_command_buffer_t* commands, uint32_t index) {
  const galvan_backend_dispatch_t* dispatch = &commands->last->dispatch;
  galvan_backend_argument_t* arguments = (galvan_backend_argument_t*)dispatch->arguments;
  for (size_t i = 0; i < dispatch->argument_count; i++) {
    if (arguments[i].kind != GALVAN_ARGUMENT_BUFFER || arguments[i].index != index) continue;
    arguments[i].span =
        (galvan_backend_span_t){.offset = (commands->checks.count - 1) * GV_REPORT_SIZE,
                                .length = GV_REPORT_SIZE,
                                .slot = GV_REPORTS_SLOT,
                                .access = GALVAN_ACCESS_READ_WRITE};
  }
}

static galvan_status_t make_serial_list(galvan_command_buffer_t* commands) {
  gv_command_t* copies = gv_arena_allocate_array(&commands->arena, commands->count, sizeof *copies);
  if (!copies) return gv_out_of_memory();
  gv_command_t* copy = copies;
  for (const gv_command_t* it = commands->list.first; it; it = gv_command_next(it), copy++) {
    *copy = *it;
    copy->base.may_overlap = copy->base.is_concurrent = false;
    if (it->base.next) copy->base.next = &copy[1].base;
  }
  commands->serial_list.first = copies;
  return NULL;
}

static galvan_status_t seal(galvan_command_buffer_t* commands) {
  if (atomic_load(&commands->is_sealed)) return NULL;
  pthread_mutex_lock(&commands->mutex);
  bool needs_copy = !atomic_load(&commands->is_sealed) && commands->overlap.assumed.count;
  galvan_status_t status = needs_copy ? make_serial_list(commands) : NULL;
  if (!status) atomic_store(&commands->is_sealed, true);
  pthread_mutex_unlock(&commands->mutex);
  return status;
}

galvan_status_t gv_command_buffer_prepare(galvan_command_buffer_t* commands, gv_bindings_t bindings,
                                          gv_command_list_t** out_list) {
  const gv_command_t* command = commands->has_slots ? commands->list.first : NULL;
  for (size_t index = 0; command; command = gv_command_next(command), index++) {
    galvan_status_t status =
        command->has_slots ? gv_command_check_bindings(command, bindings) : NULL;
    if (status) return galvan_status_annotate(status, "in command %zu", index);
  }
  for (const gv_rule_t* rule = commands->rules; rule; rule = rule->next) {
    galvan_status_t status = rule->check(rule->user_data, bindings.ranges);
    if (status) return galvan_status_annotate(status, "in command %zu", rule->index);
  }
  GALVAN_TRY(seal(commands));
  bool holds = gv_overlap_holds(&commands->overlap, bindings);
  *out_list = holds ? &commands->list : &commands->serial_list;
  return NULL;
}

galvan_status_t gv_command_buffer_check_memory(galvan_command_buffer_t* commands) {
  if (commands->checked_free_count == commands->device->free_count) return NULL;
  for (const gv_command_t* it = commands->list.first; it; it = gv_command_next(it)) {
    GALVAN_TRY(gv_command_check_memory(it));
  }
  commands->checked_free_count = commands->device->free_count;
  return NULL;
}
