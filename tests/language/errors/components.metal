// A vector's constructor needs every component.
// RUN: short_list o=zeros:1 --threads 1
// ERROR: 'float4' needs 4 components, and has 2 here
// RUN: short_variable o=zeros:1 --threads 1
// ERROR: 'float3' needs 3 components, and has 2 here
#include <metal_stdlib>
using namespace metal;

kernel void short_list(device float4* o) { *o = float4(1, 2); }
kernel void short_variable(device float3* o) {
  packed_float3 v(1, 2);
  *o = v;
}
