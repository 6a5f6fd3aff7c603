// y = a * x + y, with one thread for each element. A grid of exactly that many threads needs no
// bounds check.
//
//   galvan run examples/saxpy.metal saxpy x=iota:4 y=1,1,1,1 a=2 --threads 4 --print y
#include <metal_stdlib>
using namespace metal;

kernel void saxpy(device const float* x, device float* y, constant float& a,
                  uint i [[thread_position_in_grid]]) {
  y[i] = a * x[i] + y[i];
}
