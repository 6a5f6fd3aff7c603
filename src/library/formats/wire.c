#include "library/formats/wire.h"

#include <string.h>

#include "base/memory.h"

void gv_wire_store(char* at, uint64_t value) {
  for (size_t i = 0; i < GV_WIRE_NUMBER_SIZE; i++) at[i] = (char)(value >> (8 * i));
}

uint64_t gv_wire_load(const char* at) {
  uint64_t value = 0;
  for (size_t i = 0; i < GV_WIRE_NUMBER_SIZE; i++) value |= (uint64_t)(uint8_t)at[i] << (8 * i);
  return value;
}

void gv_write_number(gv_text_t* out, uint64_t value) {
  char bytes[GV_WIRE_NUMBER_SIZE];
  gv_wire_store(bytes, value);
  gv_text_append(out, bytes, sizeof bytes);
}

void gv_write_bytes(gv_text_t* out, const void* data, size_t size) {
  gv_write_number(out, size);
  gv_text_append(out, data, size);
}

void gv_write_string(gv_text_t* out, const char* text) {
  gv_write_bytes(out, text ? text : "", text ? strlen(text) : 0);
}

const char* gv_read_raw(gv_reader_t* reader, uint64_t size) {
  reader->is_malformed |= size > reader->left;
  if (reader->is_malformed || reader->is_out_of_memory) return NULL;
  reader->left -= size;
  reader->at += size;
  return reader->at - size;
}

uint64_t gv_read_number(gv_reader_t* reader, uint64_t maximum) {
  const char* bytes = gv_read_raw(reader, GV_WIRE_NUMBER_SIZE);
  uint64_t value = bytes ? gv_wire_load(bytes) : 0;
  reader->is_malformed |= value > maximum;
  return reader->is_malformed ? 0 : value;
}

const char* gv_read_view(gv_reader_t* reader, size_t* out_size) {
  size_t size = gv_read_number(reader, reader->left);
  const char* bytes = gv_read_raw(reader, size);
  *out_size = bytes ? size : 0;
  return bytes;
}

const char* gv_read_bytes(gv_reader_t* reader, size_t* out_size) {
  const char* bytes = gv_read_view(reader, out_size);
  const char* copy = bytes ? gv_arena_copy(reader->arena, bytes, *out_size) : NULL;
  reader->is_out_of_memory |= bytes && !copy;
  if (!copy) *out_size = 0;
  return copy ? copy : "";
}

const char* gv_read_string(gv_reader_t* reader) {
  size_t size;
  return gv_read_bytes(reader, &size);
}

void* gv_reader_allocate(gv_reader_t* reader, size_t* count, size_t element_size) {
  void* elements = gv_arena_allocate_array(reader->arena, *count, element_size);
  reader->is_out_of_memory |= !elements;
  if (!elements) *count = 0;
  return elements;
}

void* gv_read_list(gv_reader_t* reader, size_t* out_count, size_t element_size) {
  *out_count = gv_read_number(reader, reader->left / GV_WIRE_NUMBER_SIZE);
  return gv_reader_allocate(reader, out_count, element_size);
}

galvan_status_t gv_reader_finish(const gv_reader_t* reader, const char* what) {
  if (reader->is_out_of_memory) return gv_out_of_memory();
  if (!reader->is_malformed && reader->left == 0) return NULL;
  return galvan_status_create(GALVAN_DATA_LOSS, "%s is malformed", what);
}
