// Lanes are served 128 bytes' worth at a time, and a bank gives one word in each cycle.
#include "cuda/banks.h"

#include "base/memory.h"

unsigned gv_banks_cycles(const uint32_t* addresses, unsigned lanes, unsigned size) {
  unsigned unit = GV_MAX(size, GV_BANK_SIZE), together = GV_BANKS * GV_BANK_SIZE / unit, cycles = 0;
  for (unsigned first = 0; first < lanes; first += together) {
    unsigned asked[GV_BANKS] = {0}, most = 0;
    for (unsigned lane = first; lane < first + together; lane++) {
      unsigned earlier = first, place = addresses[lane] / unit;
      while (addresses[earlier] / unit != place) earlier++;
      asked[place % together] += earlier == lane;
      most = GV_MAX(most, asked[place % together]);
    }
    cycles += most;
  }
  return cycles;
}
