// The softmax of each row of a matrix, with one threadgroup for each row.
//
//   galvan run examples/softmax.metal softmax x=iota:6 y=zeros:6 columns=3 --groups 2
//       --group-size 32 --print y
#include <metal_stdlib>
using namespace metal;

kernel void softmax(device const float* x, device float* y, constant uint& columns,
                    uint row [[threadgroup_position_in_grid]],
                    uint first [[thread_position_in_threadgroup]],
                    uint stride [[threads_per_threadgroup]],
                    uint lane [[thread_index_in_simdgroup]],
                    uint simdgroup [[simdgroup_index_in_threadgroup]],
                    uint simdgroups [[simdgroups_per_threadgroup]]) {
  threadgroup float peaks[32];
  threadgroup float sums[32];
  x += ulong(row) * columns;
  y += ulong(row) * columns;

  // Subtracting the row's largest element keeps exp from overflowing.
  float peak = -INFINITY;
  for (uint i = first; i < columns; i += stride) peak = max(peak, x[i]);
  peak = simd_max(peak);
  if (lane == 0) peaks[simdgroup] = peak;
  threadgroup_barrier(mem_flags::mem_threadgroup);
  for (uint i = 0; i < simdgroups; ++i) peak = max(peak, peaks[i]);

  float sum = 0;
  for (uint i = first; i < columns; i += stride) sum += exp(x[i] - peak);
  sum = simd_sum(sum);
  if (lane == 0) sums[simdgroup] = sum;
  threadgroup_barrier(mem_flags::mem_threadgroup);
  sum = 0;
  for (uint i = 0; i < simdgroups; ++i) sum += sums[i];

  for (uint i = first; i < columns; i += stride) y[i] = exp(x[i] - peak) / sum;
}
