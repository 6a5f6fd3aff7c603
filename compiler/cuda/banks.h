// What an access to threadgroup memory costs.
#ifndef GALVAN_COMPILER_CUDA_BANKS_H
#define GALVAN_COMPILER_CUDA_BANKS_H

#include <stdint.h>

enum { GV_BANKS = 32, GV_BANK_SIZE = 4 };

// The cycles in which the first `lanes` are served, if each asks for `size` aligned bytes.
unsigned gv_banks_cycles(const uint32_t* addresses, unsigned lanes, unsigned size);

#endif  // GALVAN_COMPILER_CUDA_BANKS_H
