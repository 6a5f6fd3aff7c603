// Leads from a public device to its sanitizer, which only a cpu device has.
#include "base/status.h"
#include "drivers/cpu/backend.h"
#include "drivers/cpu/device.h"
#include "hal/devices/device.h"

galvan_status_t galvan_device_take_findings(galvan_device_t* device,
                                            galvan_findings_t** out_findings) {
  GV_REQUIRE(out_findings);
  *out_findings = NULL;
  GV_REQUIRE(device);
  GALVAN_TRY(gv_findings_create(out_findings));
  if (device->backend->device_create != gv_cpu_backend.device_create) return NULL;
  gv_sanitizer_t* sanitizer = ((gv_cpu_device_t*)gv_device_state(device))->sanitizer;
  if (sanitizer) gv_sanitizer_swap_findings(sanitizer, out_findings);
  return NULL;
}
