// Views, slices, and what lies outside them.
// RUN: views o=zeros:8 x=0,1,2,3,4,5,6,7,8,9,10,11 --std metal4.0 --threads 1 \
//      --expect o=7,0,3,6,2,4,11,-1
// RUN: views o=zeros:8 x=zeros:12 --threads 1
// ERROR: 'tensor': tensors need metal4.0 or later; set --std
#include <MetalPerformancePrimitives/MetalPerformancePrimitives.h>
using namespace metal;

kernel void views(device int* o, device int* x) {
  auto matrix = tensor(x, dextents<int, 2>(4, 3));
  auto one_row = tensor(x, extents<int, 4, 1>());
  auto corner = matrix.slice(2, 1);
  o[0] = matrix[array<int, 2>{3, 1}];
  o[1] = matrix.get(4, 1);
  o[2] = one_row.get(3, 5);
  o[3] = corner.get(0, 0);
  o[4] = corner.get_extent(1);
  o[5] = corner.get_stride(1);
  o[6] = matrix.slice<2, 2>(2, 1).get(1, 1);
  static_assert(decltype(matrix.slice<2, dynamic_extent>(0, 0))::get_static_extent(0) == 2, "");
  auto last = tensor(o + 7, dextents<int, 1>(1));
  last.set(-1, 0);
  last.set(-2, -1);
}

// RUN: packed x=0 --std metal4.0 --threads 1
// ERROR: packed tensor elements are supported only on Apple GPUs
kernel void packed(device uchar* x) {
  auto view = tensor((device int4b_format*)x, dextents<int, 1>(2));
  *x = view.get_extent(0);
}

// RUN: wrong_types x=0 --std metal4.0 --threads 32
// ERROR: matmul2d does not take this combination of element types
kernel void wrong_types(device int* x) {
  auto view = tensor(x, dextents<int, 2>(1, 1));
  mpp::tensor_ops::matmul2d<mpp::tensor_ops::matmul2d_descriptor(8, 8), execution_simdgroup> op;
  op.run(view, view, view);
}
