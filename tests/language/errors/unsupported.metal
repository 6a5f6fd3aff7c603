// Each kernel is refused by name and line, and the last one still works.
// RUN: doubles o=zeros:1 --threads 1
// ERROR: unsupported.metal:34:3: error: 'double' does not exist in Metal; use 'float'
// RUN: long_longs o=zeros:1 --threads 1
// ERROR: error: 'long long' does not exist in Metal
// RUN: multisamples --threads 1
// ERROR: error: 'texture2d_ms': multisampled textures are supported only on Apple GPUs
// RUN: holds_texture --threads 1
// ERROR: unsupported.metal:46:46: error: 'depth2d_ms': multisampled textures are
// RUN: multiplies --threads 1
// ERROR: error: 'tensor': tensors need metal4.0 or later
// RUN: traces --threads 1
// ERROR: ray tracing functions are supported only on Apple GPUs
// RUN: shade --threads 1
// ERROR: unsupported.metal:49:17: error: 'shade': fragment functions are supported only on Apple GPUs
// RUN: by_value --threads 1
// ERROR: error: 'n' must be a pointer or a reference
// RUN: no_space --threads 1
// ERROR: error: 'o' needs an address space
// RUN: same_index --threads 1
// ERROR: error: 'b' has the index of an earlier parameter
// RUN: high_index --threads 1
// ERROR: error: 'buffer' needs an integer from 0 to 30
// RUN: huge_literal o=zeros:1 --threads 1
// ERROR: error: integer literal is too large
// RUN: works o=zeros:1 --threads 1 --expect o=1
#include <metal_raytracing>
#include <metal_stdlib>
#include <metal_tensor>
using namespace metal;
using namespace raytracing;

float widen(float y) {
  double x = y;
  return x;
}
kernel void doubles(device float* o) { *o = widen(1); }
kernel void long_longs(device long* o) { *o = (long long)1; }

kernel void multisamples(texture2d_ms<float> image) {
}

struct Material {
  depth2d_ms<float> image;
};
kernel void holds_texture(constant Material& material) {}
kernel void multiplies(tensor<device half, dextents<int, 2>> a) {}
kernel void traces(instance_acceleration_structure scene) {}
fragment float4 shade(float4 position [[position]]) { return position; }

kernel void by_value(uint n [[buffer(0)]]) {}
kernel void no_space(float* o) {}
kernel void same_index(device int* a [[buffer(1)]], device int* b [[buffer(1)]]) {}
kernel void high_index(device int* a [[buffer(31)]]) {}
kernel void huge_literal(device ulong* o) { *o = 18446744073709551616; }

kernel void works(device int* o) { *o = 1; }
