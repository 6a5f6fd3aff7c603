#include "context.h"

static galvan_status_t run(void) {
  galvan_device_t* device;
  galvan_library_t* library;
  galvan_kernel_t* blur;
  const uint32_t width = 5, height = 1;
  uint8_t pixels[5][4] = {[2] = {160}};
  GALVAN_TRY(galvan_device_open(NULL, NULL, &device));
  GALVAN_TRY(galvan_library_load(device, "examples/edges.metal", NULL, &library));
  GALVAN_TRY(galvan_kernel_create(library, "blur", NULL, &blur));
#include "from-c.inc"

  EXPECT(pixels[0][0] == 10 && pixels[2][0] == 60);
  return NULL;
}
