// Sharing between the lanes of a SIMD-group, which run in step.
#include <metal_stdlib>
using namespace metal;

#define LANE uint l [[thread_index_in_threadgroup]]

// run: o=0 --threads 32
kernel void lost_update(device int* o) {
  o[0] = o[0] + 1;  // finds: lost_update data-race
}

// run: o=zeros:4 --threads 32
kernel void wide_values_differ(device int4* o, LANE) {
  o[0] = int4(1, 2, 3, l == 7);  // finds: wide_values_differ data-race
}

struct Record {
  float values[12];
};

// run: x=iota:12 o=zeros:12 --threads 64 --group-size 64
kernel void same_struct(device const float* x, device float* o) {
  *(device Record*)o = *(device const Record*)x;
}

// run: x=iota:35 o=zeros:35 --threads 32
kernel void overlapping_and_equal(device const float* x, device float* o, LANE) {
  *(device packed_float4*)(o + l) = *(device const packed_float4*)(x + l);
}

// run: o=zeros:1 --threads 4 --expect o=1,2,3,4
kernel void own_component(device float4* o, LANE) { o[0][l] += l + 1; }

// run: o=zeros:1 --threads 64 --group-size 64 --expect o=1,2,0,0
kernel void own_swizzle(device float4* o, LANE) {
  if (l == 0) o->x += 1;
  if (l == 40) o->y += 2;
}

// run: o=0 --threads 32 --expect o=32
kernel void in_step(device int* o, LANE) {
  threadgroup int sums[32];
  sums[l] = 1;  // finds: in_step non-portable
  for (uint step = 16; step > 0; step /= 2) {
    if (l < step) sums[l] += sums[l + step];  // finds: in_step non-portable
  }
  if (l == 0) o[0] = sums[0];
}

// run: o=0 --threads 32 --expect o=31
kernel void taking_turns(device int* o, LANE) {
  for (uint turn = 0; turn < 32; turn++) {
    if (l == turn) o[0] = l;  // finds: taking_turns non-portable
  }
}

// run: o=zeros:32 --threads 32
kernel void split_barrier(device int* o, LANE) {
  if (l % 2) {
    threadgroup_barrier(mem_flags::mem_threadgroup);  // finds: split_barrier divergent
    o[l] = 1;
  }
  threadgroup_barrier(mem_flags::mem_threadgroup);  // finds: split_barrier divergent
}

// run: o=zeros:40 --threads 40 --group-size 40
kernel void partial_functions(device long* o, LANE) {
  o[l] = simd_sum(int(l)) + simd_prefix_inclusive_sum(1.0f) + simd_broadcast_first(l) +
         simd_all(l > 1) + quad_max(l) + simd_shuffle_xor(l, 1);
}

struct Padded {
  uchar tag;
  long value;
  int count;
};

// run: o=zeros:192 --threads 32
kernel void padding_copied(device long* o, LANE) {
  threadgroup Padded items[32];
  items[l].tag = items[l].value = items[l].count = l;
  simdgroup_barrier(mem_flags::mem_threadgroup);
  Padded item = items[31 - l];
  item.count++;
  ((device Padded*)o)[l] = item;
}
