// c = a * b for row-major matrices of any size, on simdgroup_matrix. A threadgroup of 128 threads
// makes one 32 x 32 tile of c, and each of its four SIMD-groups makes eight rows of that.
//
//   galvan run examples/matmul.metal matmul_float a=iota:6 b=iota:12 c=zeros:8
//       'shape={"m": 2, "n": 4, "k": 3}' --groups 1,1 --group-size 128 --print c
#include <metal_stdlib>
using namespace metal;

struct Shape {
  uint m, n, k;  // a is m x k, and b is k x n.
};

constant constexpr uint TILE = 32;
constant constexpr uint THREADS = 128;

// Copies the tile of `matrix` at `corner`, with zeros for what lies outside `extent`.
template <typename T>
void load_tile(threadgroup T* tile, device const T* matrix, uint2 corner, uint2 extent,
               uint thread_index) {
  for (uint i = thread_index; i < TILE * TILE; i += THREADS) {
    uint2 at = corner + uint2(i % TILE, i / TILE);
    tile[i] = all(at < extent) ? matrix[ulong(at.y) * extent.x + at.x] : T(0);
  }
}

template <typename T>
kernel void matmul(device const T* a, device const T* b, device float* c, constant Shape& shape,
                   uint2 group [[threadgroup_position_in_grid]],
                   uint thread_index [[thread_index_in_threadgroup]],
                   uint simdgroup [[simdgroup_index_in_threadgroup]]) {
  threadgroup T a_tile[TILE * TILE];
  threadgroup T b_tile[TILE * TILE];
  threadgroup float c_tile[TILE * TILE];
  const uint2 corner = group * TILE;
  const uint rows = simdgroup * 8 * TILE;

  simdgroup_float8x8 sums[TILE / 8];
  for (uint j = 0; j < TILE / 8; ++j) sums[j] = make_filled_simdgroup_matrix<float, 8, 8>(0.0f);

  for (uint k = 0; k < shape.k; k += TILE) {
    load_tile(a_tile, a, uint2(k, corner.y), uint2(shape.k, shape.m), thread_index);
    load_tile(b_tile, b, uint2(corner.x, k), uint2(shape.n, shape.k), thread_index);
    threadgroup_barrier(mem_flags::mem_threadgroup);
    for (uint step = 0; step < TILE; step += 8) {
      simdgroup_matrix<T, 8, 8> left, right;
      simdgroup_load(left, a_tile + rows + step, TILE);
      for (uint j = 0; j < TILE / 8; ++j) {
        simdgroup_load(right, b_tile + step * TILE + j * 8, TILE);
        simdgroup_multiply_accumulate(sums[j], left, right, sums[j]);
      }
    }
    threadgroup_barrier(mem_flags::mem_threadgroup);
  }

  for (uint j = 0; j < TILE / 8; ++j) simdgroup_store(sums[j], c_tile + rows + j * 8, TILE);
  threadgroup_barrier(mem_flags::mem_threadgroup);
  for (uint i = thread_index; i < TILE * TILE; i += THREADS) {
    uint2 at = corner + uint2(i % TILE, i / TILE);
    if (at.x < shape.n && at.y < shape.m) c[ulong(at.y) * shape.n + at.x] = c_tile[i];
  }
}

template [[host_name("matmul_float")]] kernel decltype(matmul<float>) matmul<float>;
template [[host_name("matmul_half")]] kernel decltype(matmul<half>) matmul<half>;
