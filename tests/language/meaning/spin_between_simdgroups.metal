// A SIMD-group that spins on an atomic lets its neighbour run.
// RUN: k o=0 --groups 1 --group-size 64 --timeout 2 --expect o=32
#include <metal_stdlib>
using namespace metal;
kernel void k(device uint* o, uint l [[thread_index_in_threadgroup]], uint s [[simdgroup_index_in_threadgroup]]) {
  threadgroup atomic_uint ready;
  if (l == 0) atomic_store_explicit(&ready, 0, memory_order_relaxed);
  threadgroup_barrier(mem_flags::mem_threadgroup);
  if (s == 0) {
    uint t = simd_sum(1u);
    if (l == 0) atomic_store_explicit(&ready, t, memory_order_relaxed);
  } else {
    uint v;
    while ((v = simd_broadcast_first(atomic_load_explicit(&ready, memory_order_relaxed))) == 0) {}
    if (l == 32) o[0] = v;
  }
}
