// Counts the bytes of each value, on a grid of any size. Each threadgroup counts in its own memory,
// where atomics are cheap, and then adds its counts to `bins`.
//
//   galvan run examples/histogram.metal histogram bytes=random:1000 bins=zeros:256 n=1000
//       --threads 500 --print bins
#include <metal_stdlib>
using namespace metal;

constant constexpr uint BINS = 256;

kernel void histogram(device const uchar* bytes, device atomic_uint* bins, constant uint& n,
                      uint first [[thread_position_in_grid]], uint stride [[threads_per_grid]],
                      uint local [[thread_position_in_threadgroup]],
                      uint group_size [[threads_per_threadgroup]]) {
  threadgroup atomic_uint counts[BINS];
  for (uint bin = local; bin < BINS; bin += group_size) {
    atomic_store_explicit(&counts[bin], 0, memory_order_relaxed);
  }
  threadgroup_barrier(mem_flags::mem_threadgroup);

  for (uint i = first; i < n; i += stride) {
    atomic_fetch_add_explicit(&counts[bytes[i]], 1, memory_order_relaxed);
  }
  threadgroup_barrier(mem_flags::mem_threadgroup);

  for (uint bin = local; bin < BINS; bin += group_size) {
    uint count = atomic_load_explicit(&counts[bin], memory_order_relaxed);
    if (count != 0) atomic_fetch_add_explicit(&bins[bin], count, memory_order_relaxed);
  }
}
