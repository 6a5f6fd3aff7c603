// A plain product through Metal Performance Primitives. Each threadgroup makes 128 x 256 elements.
#include <MetalPerformancePrimitives/MetalPerformancePrimitives.h>
#include <metal_stdlib>
using namespace metal;
using namespace mpp::tensor_ops;

kernel void product(device ELEMENT* a, device ELEMENT* b, device ELEMENT* c, constant int& m,
                    constant int& n, constant int& k,
                    uint2 group [[threadgroup_position_in_grid]]) {
  const int top = 128 * group.y, first = 256 * group.x;
  auto left = tensor(a, dextents<int, 2>(k, m)).slice(0, top);
#if IS_TRANSPOSED
  auto right = tensor(b, dextents<int, 2>(k, n)).slice(0, first);
#else
  auto right = tensor(b, dextents<int, 2>(n, k)).slice(first, 0);
#endif
  auto result = tensor(c, dextents<int, 2>(n, m)).slice(first, top);
  constexpr auto shape = matmul2d_descriptor(128, 256, dynamic_length_v<int>, false, IS_TRANSPOSED);
  matmul2d<shape, execution_simdgroups<8>>().run(left, right, result);
}
