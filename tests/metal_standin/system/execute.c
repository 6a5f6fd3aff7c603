// The GPU: it runs an encoder's commands, and dispatches through the cpu driver.
#include <time.h>

#include "metal_standin/system/gpu.h"

// Logs --------------------------------------------------------------------------------------------

static char** log_lines;
static size_t log_line_count;

void collect_log(void* user_data, const char* kernel, const char* message) {
  (void)user_data, (void)kernel;
  lock();
  log_lines = grow(log_lines, log_line_count, sizeof *log_lines);
  log_lines[log_line_count++] = strdup(message);
  unlock();
}

void call_log_handler(const block_t* handler, object_t* text) {
  if (!handler) return;
  ((void (*)(const block_t*, object_t*, object_t*, int64_t, object_t*))handler->invoke)(
      handler, NULL, NULL, (int64_t)constant("MTLLogLevelNotice"), text);
}

// Moves the collected lines into `log_state`, or drops them.
static void keep_log(object_t* log_state) {
  if (log_state && !get(log_state, "lines").object) put_object(log_state, "lines", new_array());
  for (size_t i = 0; i < log_line_count; ++i) {
    if (log_state) append(get(log_state, "lines").object, new_string(log_lines[i]));
    free(log_lines[i]);
  }
  free(log_lines);
  log_lines = NULL;
  log_line_count = 0;
}

void deliver_log(object_t* log_state) {
  object_t* lines = log_state ? retain(get(log_state, "lines").object) : NULL;
  if (!lines) return;
  put_object(log_state, "lines", NULL);
  unlock();
  // Long enough for a program that does not wait for them to miss them.
  nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL);
  for (size_t i = 0; i < count_of(lines); ++i) call_log_handler(log_state->data, item_at(lines, i));
  lock();
  release(lines);
}

// Dispatches --------------------------------------------------------------------------------------

static void change_residents(const encoder_t* encoder, const command_t* command, int change) {
  const galvan_kernel_info_t* info = galvan_kernel_info(kernel_of(command->bindings.pipeline));
  for (size_t i = 0; i < info->parameter_count; ++i) {
    const galvan_parameter_t* parameter = info->parameters[i];
    const object_t* texture = command->bindings.textures[parameter->index].object;
    if (parameter->space == GALVAN_SPACE_TEXTURE && texture)
      change_texture_residency(texture, true, change);
    if (parameter->space > GALVAN_SPACE_CONSTANT || !is_used(parameter)) continue;
    object_t* bound = command->bindings.buffers[parameter->index].object;
    if (bound && is_buffer(bound)) change_residency(bound, true, change);
  }
  for (size_t i = 0; i < command->resident_count; ++i) {
    const resident_t* it = &encoder->residents[i];
    if (is_buffer(it->resource)) change_residency(it->resource, it->is_writable, change);
    if (!is_buffer(it->resource)) change_texture_residency(it->resource, it->is_writable, change);
  }
}

// The argument holds a reference to its buffer.
static galvan_argument_t make_argument(const bindings_t* bindings,
                                       const galvan_parameter_t* parameter) {
  if (parameter->space == GALVAN_SPACE_THREADGROUP) {
    return galvan_threadgroup_argument(NULL, bindings->threadgroup_lengths[parameter->index]);
  }
  if (parameter->space == GALVAN_SPACE_TEXTURE) {
    const object_t* texture = bindings->textures[parameter->index].object;
    return galvan_texture_argument(NULL, texture ? texture_of(texture) : NULL);
  }
  if (parameter->space == GALVAN_SPACE_SAMPLER) {
    return galvan_sampler_argument(NULL, sampler_of(bindings->samplers[parameter->index]));
  }
  binding_t binding = bindings->buffers[parameter->index];
  if (is_used(parameter) && binding.is_nil) return galvan_null_argument(NULL);
  galvan_buffer_t* buffer;
  if (is_used(parameter) && is_buffer(binding.object)) {
    buffer = buffer_of(binding.object)->for_kernels;
    galvan_buffer_retain(buffer);
    return galvan_range_argument(NULL, galvan_range(buffer, binding.offset, GALVAN_WHOLE));
  }
  uint64_t size = is_used(parameter) ? get(binding.object, "size").number : 0;
  expect_success(galvan_buffer_create(
      cpu(), size + parameter->type->size,
      GALVAN_OPTIONS(galvan_buffer_options_t, .storage = GALVAN_STORAGE_SHARED), &buffer));
  if (size) memcpy(galvan_buffer_contents(buffer), binding.object->data, size);
  return galvan_buffer_argument(NULL, buffer);
}

