// The private builtin behind simdgroup_multiply_accumulate, which metal-flash-attention calls on
// vec<T, 64>; 8x8 ones times ones is 8.
// RUN: k o=0 --threads 32 --expect o=8
#include <metal_stdlib>
using namespace metal;

kernel void k(device float* o, uint lane [[thread_index_in_simdgroup]]) {
  vec<float, 64> a, sum;
  *reinterpret_cast<thread float2*>(&a) = float2(1);
  *reinterpret_cast<thread float2*>(&sum) = float2(0);
  sum = __metal_simdgroup_matrix_8x8_multiply_accumulate(a, a, sum, vec<float, 64>());
  if (lane == 0) *o = (*reinterpret_cast<thread float2*>(&sum)).x;
}
