#include "library/client/messages.h"

#include <errno.h>

#include "base/memory.h"
#include "library/formats/binary.h"

#define MAX_MESSAGE_SIZE ((size_t)1 << 30)

gv_digest_t gv_request_key(const gv_request_t* request) {
  gv_hash_t hash;
  gv_hash_begin(&hash);
  gv_hash_bytes(&hash, &request->source.digest, sizeof request->source.digest);
  gv_hash_number(&hash, request->warns);
  gv_hash_number(&hash, request->has_lines);
  gv_hash_number(&hash, request->is_checked);
  gv_hash_number(&hash, request->checks_wrap);
  return gv_hash_end(&hash);
}

void gv_request_write(gv_text_t* out, const gv_request_t* request) {
  gv_write_number(out, request->task);
  gv_write_number(out, request->warns);
  gv_write_number(out, request->has_lines);
  gv_write_number(out, request->is_checked);
  gv_write_number(out, request->checks_wrap);
  gv_write_string(out, request->kernel);
  gv_write_number(out, request->constant_count);
  for (size_t i = 0; i < request->constant_count; i++) {
    const galvan_backend_constant_t* constant = &request->constants[i];
    gv_write_constant_info(out, constant->info);
    gv_text_append(out, constant->value, sizeof constant->value);
  }
  gv_write_number(out, request->trait_count);
  for (size_t i = 0; i < request->trait_count; i++) gv_write_number(out, request->traits[i]);
  gv_write_string(out, request->target.backend);
  gv_write_string(out, request->target.triple);
  gv_write_string(out, request->target.processor);
  gv_write_string(out, request->target.features);
  gv_write_number(out, request->target.variant);
  gv_write_bytes(out, request->source.bytes.data, request->source.bytes.size);
}

galvan_status_t gv_request_read(gv_arena_t* arena, const char* data, size_t size,
                                gv_request_t* out_request) {
  *out_request = (gv_request_t){0};
  gv_reader_t reader = {arena, data, size};
  out_request->task = (gv_task_t)gv_read_number(&reader, GV_TASK_COMPILE);
  out_request->warns = gv_read_number(&reader, 1);
  out_request->has_lines = gv_read_number(&reader, 1);
  out_request->is_checked = gv_read_number(&reader, 1);
  out_request->checks_wrap = gv_read_number(&reader, 1);
  out_request->kernel = gv_read_string(&reader);
  galvan_backend_constant_t* constants =
      gv_read_list(&reader, &out_request->constant_count, sizeof *constants);
  for (size_t i = 0; i < out_request->constant_count; i++) {
    constants[i].info = gv_read_constant_info(&reader);
    const char* value = gv_read_raw(&reader, sizeof constants[i].value);
    if (value) memcpy(constants[i].value, value, sizeof constants[i].value);
  }
  out_request->constants = constants;
  uint64_t* traits = gv_read_list(&reader, &out_request->trait_count, sizeof *traits);
  for (size_t i = 0; i < out_request->trait_count; i++)
    traits[i] = gv_read_number(&reader, UINT64_MAX);
  out_request->traits = traits;
  out_request->target.backend = gv_read_string(&reader);
  out_request->target.triple = gv_read_string(&reader);
  out_request->target.processor = gv_read_string(&reader);
  out_request->target.features = gv_read_string(&reader);
  out_request->target.variant = gv_read_number(&reader, UINT64_MAX);
  galvan_blob_t* source = &out_request->source.bytes;
  source->data = (char*)gv_read_view(&reader, &source->size);
  return gv_reader_finish(&reader, "the compiler's request");
}

int gv_message_send(int channel, galvan_code_t code, const char* data, size_t size,
                    gv_patience_t* patience) {
  char header[2][GV_WIRE_NUMBER_SIZE];
  gv_wire_store(header[0], code);
  gv_wire_store(header[1], size);
  int error = gv_socket_send(channel, header, sizeof header, GV_NO_DESCRIPTOR, patience);
  return error ? error : gv_socket_send(channel, data, size, GV_NO_DESCRIPTOR, patience);
}

int gv_message_receive(int channel, gv_patience_t* patience, galvan_code_t* out_code,
                       galvan_blob_t* out_data) {
  *out_data = (galvan_blob_t){0};
  char header[2][GV_WIRE_NUMBER_SIZE];
  int error = gv_socket_receive(channel, header, sizeof header, NULL, patience);
  if (error) return error;
  uint64_t code = gv_wire_load(header[0]), size = gv_wire_load(header[1]);
  if (code > GALVAN_INTERNAL || size > MAX_MESSAGE_SIZE) return EPROTO;
  *out_code = (galvan_code_t)code;
  *out_data = (galvan_blob_t){gv_allocate(size + 1), size};
  error =
      out_data->data ? gv_socket_receive(channel, out_data->data, size, NULL, patience) : ENOMEM;
  if (error) galvan_blob_free(out_data);
  return error;
}
