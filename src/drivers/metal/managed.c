// Managed memory has a copy on the host and one on the GPU. Galvan cannot see the host's writes, so
// it assumes them whenever no work was using the memory, and each work ends by bringing back what
// it may have written. While some work is using it the GPU's copy is the current one, and marking
// the host's as modified would undo that work.
#include <stdlib.h>

#include "base/memory.h"
#include "drivers/metal/memory.h"

typedef struct gv_metal_managed_use_t use_t;

static bool add(gv_metal_managed_set_t* set, const galvan_backend_work_t* work,
                galvan_backend_span_t span, bool is_written) {
  span = galvan_backend_resolve(work, span);
  if (!span.memory || !gv_metal_span_memory(span)->is_managed) return true;
  if (!gv_reserve(&set->uses, &set->capacity, set->count + 1, sizeof *set->uses)) return false;
  set->uses[set->count++] = (use_t){gv_metal_span_memory(span), is_written};
  return true;
}

static bool add_command(gv_metal_managed_set_t* set, const galvan_backend_work_t* work,
                        const galvan_backend_command_t* command) {
  if (command->kind == GALVAN_COMMAND_NOTHING) return true;
  if (command->kind == GALVAN_COMMAND_MATMUL) {
    const galvan_backend_matmul_t* matmul = command->matmul;
    return add(set, work, matmul->a.span, false) && add(set, work, matmul->b.span, false) &&
           add(set, work, matmul->c.span, true);
  }
  if (!add(set, work, command->source, false)) return false;
  if (command->kind != GALVAN_COMMAND_DISPATCH) return add(set, work, command->target, true);
  const galvan_backend_dispatch_t* dispatch = command->dispatch;
  for (size_t i = 0; i < dispatch->argument_count; ++i) {
    if (dispatch->arguments[i].kind != GALVAN_ARGUMENT_BUFFER) continue;
    galvan_backend_span_t span = dispatch->arguments[i].span;
    if (!add(set, work, span, span.access != GALVAN_ACCESS_READ)) return false;
  }
  for (size_t i = 0; i < dispatch->use_count; ++i) {
    galvan_backend_span_t span = dispatch->uses[i];
    if (!add(set, work, span, span.access != GALVAN_ACCESS_READ)) return false;
  }
  for (size_t i = 0; i < dispatch->texture_count; ++i) {
    const galvan_backend_texture_use_t* use = &dispatch->textures[i];
    if (!add(set, work, use->texture->span, use->access != GALVAN_ACCESS_READ)) return false;
  }
  return dispatch->grid_kind != GALVAN_GRID_INDIRECT || add(set, work, dispatch->counts, false);
}

static int compare_uses(const void* left, const void* right) {
  uintptr_t a = (uintptr_t)((const use_t*)left)->memory;
  uintptr_t b = (uintptr_t)((const use_t*)right)->memory;
  return (a > b) - (a < b);
}

static void merge_duplicates(gv_metal_managed_set_t* set) {
  qsort(set->uses, set->count, sizeof *set->uses, compare_uses);
  size_t last = 0;
  for (size_t i = 1; i < set->count; ++i) {
    if (set->uses[i].memory == set->uses[last].memory) {
      set->uses[last].is_written |= set->uses[i].is_written;
    } else {
      set->uses[++last] = set->uses[i];
    }
  }
  set->count = last + 1;
}

galvan_status_t gv_metal_managed_acquire(gv_metal_device_t* device,
                                         const galvan_backend_work_t* work,
                                         gv_metal_managed_set_t* out_set) {
  *out_set = (gv_metal_managed_set_t){0};
  if (device->gpu->info.unified_memory) return NULL;
  gv_metal_managed_set_t set = {0};
  for (const galvan_backend_command_t* command = work->commands; command; command = command->next) {
    if (add_command(&set, work, command)) continue;
    gv_free(set.uses);
    return gv_out_of_memory();
  }
  if (set.count == 0) return NULL;
  merge_duplicates(&set);
  void* pool = gv_objc_push();
  pthread_mutex_lock(&device->mutex);
  for (size_t i = 0; i < set.count; ++i) {
    gv_metal_memory_t* memory = set.uses[i].memory;
    if (memory->work_count++ == 0) {
      gv_send_did_modify(memory->buffer, (gv_ns_range_t){0, memory->length});
    }
  }
  pthread_mutex_unlock(&device->mutex);
  gv_objc_pop(pool);
  *out_set = set;
  return NULL;
}

void gv_metal_managed_release(gv_metal_device_t* device, gv_metal_managed_set_t* set) {
  if (set->count == 0) return;
  pthread_mutex_lock(&device->mutex);
  for (size_t i = 0; i < set->count; ++i) --set->uses[i].memory->work_count;
  pthread_mutex_unlock(&device->mutex);
  gv_free(set->uses);
  *set = (gv_metal_managed_set_t){0};
}
