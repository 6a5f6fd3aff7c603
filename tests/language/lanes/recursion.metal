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
