// Lanes follow the flat index in threadgroups of any shape, and edge threadgroups are smaller.
// RUN: shapes o=zeros:4 --threads 11,7,5 --group-size 8,4,3 --expect o=385,385,385,385
// RUN: shapes o=zeros:4 --threads 2048,1,1 --group-size 1024,1,1 --expect o=2048,2048,2048,2048
#include "active.h"

kernel void shapes(device atomic_uint* o, uint3 p [[thread_position_in_grid]],
                   uint3 t [[thread_position_in_threadgroup]],
                   uint3 g [[threadgroup_position_in_grid]], uint3 size [[threads_per_threadgroup]],
                   uint3 full [[dispatch_threads_per_threadgroup]], uint3 grid [[threads_per_grid]],
                   uint i [[thread_index_in_threadgroup]], uint l [[thread_index_in_simdgroup]]) {
  threadgroup uint totals[32];
  const uint count = size.x * size.y * size.z;
  COUNT(0, all(p == g * full + t) & all(size == min(full, grid - g * full)));
  COUNT(1, i == (t.z * size.y + t.y) * size.x + t.x);
  EXPECT(2, below(min(32u, count - (i - l))));

  uint total = simd_sum(i);
  if (l == 0) totals[i / 32] = total;
  threadgroup_barrier(mem_flags::mem_threadgroup);
  total = 0;
  for (uint s = 0; s * 32 < count; s++) total += totals[s];
  COUNT(3, total == count * (count - 1) / 2);
}
