// A bracket that is never closed is blamed where it opens.
// RUN: k o=zeros:1 --threads 1
// ERROR: unbalanced.metal:9:8: error: '(' is not closed before the '}' on line
#include <metal_stdlib>
using namespace metal;

// clang-format off
kernel void k(device int* o) {
  *o = (1 + 2;
}
