// A float4 load works when it is aligned to 4 bytes only, as in ggml's RMS norm on a view.
// RUN: k x=iota:8 y=zeros:1 skip=1 --threads 1 --expect y=2,4,6,8
#include <metal_stdlib>
using namespace metal;
kernel void k(device const float* x, device float4* y, constant uint& skip) {
  y[0] = *(device const float4*)(x + skip) * 2.0f;
}
