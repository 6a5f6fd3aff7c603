// On an Apple GPU a positive int divided by 0 is -1, and its remainder is the dividend (measured in
// ml-explore/mlx#4442).
// RUN: k q=zeros:3 r=zeros:3 a=1,2,3 b=0,0,0 --threads 3 --expect q=-1,-1,-1 --expect r=1,2,3
#include <metal_stdlib>
using namespace metal;

kernel void k(device int* q, device int* r, device const int* a, device const int* b,
              uint i [[thread_position_in_grid]]) {
  q[i] = a[i] / b[i];
  r[i] = a[i] % b[i];
}
