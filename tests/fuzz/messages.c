// Reads each input as every kind of message that passes between the library and the compiler. What
// reads as a binary must be written, and read again, without change.
#include "library/client/messages.h"

#include <unistd.h>

#include "base/socket.h"
#include "fuzz.h"
#include "library/formats/binary.h"

static void read_request(gv_arena_t* arena, const char* data, size_t size) {
  gv_request_t request;
  galvan_status_t status = gv_request_read(arena, data, size, &request);
  if (!status) {
    gv_reader_t reader = {arena, request.source.bytes.data, request.source.bytes.size};
    gv_snapshot_read(&reader, &(gv_preprocess_input_t){0});
  }
  galvan_status_free(status);
}

static bool rewrite_binary(gv_arena_t* arena, galvan_blob_t binary, galvan_blob_t* out_binary) {
  gv_compiled_t compiled;
  galvan_status_t status = gv_binary_read(arena, binary.data, binary.size, &compiled);
  if (!status) status = gv_binary_write(&compiled, out_binary);
  galvan_status_free(status);
  return !status;
}

static void read_binary(gv_arena_t* arena, galvan_blob_t binary) {
  galvan_blob_t once;
  galvan_blob_t twice;
  if (!rewrite_binary(arena, binary, &once)) return;
  if (!rewrite_binary(arena, once, &twice)) __builtin_trap();
  if (once.size != twice.size || memcmp(once.data, twice.data, once.size) != 0) __builtin_trap();
  galvan_blob_free(&once);
  galvan_blob_free(&twice);
}

static void receive(const char* data, size_t size) {
  // Room for a large message is slow to make under the address sanitizer.
  uint64_t claimed = size >= 16 ? gv_wire_load(data + GV_WIRE_NUMBER_SIZE) : 0;
  if (claimed > 1 << 16 && claimed <= UINT32_MAX) return;
  int ends[2];
  if (gv_socket_pair(ends) != 0) __builtin_trap();
  gv_socket_send(ends[1], data, size, GV_NO_DESCRIPTOR, &(gv_patience_t){0});
  close(ends[1]);
  galvan_blob_t contents;
  gv_message_receive(ends[0], NULL, &(galvan_code_t){0}, &contents);
  galvan_blob_free(&contents);
  close(ends[0]);
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  gv_arena_t arena = {.block_size = 1};  // Each allocation apart, for the address sanitizer.
  read_request(&arena, (const char*)data, size);
  read_binary(&arena, (galvan_blob_t){(char*)data, size});
  receive((const char*)data, size);
  gv_arena_free(&arena);
  return 0;
}
