// Adds the `n` elements of `x` to `total`, on a grid of any size: first within each thread, then
// each SIMD-group, then each threadgroup, and only then with an atomic.
//
//   galvan run examples/reduction.metal sum x=iota:1000 total=0 n=1000 --threads 300 --print total
#include <metal_stdlib>
using namespace metal;

kernel void sum(device const float* x, device atomic_float* total, constant uint& n,
                uint first [[thread_position_in_grid]], uint stride [[threads_per_grid]],
                uint lane [[thread_index_in_simdgroup]],
                uint simdgroup [[simdgroup_index_in_threadgroup]],
                uint simdgroups [[simdgroups_per_threadgroup]]) {
  threadgroup float partial[32];

  float own = 0;
  for (uint i = first; i < n; i += stride) own += x[i];
  own = simd_sum(own);
  if (lane == 0) partial[simdgroup] = own;
  threadgroup_barrier(mem_flags::mem_threadgroup);

  if (simdgroup == 0) {
    float all = simd_sum(lane < simdgroups ? partial[lane] : 0);
    if (lane == 0) atomic_fetch_add_explicit(total, all, memory_order_relaxed);
  }
}
