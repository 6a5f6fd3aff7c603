// metal::integer_sequence and make_integer_sequence exist on Apple GPUs: uzu ships kernels that use
// them.
// RUN: k o=0 --threads 1 --expect o=10
#include <metal_stdlib>
using namespace metal;

template <int... N>
int total(metal::integer_sequence<int, N...>) {
  return (N + ... + 0);
}
kernel void k(device int* o) { *o = total(metal::make_integer_sequence<int, 5>{}); }
