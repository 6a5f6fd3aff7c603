// The encoding of bundles, binaries and the compiler's messages. A number is 8 bytes,
// little-endian. Bytes are their count and then themselves, and a list is its length and then its
// elements.
#ifndef GALVAN_LIBRARY_FORMATS_WIRE_H
#define GALVAN_LIBRARY_FORMATS_WIRE_H

#include "base/arena.h"
#include "base/text.h"

enum { GV_WIRE_NUMBER_SIZE = 8 };

void gv_wire_store(char* at, uint64_t value);
uint64_t gv_wire_load(const char* at);

void gv_write_number(gv_text_t* out, uint64_t value);
void gv_write_bytes(gv_text_t* out, const void* data, size_t size);
void gv_write_string(gv_text_t* out, const char* text);  // NULL is written as "".

// After a failure every read gives zeros, so that the result needs checking only once.
typedef struct gv_reader_t {
  gv_arena_t* arena;
  const char* at;
  size_t left;
  bool is_malformed;
  bool is_out_of_memory;
} gv_reader_t;

// The next `size` bytes in place, or NULL.
const char* gv_read_raw(gv_reader_t* reader, uint64_t size);

uint64_t gv_read_number(gv_reader_t* reader, uint64_t maximum);

// Bytes that were written with their count, in place, or NULL.
const char* gv_read_view(gv_reader_t* reader, size_t* out_size);

// These give a copy in the arena, with a NUL after it.
const char* gv_read_bytes(gv_reader_t* reader, size_t* out_size);
const char* gv_read_string(gv_reader_t* reader);

// Gives `*count` zeroed elements in the arena, or sets it to 0 and gives NULL.
void* gv_reader_allocate(gv_reader_t* reader, size_t* count, size_t element_size);

// Reads a list's length, and allocates its elements.
void* gv_read_list(gv_reader_t* reader, size_t* out_count, size_t element_size);

// Returns DATA_LOSS, saying that `what` is malformed, unless all was read and was well formed.
galvan_status_t gv_reader_finish(const gv_reader_t* reader, const char* what);

#endif  // GALVAN_LIBRARY_FORMATS_WIRE_H
