// Calls that match no overload, or several equally well, as on Apple GPUs. The last kernel is sound.
// RUN: clamp_to_ints o=zeros:4 --threads 1
// ERROR: call to 'clamp' is ambiguous
// RUN: long_and_int o=zeros:4 --threads 1
// ERROR: call to 'max' is ambiguous
// RUN: signed_and_unsigned o=zeros:4 --threads 1
// ERROR: call to 'min' is ambiguous
// RUN: half_and_float o=zeros:4 --threads 1
// ERROR: call to 'max' is ambiguous
// RUN: select_of_two_types o=zeros:4 --threads 1
// ERROR: call to 'select' is ambiguous
// RUN: root_of_int o=zeros:4 --threads 1
// ERROR: call to 'sqrt' is ambiguous
// RUN: fast_half_vector o=zeros:4 --threads 1
// ERROR: no matching function for call to 'normalize'
// RUN: precise_half_vector o=zeros:4 --threads 1
// ERROR: no matching function for call to 'exp'
// RUN: dot_of_ints o=zeros:4 --threads 1
// ERROR: no matching function for call to 'dot'
// RUN: shuffle_of_long o=zeros:4 --threads 1
// ERROR: no matching function for call to 'simd_shuffle_down'
// RUN: sum_of_bfloat o=zeros:4 --threads 1
// ERROR: no matching function for call to 'simd_sum'
// RUN: sound o=2,0,0,0 --threads 1 --math safe --expect o=2,4,1,2
#include <metal_stdlib>
using namespace metal;

kernel void clamp_to_ints(device float* o) { o[0] = clamp(o[1], -1, 1); }
kernel void long_and_int(device int* o) { o[0] = max(-2147483648, o[1]); }
kernel void signed_and_unsigned(device uint* o) { o[0] = min(o[1], 2); }
kernel void half_and_float(device half* o) { o[0] = max(o[1], 0.0f); }
kernel void select_of_two_types(device half* o) { o[0] = select(o[1], 1.0f, o[2] > 0); }
kernel void root_of_int(device int* o) { o[0] = sqrt(o[1]); }
kernel void fast_half_vector(device half2* o) { o[0] = fast::normalize(o[1]); }
kernel void precise_half_vector(device half4* o) { o[0] = precise::exp(o[1]); }
kernel void dot_of_ints(device int2* o) { o[0] = dot(o[1], o[2]); }
kernel void shuffle_of_long(device long* o) { o[0] = simd_shuffle_down(o[1], 1); }
kernel void sum_of_bfloat(device bfloat* o) { o[0] = simd_sum(o[1]); }

kernel void sound(device float* o) {
  o[1] = pow(o[0], 2);
  o[2] = clamp(float2(o[0]), 0, 1).y;
  o[3] = fast::max(half(o[0]), half(1));
}
