// Arithmetic whose result is not the one that was meant.
#include <metal_stdlib>
using namespace metal;

// run: o=-9223372036854775808,-1 --threads 1
kernel void least_by_minus_one(device long* o) {
  o[0] /= o[1];  // finds: least_by_minus_one overflow
}

// run: o=1,65536 --threads 1
kernel void vector_product(device int2* o) {
  o[0] *= o[0];  // finds: vector_product overflow
}

// run: o=1,65536 --threads 1
kernel void unsigned_vector_product(device uint2* o) { o[0] *= o[0]; }

// run: o=1,0 --threads 1
kernel void vector_by_zero(device uint2* o) {
  o[0] = 7 % o[0];  // finds: vector_by_zero overflow
}

uchar same(uchar byte) { return byte; }

// run: o=300 --threads 1 --sanitize-level wrap:error
kernel void narrowed_argument(device uint* o) {
  o[0] = same(o[0]);  // finds: narrowed_argument wrap
}

// run: o=300,5 --threads 1 --sanitize-level wrap:error
kernel void wraps_on_purpose(device uint* o) {
  uint count = o[1];
  count--;
  o[0] = uchar(o[0]) + rotate(count, 31u) + mulhi(count, 0xffffffffu) + uint(&o[0] - &o[1] < 0);
}

// run: x=20,44 --threads 2
kernel void large_tanh(device float* x, uint i [[thread_position_in_grid]]) {
  x[i] = tanh(x[i]);  // finds: large_tanh non-portable
}

// run: x=20,44 --threads 2
kernel void precise_tanh(device float* x, uint i [[thread_position_in_grid]]) {
  x[i] = precise::tanh(x[i]) + tanh(min(x[i], 10.0f));
}
