// An Apple GPU compares a subnormal float as zero, even without fast math, so the first of the
// zeros wins (ml-explore/mlx#1895).
// RUN: k o=9 x=0,1,-1e-45,0 --threads 1 --math safe --expect o=0
// RUN: k o=9 x=0,1,-1e-45,0 --threads 1 --expect o=0
#include <metal_stdlib>
using namespace metal;

kernel void k(device uint* o, device const float* x) {
  uint best = 0;
  for (uint i = 1; i < 4; i++)
    if (x[i] < x[best]) best = i;
  *o = best;
}