static galvan_status_t run_on_cpu(const command_t* command, galvan_queue_t* queue) {
  galvan_argument_t arguments[2 * SLOTS + TEXTURE_SLOTS + SAMPLER_SLOTS];
  galvan_dispatch_t dispatch = {.kernel = kernel_of(command->bindings.pipeline),
                                .arguments = arguments,
                                .grid = command->grid,
                                .group_size = command->group_size};
  const galvan_kernel_info_t* info = galvan_kernel_info(dispatch.kernel);
  for (size_t i = 0; i < info->parameter_count; ++i) {
    const galvan_parameter_t* parameter = info->parameters[i];
    if (parameter->is_absent) continue;
    arguments[dispatch.argument_count++] =
        galvan_argument_at(parameter->index, make_argument(&command->bindings, parameter));
  }
  if (command->source.object) {
    memcpy(&dispatch.grid.size, buffer_of(command->source.object)->bytes + command->source.offset,
           12);
  }
  unlock();
  galvan_status_t status = galvan_queue_dispatch(queue, &dispatch);
  if (!status) status = galvan_queue_finish(queue, GALVAN_FOREVER);
  lock();
  for (size_t i = 0; i < dispatch.argument_count; ++i)
    galvan_buffer_release(arguments[i].range.buffer);
  return status;
}

static object_t* run_dispatch(const encoder_t* encoder, const command_t* command,
                              galvan_queue_t* queue, object_t* log_state) {
  change_residents(encoder, command, 1);
  galvan_status_t status = run_on_cpu(command, queue);
  change_residents(encoder, command, -1);
  keep_log(get(command->bindings.pipeline, "logs").number ? log_state : NULL);
  if (!status) return NULL;
  // As Metal does, this says nothing of which kernel it was.
  if (galvan_status_code(status) != GALVAN_KERNEL_FAULT) expect_success(status);
  galvan_status_free(status);
  return new_error("MTLCommandBufferErrorPageFault", "Caused GPU Address Fault Error");
}

static void run_blit(const command_t* command) {
  buffer_t* target = buffer_of(command->target.object);
  if (command->kind == COMMAND_FILL) {
    memset(target->bytes + command->target.offset, command->value, command->length);
  } else if (command->kind == COMMAND_COPY) {
    memcpy(target->bytes + command->target.offset,
           buffer_of(command->source.object)->bytes + command->source.offset, command->length);
  } else {
    memcpy(target->host_copy, target->bytes, target->length);
  }
}

// Commands with no barrier between them run last to first, so that a missing barrier shows.
object_t* execute(const encoder_t* encoder, galvan_queue_t* queue, object_t* log_state) {
  object_t* error = NULL;
  for (size_t first = 0, end = 0; first < encoder->command_count; first = end) {
    do {
      ++end;
    } while (end < encoder->command_count && !encoder->commands[end].follows_barrier);
    for (size_t i = end; !error && i-- > first;) {
      const command_t* command = &encoder->commands[i];
      if (command->kind == COMMAND_PRODUCT)
        run_product(command->product);
      else if (command->kind == COMMAND_TEXELS)
        run_texel_command(command, queue);
      else if (command->kind == COMMAND_DISPATCH)
        error = run_dispatch(encoder, command, queue, log_state);
      else
        run_blit(command);
    }
  }
  return error;
}
