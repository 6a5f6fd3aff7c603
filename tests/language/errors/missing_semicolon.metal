// A declaration that runs into a kernel must not swallow it.
// RUN: k o=zeros:1 --threads 1
// ERROR: missing_semicolon.metal:8:18: error: expected ';' after this
#include <metal_stdlib>
using namespace metal;

// clang-format off
constant int n = 41
kernel void k(device int* o) { *o = n; }
