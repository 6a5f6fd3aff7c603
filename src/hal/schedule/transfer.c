// The host's reads and writes of a buffer, which first wait for the work that uses it.
#include "base/status.h"
#include "base/trace.h"
#include "hal/schedule/settle.h"

galvan_status_t galvan_buffer_wait(galvan_buffer_t* buffer, uint64_t offset, uint64_t size) {
  GV_REQUIRE(buffer);
  GALVAN_TRY(gv_range_fit(buffer->size, offset, &size));
  GALVAN_TRY(galvan_queue_finish(buffer->device->queue, GALVAN_FOREVER));
  GALVAN_TRY(gv_range_settle(galvan_range(buffer, offset, size)));
  return gv_buffer_check_memory(buffer);
}

static galvan_status_t prepare_transfer(galvan_buffer_t* buffer, uint64_t offset, uint64_t size) {
  if (size == GALVAN_WHOLE) {
    return galvan_status_create(GALVAN_OUT_OF_RANGE, "a read or write needs its size in bytes");
  }
  return galvan_buffer_wait(buffer, offset, size);
}

galvan_status_t galvan_buffer_read(galvan_buffer_t* buffer, uint64_t offset, void* data,
                                   uint64_t size) {
  GV_REQUIRE(buffer);
  if (size) GV_REQUIRE(data);
  GALVAN_TRY(prepare_transfer(buffer, offset, size));
  gv_zone_t zone = gv_zone_begin("read buffer");
  galvan_status_t status = gv_buffer_copy_out(buffer, offset, data, size);
  gv_zone_end(zone, NULL);
  return status;
}

galvan_status_t galvan_buffer_write(galvan_buffer_t* buffer, uint64_t offset, const void* data,
                                    uint64_t size) {
  GV_REQUIRE(buffer);
  if (size) GV_REQUIRE(data);
  if (buffer->is_read_only) {
    return galvan_status_create(GALVAN_INVALID_ARGUMENT, "cannot write a read-only buffer");
  }
  GALVAN_TRY(prepare_transfer(buffer, offset, size));
  gv_zone_t zone = gv_zone_begin("write buffer");
  galvan_status_t status = gv_buffer_copy_in(buffer, offset, data, size);
  gv_zone_end(zone, NULL);
  return status;
}
