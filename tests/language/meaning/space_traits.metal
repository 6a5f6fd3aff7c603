// An address space is part of a type (specification 4).
// RUN: k o=zeros:1 --threads 1 --expect o=0
#include <metal_stdlib>
using namespace metal;
kernel void k(device int* o) { o[0] = is_same_v<device int*, threadgroup int*>; }
