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

// Both arms cost nothing to compute, and the second is reached in three ways.
// RUN: free_arms x=0,0,7,9,5,5,5,5 o=zeros:4 --threads 4 --expect o=0,1,2,5
kernel void free_arms(device const uint* x, device ushort* o, uint l [[thread_index_in_simdgroup]]) {
  uint wanted = x[l], other = x[l + 4];
  o[l] = l && wanted && !simd_is_first() ? ushort(other) : ushort(l);
}
