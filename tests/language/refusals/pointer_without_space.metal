// Apple: a pointer type needs an address space (hashcat/hashcat#3540, #4237, #3681;
// ggml-org/llama.cpp#3898).
// RUN: k o=zeros:4 --threads 1
// ERROR: address space
#include <metal_stdlib>
using namespace metal;

void bump(int* p) { *p += 1; }
kernel void k(device int* o) {
  int x = o[1];
  bump(&x);
  o[0] = x;
}
