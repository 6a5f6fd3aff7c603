// conformance_suite [URI [PATTERN | --full]], from the repository's root.
//
// The URI defaults to GALVAN_TEST_DEVICE, or cpu; "mock" is the driver of mock.h. PATTERN picks
// cases by name, with * and ?. --full runs the long forms of the cases that have one.
#include <stdlib.h>
#include <string.h>

#include "conformance/suite.h"

int main(int argc, char** argv) {
  const char* uri = argc > 1 ? argv[1] : getenv("GALVAN_TEST_DEVICE");
  the.is_full = argc > 2 && strcmp(argv[2], "--full") == 0;
  if (argc > 2 && !the.is_full) cmocka_set_test_filter(argv[2]);
  heap_install();
  fixture_open(uri && *uri ? uri : "cpu");
  int (*const groups[])(void) = {
      run_device_cases,   run_buffer_cases,     run_transfer_cases, run_semaphore_cases,
      run_queue_cases,    run_allocation_cases, run_dispatch_cases, run_refusal_cases,
      run_replay_cases,   run_texture_cases,    run_model_cases,    run_scale_cases,
      run_shortage_cases,
  };
  int failures = 0;
  for (size_t i = 0; i < COUNT(groups); i++) failures += groups[i]();
  fixture_close();
  return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
