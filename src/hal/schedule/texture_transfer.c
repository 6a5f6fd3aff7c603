// The host's reads and writes of a texture. Each is a copy command through a buffer, which is the
// caller's own memory where the device can reach that.
#include "base/interrupt.h"
#include "base/memory.h"
#include "base/options.h"
#include "base/status.h"
#include "base/trace.h"
#include "hal/commands/command_buffer.h"

typedef struct transfer_t {
  galvan_region_t region;
  char* data;
  uint64_t row_pitch;
  bool is_write;
  galvan_queue_t* queue;

  uint64_t length;
  galvan_buffer_t* buffer;
  galvan_command_buffer_t* commands;
} transfer_t;

static galvan_status_t run(transfer_t* transfer) {
  galvan_range_t range = galvan_whole(transfer->buffer);
  GALVAN_TRY(galvan_command_buffer_create(transfer->buffer->device, &transfer->commands));
  GALVAN_TRY(transfer->is_write
                 ? gv_command_buffer_upload(transfer->commands, range, transfer->row_pitch,
                                            transfer->region)
                 : galvan_command_buffer_copy_from_texture(transfer->commands, transfer->region,
                                                           range, transfer->row_pitch));
  GALVAN_TRY(galvan_queue_submit(
      transfer->queue, GALVAN_OPTIONS(galvan_submission_t, .commands = transfer->commands)));
  return galvan_queue_finish(transfer->queue, GALVAN_FOREVER);
}

// Nothing may cut the wait short while the copy is using the caller's memory.
static galvan_status_t run_in_place(transfer_t* transfer, galvan_device_t* device) {
  GALVAN_TRY(galvan_buffer_wrap(device, transfer->data, transfer->length, NULL, &transfer->buffer));
  gv_interrupt_hold(true);
  galvan_status_t status = run(transfer);
  gv_interrupt_hold(false);
  return status;
}

// What lies between the caller's rows stays as it is.
static galvan_status_t read_rows(const transfer_t* transfer) {
  galvan_size_t size = transfer->region.size;
  uint64_t row_size = (uint64_t)size.x * transfer->region.texture->format->size;
  if (row_size == transfer->row_pitch) row_size = transfer->length;
  for (uint64_t at = 0; at < transfer->length; at += GV_MAX(transfer->row_pitch, row_size)) {
    GALVAN_TRY(gv_buffer_copy_out(transfer->buffer, at, transfer->data + at, row_size));
  }
  return NULL;
}

static galvan_status_t move(transfer_t* transfer) {
  const galvan_texture_t* texture = transfer->region.texture;
  galvan_device_t* device = texture->device;
  GALVAN_TRY(gv_rows_check(transfer->region.size, texture->format->size, &transfer->row_pitch,
                           &transfer->length));
  if (device->backend->has_plain_textures && !device->backend->queue_await)
    return run_in_place(transfer, device);
  GALVAN_TRY(
      galvan_buffer_create(device, transfer->length,
                           GALVAN_OPTIONS(galvan_buffer_options_t,
                                          .contents = transfer->is_write ? transfer->data : NULL),
                           &transfer->buffer));
  GALVAN_TRY(run(transfer));
  return transfer->is_write ? NULL : read_rows(transfer);
}

static galvan_status_t carry_out(transfer_t transfer) {
  gv_zone_t zone = gv_zone_begin(transfer.is_write ? "write texture" : "read texture");
  galvan_status_t status = move(&transfer);
  galvan_command_buffer_release(transfer.commands);
  galvan_buffer_release(transfer.buffer);
  gv_zone_end(zone, NULL);
  return status;
}

static galvan_status_t wait_and_carry_out(transfer_t transfer) {
  GALVAN_TRY(gv_region_check(&transfer.region));
  const galvan_texture_t* texture = transfer.region.texture;
  if (transfer.is_write && texture->base.info.read_only) {
    return galvan_status_create(GALVAN_INVALID_ARGUMENT, "cannot write a read-only texture");
  }
  GALVAN_TRY(
      galvan_buffer_wait(texture->range.buffer, texture->range.offset, texture->range.length));
  transfer.queue = texture->device->queue;
  return carry_out(transfer);
}

galvan_status_t galvan_texture_read(galvan_region_t region, void* data, uint64_t row_pitch) {
  GV_REQUIRE(data);
  return wait_and_carry_out((transfer_t){region, data, row_pitch, false});
}

galvan_status_t galvan_texture_write(galvan_region_t region, const void* data, uint64_t row_pitch) {
  GV_REQUIRE(data);
  return wait_and_carry_out((transfer_t){region, (char*)data, row_pitch, true});
}

// A queue of its own keeps this from waiting for other work, which may be parked.
static galvan_status_t set_contents(galvan_texture_t* texture,
                                    const galvan_texture_options_t* options) {
  transfer_t transfer = {{texture, .size = texture->base.info.size},
                         (char*)options->contents,
                         options->row_pitch,
                         true};
  GALVAN_TRY(galvan_queue_create(texture->device, NULL, &transfer.queue));
  galvan_status_t status = carry_out(transfer);
  galvan_queue_release(transfer.queue);
  return status;
}

galvan_status_t galvan_texture_create(galvan_device_t* device,
                                      const galvan_texture_options_t* options,
                                      galvan_texture_t** out_texture) {
  GV_REQUIRE(out_texture);
  *out_texture = NULL;
  GV_REQUIRE(device);
  galvan_texture_options_t given;
  galvan_texture_t* texture = NULL;
  GALVAN_TRY(GV_OPTIONS_READ(options, &given));
  GALVAN_TRY(gv_texture_create(device, &given, &texture));
  galvan_status_t status = given.contents ? set_contents(texture, &given) : NULL;
  if (status) galvan_texture_release(texture);
  *out_texture = status ? NULL : texture;
  return status;
}
