#include "values/npy.h"

#include <stdlib.h>

#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  cli_npy_t array;
  galvan_status_t status = cli_npy_parse(data, size, &array);
  if (!status) {
    if (array.item_count * array.item_size > size) __builtin_trap();
    unsigned char* items = malloc(array.item_count * array.item_size);
    cli_npy_copy(&array, items);
    free(items);
  }
  galvan_status_free(status);
  return 0;
}
