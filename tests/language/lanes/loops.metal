// Lanes that leave a loop, or one turn of it, wait for the others.
// RUN: loops o=zeros:10 --threads 32 --expect o=496,32,64,128,528,32,96,32,48,32
#include "active.h"

kernel void loops(device atomic_uint* o, uint l [[thread_index_in_simdgroup]]) {
  for (uint i = 0; i < l; i++) EXPECT(0, ~below(i + 1));
  EXPECT(1, ALL);

  // Lanes at the same line in different turns are not together.
  for (uint i = 0; i < 4; i++) {
    EXPECT(3, ALL);
    if ((l + i) & 1) continue;
    EXPECT(2, i & 1 ? ODD : EVEN);
  }

  for (uint i = 31;; i--) {
    EXPECT(4, below(i + 1));
    if (i == l) break;
  }
  EXPECT(5, ALL);

  uint turn = 0;
  while (simd_any(turn < l % 4)) {
    EXPECT(6, ALL);
    turn++;
  }

  // Each lane has the inner loop to itself, in its own turn of the outer one.
  for (uint i = 0; i < 32; i++) {
    for (uint j = i; j == l; j++) EXPECT(7, 1u << l);
  }

  turn = 0;
  do {
    EXPECT(8, turn ? ODD : ALL);
  } while (turn++ < l % 2);
  EXPECT(9, ALL);
}
