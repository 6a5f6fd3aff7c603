#include <metal_stdlib>
using namespace metal;

kernel void reverse(device int* x, uint i [[thread_position_in_threadgroup]]) {
  threadgroup int tile[64];
  tile[i] = x[i];
  x[i] = tile[63 - i];
}
