// A kernel that uses no tensor runs in a file that includes their header, as in uzu.
// RUN: k o=1 --threads 1 --expect o=2
#include <metal_stdlib>
using namespace metal;

#include <MetalPerformancePrimitives/MetalPerformancePrimitives.h>

kernel void k(device int* o) { o[0] += 1; }

// RUN: multiplies o=1 --threads 1
// ERROR: tensors need metal4.0 or later
kernel void multiplies(device int* o) {
  mpp::tensor_ops::matmul2d<mpp::tensor_ops::matmul2d_descriptor(16, 16, 16), execution_simdgroup> op;
  auto left = op.get_left_input_cooperative_tensor<half, half, float>();
  *o = left.get_capacity() + left[0];
}
