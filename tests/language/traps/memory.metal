// Buffers and grids.
// RUN: t34_t35 f=zeros:1 u=zeros:1 a=1,2,3 'b=&a' --groups 10 --group-size 10 --expect f=50 \
//   --expect u=99 --expect a=2,3,4
// RUN: t38 'a={"in":"&in","out":"&out"}' in=iota:1048576 out=zeros:2 --threads 1 \
//   --expect out=1000000,16
// RUN: t39 o=zeros:1 --groups 1,70000,1 --group-size 1,1,128 --expect o=70126
// RUN: t40 t=r32Float:2x2 --expect t=0,1,10,11
#include <metal_stdlib>
using namespace metal;

kernel void t34_t35(device float* f, device uint* u, device int* a, device const int* b,
                    uint i [[thread_position_in_grid]]) {
  // Atomics overlay plain memory.
  atomic_fetch_add_explicit((device atomic<float>*)f, 0.5f, memory_order_relaxed);
  atomic_fetch_max_explicit((device atomic_uint*)u, i, memory_order_relaxed);
  // One buffer can be bound twice.
  if (i < 3) a[i] = b[i] + 1;
}

// Buffers hold pointers, and `constant` memory can be large.
struct Args {
  constant int* in [[id(0)]];
  device int* out [[id(1)]];
};

kernel void t38(constant Args& a, constant int* in, device int* out) {
  a.out[0] = a.in[1000000];
  a.out[1] = sizeof(Args);
}

// A grid can be large in y and z.
kernel void t39(device atomic_uint* o, uint3 p [[thread_position_in_grid]]) {
  atomic_fetch_max_explicit(o, p.y + p.z, memory_order_relaxed);
}

kernel void t40(texture2d<float, access::write> t, uint2 p [[thread_position_in_grid]]) {
  t.write(float4(p.x + 10 * p.y), p);
}
