// The conformance suite: what every driver must do. A case that needs a feature which the device
// lacks asserts the refusal instead. Each *_cases.c file is one group.
#ifndef GALVAN_TESTS_CONFORMANCE_SUITE_H
#define GALVAN_TESTS_CONFORMANCE_SUITE_H

#include "conformance/fixture.h"
#include "conformance/heap.h"

// Each returns the number of cases that failed.
int run_device_cases(void);
int run_buffer_cases(void);
int run_transfer_cases(void);
int run_semaphore_cases(void);
int run_queue_cases(void);
int run_allocation_cases(void);
int run_dispatch_cases(void);
int run_refusal_cases(void);
int run_replay_cases(void);
int run_texture_cases(void);
int run_model_cases(void);
int run_scale_cases(void);
int run_shortage_cases(void);

#endif  // GALVAN_TESTS_CONFORMANCE_SUITE_H
