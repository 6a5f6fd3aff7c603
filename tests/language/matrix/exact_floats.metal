// Multiplying by the identity keeps every bit of a float, whichever types the two have.
// RUN: k o=zeros:6 x=1.23456789,-16777215,3.4e38,1e-30,inf,0.1 --threads 32 --math safe \
//      --expect o=1,1,1,1,1,1
#include <metal_stdlib>
using namespace metal;

template <class T>
bool survives(float value) {
  simdgroup_float8x8 given(value), left, right;
  const simdgroup_matrix<T, 8, 8> one(1);
  simdgroup_multiply(left, given, one);
  simdgroup_multiply(right, one, given);
  const float2 own = given.thread_elements();
  return simd_all(all(own == 0 || (left.thread_elements() == own && right.thread_elements() == own)));
}

kernel void k(device int* o, device const float* x) {
  for (int i = 0; i < 6; i++) o[i] = survives<float>(x[i]) && survives<half>(x[i]) && survives<bfloat>(x[i]);
}
