// Computed indices, derived constants, unset ones, and an argument that one removes.
// RUN: t15 o=zeros:3 --constant A=21 --constant B=false --threads 1 --expect o=42,-1,5
// RUN: t15 o=zeros:3 x=8 --constant 0=-4 --constant 2=true --constant 65535=6 --threads 1 \
//   --expect o=-8,6,8
// RUN: t15 o=zeros:3 --constant B=false --threads 1
// ERROR: function constant 'A'
#include <metal_stdlib>
using namespace metal;

constant int A [[function_constant(0)]];
constant bool B [[function_constant(1 + 1)]];
constant int C [[function_constant(65535)]];
constant int Unused [[function_constant(3)]];
constant int D = A * 2;

kernel void t15(device int* o [[buffer(0)]], constant int* x [[buffer(1), function_constant(B)]]) {
  int Unused = D;
  o[0] = Unused;
  o[1] = is_function_constant_defined(C) ? C : -1;
  o[2] = B ? x[0] : 5;
}
