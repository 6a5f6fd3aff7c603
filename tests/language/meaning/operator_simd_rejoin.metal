// Two uses of an operator that calls a SIMD function are two calls, each with its own lanes.
// RUN: k o=zeros:4 --threads 4 --expect o=24,24,4,4
#include <metal_stdlib>
using namespace metal;
struct R { int v; int operator+(int y) const { return simd_sum(v) + y; } };
kernel void k(device int* o, uint l [[thread_index_in_simdgroup]]) {
  R r{1};
  int x = 0;
  if (l < 2) x = r + 0;
  o[l] = x * 10 + (r + 0);
}
