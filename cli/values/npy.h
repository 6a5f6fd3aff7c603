// NumPy's .npy format, from and to bytes. It allocates nothing but statuses, and needs no other
// part of the program.
#ifndef GALVAN_CLI_VALUES_NPY_H
#define GALVAN_CLI_VALUES_NPY_H

#include "galvan/reflection.h"

enum { CLI_NPY_MAX_RANK = 64 };
enum { CLI_NPY_MAX_FIELDS = 256 };
enum { CLI_NPY_MAX_HEADER = 2048 };

typedef struct cli_shape_t {
  size_t rank;
  uint64_t extents[CLI_NPY_MAX_RANK];
} cli_shape_t;

// `count` adjacent numbers inside one item of the array.
typedef struct cli_npy_field_t {
  char kind;      // NumPy's letter: b, i, u, f, c or V.
  uint32_t size;  // Of one number.
  bool is_swapped;
  uint64_t offset;
  uint64_t count;
  // Of the outermost member that holds it. It points into the file, and has no NUL at its end.
  const char* name;
  size_t name_length;
} cli_npy_field_t;

typedef struct cli_npy_t {
  cli_shape_t shape;
  uint64_t item_count;
  uint64_t item_size;
  bool is_fortran;
  bool is_structured;  // Otherwise there is one field, of one number.
  size_t field_count;
  cli_npy_field_t fields[CLI_NPY_MAX_FIELDS];
  const unsigned char* data;  // Inside the bytes that were parsed.
} cli_npy_t;

// Reads a whole file of version 1, 2 or 3, and checks that it holds all of its items.
galvan_status_t cli_npy_parse(const void* bytes, size_t size, cli_npy_t* out_array);

// Writes the `item_count * item_size` bytes of the items, in C order and the host's byte order.
void cli_npy_copy(const cli_npy_t* array, unsigned char* items);

// The scalar that a field holds, or NONE. Two bytes of no type are bfloat, as ml_dtypes saves it.
galvan_scalar_t cli_npy_scalar(const cli_npy_field_t* field);

// NumPy's name for a field's type, written to `name`, and for a scalar.
const char* cli_npy_field_name(const cli_npy_field_t* field, char name[32]);
const char* cli_npy_scalar_name(galvan_scalar_t scalar);

// Writes all that goes before the data of a file in C order, and returns its size.
size_t cli_npy_header(galvan_scalar_t scalar, const cli_shape_t* shape,
                      char header[CLI_NPY_MAX_HEADER]);

#endif  // GALVAN_CLI_VALUES_NPY_H
