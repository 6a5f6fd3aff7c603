// SIMD-group functions in a kernel with matrices, whose lanes a driver may renumber. Each output
// counts the threads that saw the right value; the last threadgroup is partial.
// RUN: lanes o=zeros:12 --threads 20,7 --group-size 20,4 \
//   --expect o=140,140,140,140,140,140,140,140,140,140,140,96
#include <metal_stdlib>
using namespace metal;

void count(device atomic_uint* o, int index, bool is_right) {
  atomic_fetch_add_explicit(o + index, uint(is_right), memory_order_relaxed);
}

kernel void lanes(device atomic_uint* o, uint lane [[thread_index_in_simdgroup]],
                  uint index [[thread_index_in_threadgroup]],
                  uint2 local [[thread_position_in_threadgroup]],
                  uint2 size [[threads_per_threadgroup]]) {
  uint width = min(32u, size.x * size.y - index / 32 * 32);
  uint present = width == 32 ? ~0u : (1u << width) - 1;
  count(o, 0, index == local.x + 20 * local.y && lane == index % 32);
  count(o, 1, simd_shuffle(lane * 3, (lane * 5 + 1) % width) == (lane * 5 + 1) % width * 3);
  count(o, 2, uint(ulong(simd_ballot((0x9e3779b9u >> lane & 1) != 0))) == (0x9e3779b9u & present));
  count(o, 3, simd_prefix_exclusive_sum(lane) == lane * (lane - 1) / 2);
  count(o, 4, simd_prefix_inclusive_sum(float(lane)) == lane * (lane + 1) / 2);
  count(o, 5, quad_sum(float(lane)) == lane / 4 * 16 + 6);
  count(o, 6, quad_prefix_exclusive_sum(1u) == lane % 4);
  count(o, 7, simd_max(half(lane)) == width - 1);
  if (lane % 3 == 2) {
    count(o, 8, simd_prefix_inclusive_sum(1.0f) == lane / 3 + 1);
    count(o, 9, simd_broadcast_first(lane) == 2);
  } else {
    count(o, 8, simd_prefix_exclusive_sum(1u) == lane - lane / 3);
    count(o, 9, simd_sum(1.0f) == width - width / 3);
  }
  count(o, 10, all(simd_sum(float2(1, 2)) == float2(width, 2 * width)));
  if (width < 32) return;

  // Row r of the square of (r + c) is 8rc + 28(r + c) + 140.
  uint row = (lane >> 2 & 4) | (lane >> 1 & 3), column = (lane >> 1 & 4) | (lane << 1 & 2);
  simdgroup_half8x8 m;
  m.thread_elements()[0] = row + column;
  m.thread_elements()[1] = row + column + 1;
  m = m * m;
  count(o, 11, m.thread_elements()[0] == 8 * row * column + 28 * (row + column) + 140);
}
