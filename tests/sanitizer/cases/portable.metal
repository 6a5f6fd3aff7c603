// What works here, and need not on Apple's hardware.
#include <metal_stdlib>
using namespace metal;

#define PLACE uint i [[thread_position_in_grid]]

// run: o=zeros:2 --threads 2
kernel void punned(device float* o, PLACE) {
  o[i] = 1;                         // finds: punned non-portable
  ((device uint*)o)[i] ^= 1u << 31;  // finds: punned non-portable
}

// run: o=zeros:2 --threads 2
kernel void punned_variable(device uint* o, PLACE) {
  float value = i;
  o[i] = *(thread uint*)&value;  // finds: punned_variable non-portable
}

// run: o=zeros:2 --threads 2
kernel void seen_as_bytes(device float* o, PLACE) {
  o[i] = 1;
  ((device uchar*)o)[4 * i + 3] ^= 0x80;
  o[i] += as_type<uint>(o[i]);
}

// run: x=zeros:2 'y=&x' --threads 2
kernel void bound_twice(device int* x, device int* y, PLACE) {
  x[i] = 1;   // finds: bound_twice non-portable
  y[i] += 1;  // finds: bound_twice non-portable
}

// run: x=zeros:2 'y=&x' --threads 2
kernel void read_then_written(device const int* x, device int* y, PLACE) { y[i] = x[i] + 1; }

// run: o=zeros:32 --threads 32
kernel void volatile_lanes(device int* o, PLACE) {
  volatile threadgroup int tile[32];
  tile[i] = i;
  o[i] = tile[31 - i];
}

// run: o=1,5000 --threads 2
kernel void large_angle(device float* o, PLACE) {
  o[i] = precise::cos(o[i]) + sin(o[i]);  // finds: large_angle non-portable
}

struct Ranges {
  device int *first, *second;
};

// run: ranges='{"first": "&x", "second": "&y"}' x=zeros:4 y=zeros:4 --threads 1
kernel void into_neighbour(constant Ranges& ranges, device int* x, device int* y) {
  ranges.first[y - x] = 1;  // finds: into_neighbour out-of-bounds-write
}

// run: o=iota:64 --threads 64 --group-size 64
kernel void lane_past_the_end(device int* o, PLACE) {
  o[i] = simd_shuffle(o[i], i);  // finds: lane_past_the_end non-portable
}

// run: o=iota:32 --threads 32
kernel void varying_broadcast(device int* o, PLACE) {
  o[i] = quad_broadcast(o[i], i / 4 % 4);
  o[i] = simd_broadcast(o[i], i);  // finds: varying_broadcast non-portable
}
