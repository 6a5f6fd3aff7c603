// Nothing waits for a thread that has ended, or for one that a small threadgroup never had.
// RUN: returns o=zeros:5 --threads 198 --group-size 96 --expect o=198,86,86,43,43
#include "active.h"

kernel void returns(device atomic_uint* o, uint i [[thread_index_in_threadgroup]],
                    uint size [[threads_per_threadgroup]]) {
  threadgroup uint places[40];
  EXPECT(0, size == 96 ? ALL : below(6));
  if (i >= 40) return;
  const uint count = min(size, 40u);
  const uint left = i < 32 ? below(min(count, 32u)) : below(8);
  EXPECT(1, left);

  places[i] = i;
  threadgroup_barrier(mem_flags::mem_threadgroup);
  COUNT(2, places[count - 1 - i] == count - 1 - i);

  for (uint turn = 0; turn < 2; turn++) {
    if (turn == 0 && (i & 1)) return;
    threadgroup_barrier(mem_flags::mem_threadgroup);
    EXPECT(3 + turn, left & EVEN);
  }
}
