// Each version has its macro, and lacks the names of later ones.
// RUN: version o=0 --threads 1 --expect o=320
// RUN: version o=0 --threads 1 --std metal3.0 --expect o=300
// RUN: version o=0 --threads 1 --std metal4.1 --expect o=410
// RUN: narrow o=0 --threads 1 --std metal3.1 --expect o=1
// RUN: narrow o=0 --threads 1 --std metal3.0
// ERROR: 'bfloat' needs metal3.1 or later; set --std
// RUN: hand_over flag=0 data=0 o=0 --groups 2 --group-size 1 --std metal4.1 --expect o=42
// RUN: hand_over flag=0 data=0 o=0 --threads 1 --std metal4.0
// ERROR: 'memory_order_acq_rel' needs metal4.1 or later
#include <metal_stdlib>
using namespace metal;

kernel void version(device int* o) { *o = __METAL_VERSION__; }
kernel void narrow(device float* o) { *o = bfloat(1); }

// Whichever threadgroup counts last sees what the first wrote.
kernel void hand_over(device atomic_int* flag, device int* data, device int* o,
                      uint group [[threadgroup_position_in_grid]]) {
  if (group == 0) *data = 42;
  if (atomic_fetch_add_explicit(flag, 1, memory_order_acq_rel, mem_flags::mem_device) == 1) {
    *o = *data;
  }
}
