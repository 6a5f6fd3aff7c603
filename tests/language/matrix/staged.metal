// A loop that stages halves in threadgroup memory and multiplies them as floats, element by element
// as MLX does. On cuda this meets the passes that narrow, find tiles, swizzle and load ahead.
// RUN: k wrong=0 a=zeros:4096 b=zeros:4096 depth=64 --threads 64 --group-size 64 --expect wrong=0
// RUN: k wrong=0 a=zeros:4096 b=zeros:4096 depth=16 --threads 64 --group-size 64 --math safe \
//      --expect wrong=0
#include <metal_stdlib>
using namespace metal;

float left_at(int row, int k) { return (row * 7 + k * 3) % 11 - 5; }
float right_at(int k, int column) { return (k * 5 + column) % 13 - 6; }

kernel void k(device atomic_int* wrong, device half* a, device half* b, constant int& depth,
              uint t [[thread_index_in_threadgroup]], uint lane [[thread_index_in_simdgroup]]) {
  threadgroup half left[16 * 64], right[16 * 64];
  for (int k = 0; k < 64; k++) {
    a[k * 64 + t] = left_at(t, k);
    b[k * 64 + t] = right_at(k, t);
  }
  const int row = (lane >> 2 & 4) | (lane >> 1 & 3), column = (lane >> 1 & 4) | (lane << 1 & 2);
  const int top = t / 32 * 16;
  simdgroup_float8x8 sums[2][2] = {{0.0f, 0.0f}, {0.0f, 0.0f}};
  for (int k = 0; k < depth; k += 16) {
    threadgroup_barrier(mem_flags::mem_threadgroup | mem_flags::mem_device);
    for (int i = 0; i < 2; i++) {
      ((threadgroup uint4*)left)[t + 64 * i] = ((device uint4*)a)[8 * k + t + 64 * i];
      ((threadgroup uint4*)right)[t + 64 * i] = ((device uint4*)b)[8 * k + t + 64 * i];
    }
    threadgroup_barrier(mem_flags::mem_threadgroup);
#pragma unroll
    for (int i = 0; i < 8; i++) {
      const int step = i / 4 * 8, down = i / 2 % 2, across = i % 2;
      simdgroup_float8x8 x, y;
      for (int side = 0; side < 2; side++) {
        x.thread_elements()[side] = left[(step + column + side) * 64 + top + 8 * down + row];
        y.thread_elements()[side] = right[(step + row) * 64 + 8 * across + column + side];
      }
      simdgroup_multiply_accumulate(sums[down][across], x, y, sums[down][across]);
    }
  }
#pragma unroll
  for (int i = 0; i < 8; i++) {
    float expected = 0;
    for (int k = 0; k < depth; k++) {
      expected += left_at(top + i / 4 * 8 + row, k) * right_at(k, i / 2 % 2 * 8 + column + i % 2);
    }
    if (sums[i / 4][i / 2 % 2].thread_elements()[i % 2] != expected) {
      atomic_fetch_add_explicit(wrong, 1, memory_order_relaxed);
    }
  }
}
