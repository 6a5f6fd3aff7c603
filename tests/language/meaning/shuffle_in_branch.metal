// A scan reads the lanes that skip its shuffle, in a `?:` and in a branch of several statements.
// RUN: k o=zeros:8 --threads 4 --expect o=1,2,3,4,1,2,3,4
#include <metal_stdlib>
using namespace metal;
kernel void k(device int* o, uint l [[thread_index_in_simdgroup]]) {
  int x = 1, y = 1;
  for (uint d = 1; d < 4; d *= 2) x += l >= d ? simd_shuffle_up(x, d) : 0;
  for (uint d = 1; d < 4; d *= 2) if (l >= d) { int t = simd_shuffle_up(y, d); y += t; }
  o[l] = x;
  o[4 + l] = y;
}
