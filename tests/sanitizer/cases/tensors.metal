#include <MetalPerformancePrimitives/MetalPerformancePrimitives.h>
using namespace metal;
using namespace mpp::tensor_ops;

// The element is in the buffer, but in the next row.
// run: x=zeros:16 column=4 --std metal4.0 --threads 1
kernel void index(device int* x, constant int& column) {
  tensor(x, dextents<int, 2>(4, 4))[array<int, 2>{column, 0}] = 1;  // finds: index out-of-bounds-read
}

// A static K is not clipped.
// run: x=zeros:512 --std metal4.0 --threads 32
kernel void deep(device float* x) {
  auto left = tensor(x, dextents<int, 2>(12, 8)), right = tensor(x, dextents<int, 2>(8, 16));
  auto result = tensor(x + 256, dextents<int, 2>(8, 8));
  matmul2d<matmul2d_descriptor(8, 8, 16), execution_simdgroup> op;
  op.run(left, right, result);  // finds: deep out-of-bounds-read
}

// Reading a result from memory needs a barrier.
// run: x=zeros:512 --std metal4.0 --threads 64 --group-size 64
kernel void early(device float* x, uint t [[thread_index_in_threadgroup]]) {
  threadgroup float tile[32 * 32];
  auto left = tensor(x, extents<int, 8, 32>());
  auto right = tensor(x, extents<int, 32, 8>());
  auto result = tensor(tile, extents<int, 32, 32>());
  matmul2d<matmul2d_descriptor(32, 32), execution_simdgroups<2>> op;
  op.run(left, right, result);  // finds: early data-race
  x[256 + t] = tile[1023 - t];  // finds: early data-race
}
