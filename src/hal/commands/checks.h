// A command buffer's checks, which turn what its kernels report into the submission's error.
//
// Each run has reports of its own in shared memory, so that it need not wait until the host has
// read those of the run before. Commands reach them through a binding that users cannot name.
#ifndef GALVAN_HAL_COMMANDS_CHECKS_H
#define GALVAN_HAL_COMMANDS_CHECKS_H

#include <pthread.h>

#include "hal/commands/built_in.h"

typedef struct gv_report_check_t {
  gv_report_reader_t* read;
  const void* user_data;
} gv_report_check_t;

// One report for each check.
typedef struct gv_reports_t {
  struct gv_reports_t* next;
  galvan_backend_span_t span;
} gv_reports_t;

typedef struct gv_checks_t {
  gv_report_check_t* items;
  size_t count;
  size_t capacity;

  pthread_mutex_t mutex;  // Guards the rest.
  struct gv_report_store_t* stores;
  size_t run_capacity;
  gv_reports_t* spares;
} gv_checks_t;

void gv_checks_init(gv_checks_t* checks);
void gv_checks_destroy(gv_checks_t* checks);

// Only before the first run.
galvan_status_t gv_checks_add(gv_checks_t* checks, gv_report_check_t check);

// Gives zeroed reports for one run on `device`. Called without the timeline lock.
galvan_status_t gv_checks_take(gv_checks_t* checks, galvan_device_t* device,
                               gv_reports_t** out_reports);

// The first error in the reports of a run that has ended.
galvan_status_t gv_checks_read(const gv_checks_t* checks, const gv_reports_t* reports);

void gv_checks_give_back(gv_checks_t* checks, gv_reports_t* reports);

#endif  // GALVAN_HAL_COMMANDS_CHECKS_H
