// Matrix products through matmul2d, for cpu and cuda. `a` and `b` are each contiguous along their
// rows or their columns. A threadgroup of 8 SIMD-groups makes one block of the result.
#include <MetalPerformancePrimitives/MetalPerformancePrimitives.h>

#include "product.metal"

template <bool AreColumnsContiguous, typename T>
auto view(device const T* data, constant Layout& layout, uint batch, uint2 corner, uint2 size) {
  const int2 left = int2(size - corner);
  const int stride = AreColumnsContiguous ? layout.column_stride : layout.row_stride;
  return metal::tensor(
      data + offset_of(layout, batch, corner.y, corner.x),
      metal::dextents<int, 2>(left[AreColumnsContiguous], left[!AreColumnsContiguous]),
      metal::array<int, 2>{1, stride});
}

template <typename T, int Width, bool TransposesA, bool TransposesB>
kernel void blocks(device const T* a [[buffer(0)]], device const T* b [[buffer(1)]],
                   device T* c [[buffer(2)]], constant Product& product [[buffer(3)]],
                   uint3 at [[threadgroup_position_in_grid]]) {
  using namespace mpp::tensor_ops;
  const uint top = 128 * at.y, first = Width * at.x;
  auto left = view<TransposesA>(a, product.a, at.z, uint2(0, top), uint2(product.k, product.m));
  auto right = view<TransposesB>(b, product.b, at.z, uint2(first, 0), uint2(product.n, product.k));
  matmul2d<matmul2d_descriptor(128, Width, dynamic_length_v<int>, TransposesA, TransposesB),
           metal::execution_simdgroups<8>>
      operation;
  auto sums =
      operation.template get_destination_cooperative_tensor<decltype(left), decltype(right), float>();
  operation.run(left, right, sums);
  __galvan::for_each_element<sums.get_capacity()>([&](int i) {
    const auto place = sums.get_multidimensional_index(i);
    const uint row = top + place[1], column = first + place[0];
    if (row >= product.m || column >= product.n) return;
    device T* element = c + offset_of(product.c, at.z, row, 0) + column;
    const float old = product.beta == 0.0f ? 0.0f : product.beta * float(*element);
    *element = T(product.alpha * sums[i] + old);
  });
}

#define INSTANTIATE(T, width, layout, ...)                         \
  template [[host_name("blocks_" #T "_" #width "_" layout)]] kernel \
      decltype(blocks<T, width, __VA_ARGS__>) blocks<T, width, __VA_ARGS__>;
#define INSTANTIATE_LAYOUTS(T, width)     \
  INSTANTIATE(T, width, "nn", false, false) \
  INSTANTIATE(T, width, "nt", false, true)  \
  INSTANTIATE(T, width, "tn", true, false)  \
  INSTANTIATE(T, width, "tt", true, true)
#define INSTANTIATE_WIDTHS(T) INSTANTIATE_LAYOUTS(T, 64) INSTANTIATE_LAYOUTS(T, 256)

INSTANTIATE_WIDTHS(float)
INSTANTIATE_WIDTHS(half)
INSTANTIATE_WIDTHS(bfloat)
