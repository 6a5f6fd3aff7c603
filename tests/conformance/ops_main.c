// conformance_ops [URI [PATTERN | --full]]: the built-in operations, as main.c runs the runtime.
#include <stdlib.h>
#include <string.h>

#include "conformance/heap.h"
#include "conformance/ops_array.h"

int main(int argc, char** argv) {
  const char* uri = argc > 1 ? argv[1] : getenv("GALVAN_TEST_DEVICE");
  the.is_full = argc > 2 && strcmp(argv[2], "--full") == 0;
  if (argc > 2 && !the.is_full) cmocka_set_test_filter(argv[2]);
  heap_install();
  fixture_open(uri && *uri ? uri : "cpu");
  assert_ok(galvan_ops_create(the.device, NULL, &ops));
  int failures = run_indexing_cases() + run_matmul_cases() + run_aliasing_cases();
  galvan_ops_release(ops);
  fixture_close();
  return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
