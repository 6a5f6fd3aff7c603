// `?:`, `&&` and `||` are branches too.
// RUN: expressions o=zeros:6 --threads 32 --expect o=32,32,5,32,32,32
#include "active.h"

kernel void expressions(device atomic_uint* o, uint l [[thread_index_in_simdgroup]]) {
  uint seen = l & 1 ? ACTIVE : ~ACTIVE;
  COUNT(0, seen == ODD);
  EXPECT(1, ALL);
  bool both = l < 5 && ACTIVE == below(5);
  COUNT(2, both);
  bool either = l < 5 || ACTIVE == ~below(5);
  COUNT(3, either);
  uint total = simd_sum(l < 4 ? simd_sum(1u) : 0);
  COUNT(4, total == 16);
  EXPECT(5, ALL);
}
