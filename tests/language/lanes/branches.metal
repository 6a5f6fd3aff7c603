// A SIMD function sees the lanes that took the same branches, and all of them again afterwards.
// RUN: branches o=zeros:16 --threads 64 --group-size 64 \
//      --expect o=10,28,26,64,16,16,32,64,16,32,32,64,32,32,64,64
#include "active.h"

kernel void branches(device atomic_uint* o, uint l [[thread_index_in_simdgroup]]) {
  if (l < 5) {
    EXPECT(0, below(5));
  } else if (l & 1) {
    EXPECT(1, ODD & ~below(5));
  } else {
    EXPECT(2, EVEN & ~below(5));
  }
  EXPECT(3, ALL);

  if (l >= 16) {
    if (l & 1)
      EXPECT(4, ODD & ~below(16));
    else
      EXPECT(5, EVEN & ~below(16));
    EXPECT(6, ~below(16));
  }
  // The lanes that skipped the branch above must not run ahead into a deeper one.
  if (l < 32) {
    if (l < 33) EXPECT(7, ALL);
  }

  switch (l % 4) {
    case 0: EXPECT(8, 0x11111111); break;
    case 1:
    case 2: EXPECT(9, 0x66666666); break;
    default: break;
  }
  if (l & 1) {
    if (simd_any(l == 31)) EXPECT(10, ODD);
  }
  EXPECT(11, ALL);

  // A branch with no SIMD function in it, and then a condition that has one.
  if (l & 1) COUNT(12, true);
  if (simd_shuffle_xor(l, 1) & 1) EXPECT(13, EVEN);
  COUNT(14, simd_sum(l) == 496);
  COUNT(15, simd_prefix_exclusive_sum(1u) == l);
}
