// What only Apple GPUs have stops the kernels that reach it, and no others.
// RUN: doubles o=3 --threads 1 --expect o=6
// RUN: samples o=3 --threads 1
// ERROR: unreached.metal:
// ERROR: are supported only on Apple GPUs
#include <MetalPerformancePrimitives/MetalPerformancePrimitives.h>

#include <metal_stdlib>
using namespace metal;

struct Image {
  texture2d_ms<float> pixels;
};
struct Context {
  device void* images;
  float fetch(uint2 at) { return ((device Image*)images)->pixels.read(at, 0).x; }
  float twice(float x) { return 2 * x; }
};

template <class Tile>
void multiply(thread Tile& a, thread Tile& b, thread Tile& c) {
  constexpr auto shape = mpp::tensor_ops::matmul2d_descriptor(16, 16, 16);
  mpp::tensor_ops::matmul2d<shape, execution_simdgroup>().run(a, b, c);
}

kernel void doubles(device float* o) { o[0] = Context{nullptr}.twice(o[0]); }
kernel void samples(device float* o) { o[0] = Context{o}.fetch(0); }
