// Single scalars in memory, from and to text. Integers never pass through a double.
#ifndef GALVAN_CLI_VALUES_SCALAR_H
#define GALVAN_CLI_VALUES_SCALAR_H

#include "galvan/reflection.h"

enum { CLI_SCALAR_TEXT = 32 };

// Reads decimal digits alone, as in a count. Returns false for anything else, or past 64 bits.
bool cli_parse_count(const char* text, size_t length, uint64_t* out_count);

// Stores the number that `text` spells. A value that `scalar` cannot hold is an error, but a
// hexadecimal integer can give the bits of a negative one.
galvan_status_t cli_scalar_parse(galvan_scalar_t scalar, const char* text, size_t length,
                                 void* data);

// Stores `number`, wrapped or rounded to fit.
void cli_scalar_store_count(galvan_scalar_t scalar, uint64_t number, void* data);

// Turns 64 random bits into a float in [0, 1), or any integer.
void cli_scalar_store_random(galvan_scalar_t scalar, uint64_t bits, void* data);

// Writes text that cli_scalar_parse reads back as the same value, and returns `text`.
const char* cli_scalar_format(galvan_scalar_t scalar, const void* data, char text[CLI_SCALAR_TEXT]);

// Integers match within `tolerance`, and floats within `tolerance * max(1, |expected|)`. A NaN
// matches only a NaN, and an infinity only itself.
bool cli_scalar_matches(galvan_scalar_t scalar, const void* actual, const void* expected,
                        double tolerance);

#endif  // GALVAN_CLI_VALUES_SCALAR_H
