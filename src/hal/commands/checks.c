#include "hal/commands/checks.h"

#include <string.h>

#include "base/memory.h"
#include "hal/memory/buffer.h"

// Shared memory is slow to get on a GPU, so each store doubles the number of runs provided for.
enum { FIRST_RUN_COUNT = 16 };

typedef struct gv_report_store_t {
  struct gv_report_store_t* next;
  galvan_buffer_t* buffer;
  gv_reports_t runs[];
} store_t;

void gv_checks_init(gv_checks_t* checks) { pthread_mutex_init(&checks->mutex, NULL); }

void gv_checks_destroy(gv_checks_t* checks) {
  while (checks->stores) {
    store_t* store = checks->stores;
    checks->stores = store->next;
    galvan_buffer_release(store->buffer);
    gv_free(store);
  }
  gv_free(checks->items);
  pthread_mutex_destroy(&checks->mutex);
}

galvan_status_t gv_checks_add(gv_checks_t* checks, gv_report_check_t check) {
  if (!gv_reserve((void*)&checks->items, &checks->capacity, checks->count + 1, sizeof check)) {
    return gv_out_of_memory();
  }
  checks->items[checks->count++] = check;
  return NULL;
}

// The last to be given back is the next to be taken, so a lone run's binding never changes.
static void push(gv_checks_t* checks, gv_reports_t* reports) {
  reports->next = checks->spares;
  checks->spares = reports;
}

static galvan_status_t add_store(gv_checks_t* checks, galvan_device_t* device, size_t run_count) {
  uint64_t size = (uint64_t)checks->count * GV_REPORT_SIZE;
  store_t* store = gv_allocate(sizeof *store + run_count * sizeof(gv_reports_t));
  if (!store) return gv_out_of_memory();
  galvan_status_t status = galvan_buffer_create(
      device, run_count * size,
      GALVAN_OPTIONS(galvan_buffer_options_t, .storage = GALVAN_STORAGE_SHARED), &store->buffer);
  if (status) {
    gv_free(store);
    return status;
  }
  pthread_mutex_lock(&checks->mutex);
  for (size_t i = 0; i < run_count; i++) {
    store->runs[i].span = (galvan_backend_span_t){&store->buffer->memory, i * size, size};
    push(checks, &store->runs[i]);
  }
  store->next = checks->stores;
  checks->stores = store;
  checks->run_capacity += run_count;
  pthread_mutex_unlock(&checks->mutex);
  return NULL;
}

static char* bytes_of(const gv_reports_t* reports) {
  return (char*)reports->span.memory->contents + reports->span.offset;
}

galvan_status_t gv_checks_take(gv_checks_t* checks, galvan_device_t* device,
                               gv_reports_t** out_reports) {
  // A lost device's shared memory may be gone.
  GALVAN_TRY(gv_device_check(device));
  pthread_mutex_lock(&checks->mutex);
  while (!checks->spares) {
    size_t run_count = GV_MAX(checks->run_capacity, (size_t)FIRST_RUN_COUNT);
    pthread_mutex_unlock(&checks->mutex);
    GALVAN_TRY(add_store(checks, device, run_count));
    pthread_mutex_lock(&checks->mutex);
  }
  gv_reports_t* reports = *out_reports = checks->spares;
  checks->spares = reports->next;
  pthread_mutex_unlock(&checks->mutex);
  memset(bytes_of(reports), 0, reports->span.length);
  return NULL;
}

galvan_status_t gv_checks_read(const gv_checks_t* checks, const gv_reports_t* reports) {
  for (size_t i = 0; i < checks->count; i++) {
    const gv_report_check_t* check = &checks->items[i];
    GALVAN_TRY(check->read(check->user_data, bytes_of(reports) + i * GV_REPORT_SIZE));
  }
  return NULL;
}

void gv_checks_give_back(gv_checks_t* checks, gv_reports_t* reports) {
  pthread_mutex_lock(&checks->mutex);
  push(checks, reports);
  pthread_mutex_unlock(&checks->mutex);
}
