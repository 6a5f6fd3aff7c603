// Apple binds no non-const reference to a component of a vector (KhronosGroup/SPIRV-Cross#1096 and
// #2332).
// RUN: k o=zeros:4 --threads 1
// ERROR: vector
#include <metal_stdlib>
using namespace metal;

void bump(thread float& x) { x += 1; }
kernel void k(device float4* o) {
  float4 v = o[1];
  bump(v.y);
  o[0] = v;
}
