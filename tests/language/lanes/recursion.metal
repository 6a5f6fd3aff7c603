// Lanes go to different depths, and rejoin on the way back.
// RUN: k o=zeros:8 --threads 4 --expect o=0,3,5,6,0,1,3,6
// RUN: k o=zeros:8 --threads 4 --expect o=0,3,5,6,0,1,3,6 --debug
#include <metal_stdlib>
using namespace metal;

uint count_down(uint depth, thread uint& trail) {
  if (depth == 0) return 0;
  trail += depth;
  uint below = count_down(depth - 1, trail);
  return below + simd_sum(1u);
}

kernel void k(device uint* o, uint lane [[thread_index_in_simdgroup]]) {
  uint trail = 0;
  o[lane] = count_down(lane, trail);
  o[4 + lane] = trail;
}

uint descend(uint x, uint depth) { return depth ? x + simd_sum(descend(x + 1, depth - 1)) : x; }

// Lane 2 does not recurse, and must still meet lane 1 after the call.
// RUN: after_call x=0,0,0,1,0,3,0,0 o=zeros:4 --threads 4 --expect o=0,2,2,0
kernel void after_call(device const uint* x, device uint* o, uint l [[thread_index_in_simdgroup]]) {
  uint found = 0;
  if (l && !x[l]) {
    simdgroup_barrier(mem_flags::mem_none);
    found = descend(0, x[l + 4]) & 1 ? simd_sum(l) : simd_max(l);
  }
  o[l] = found;
}

// RUN: large_frame x=3,1999 o=zeros:1 --threads 1 --expect o=5003
// RUN: large_frame x=3,1999 o=zeros:1 --threads 1 --expect o=5003 --debug
kernel void large_frame(device const uint* x, device uint* o) {
  uint table[2000];
  for (uint i = 0; i < 2000; i++) table[i] = i + x[0] * (i & 1) * 1000 - 2;
  *o = descend(0, x[0]) + table[x[1]];
}
