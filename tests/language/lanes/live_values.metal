// Each thread keeps its own values over a barrier, in whichever registers the compiler put them.
// RUN: remainders o=zeros:4 x=7,9,11,13 y=4,5,6,7 --threads 4 --expect o=3,4,5,6
#include <metal_stdlib>
using namespace metal;

kernel void remainders(device float* o, device const float* x, device const float* y,
                       uint i [[thread_position_in_grid]]) {
  const float a = x[i] + 1, b = y[i] + 1;
  threadgroup_barrier(mem_flags::mem_device);
  o[i] = fmod(a - 1, b - 1);
}
