// Errors come with the user's positions and MSL's names for types.
// RUN: undeclared o=zeros:1 --threads 1
// ERROR: compiler.metal:17:20: error:
// ERROR: 'missing'
// RUN: undeclared o=zeros:1 --threads 1 --debug
// ERROR: compiler.metal:17:20: error:
// RUN: mismatch o=zeros:1 --threads 1
// ERROR: compiler.metal:20:
// ERROR: half3
// RUN: in_library o=zeros:1 --threads 1
// ERROR: compiler.metal:22:
// ERROR: as_type needs two types of the same size
#include <metal_stdlib>
using namespace metal;

kernel void undeclared(device float* o, uint i [[thread_position_in_grid]]) {
  o[i / i] = 1.0 + missing;
}

kernel void mismatch(device float4* o) { *o = half3(1); }

kernel void in_library(device long* o) { *o = as_type<long>(1.0f); }
