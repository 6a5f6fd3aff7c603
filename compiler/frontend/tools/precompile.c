// galvan-precompile OUTPUT: the build's step that parses the standard library.
#include <stdio.h>

#include "frontend/language/sources.h"

int main(int argc, char** argv) {
  galvan_status_t status =
      argc == 2 ? gv_frontend_precompile(argv[1])
                : galvan_status_create(GALVAN_INVALID_ARGUMENT, "usage: galvan-precompile OUTPUT");
  if (status) fprintf(stderr, "%s\n", galvan_status_message(status));
  return status != NULL;
}
