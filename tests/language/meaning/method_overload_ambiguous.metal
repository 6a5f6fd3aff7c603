// Methods that differ in address space and in the width of an integer: the space decides
// (specification 1.5.1), as metal-flash-attention needs.
// RUN: k o=0 x=5,6,7 --threads 1 --expect o=7
#include <metal_stdlib>
using namespace metal;

struct Tile {
  float at(device const float* p, uint i) { return p[i]; }
  float at(threadgroup const float* p, ushort i) { return p[i]; }
};
kernel void k(device float* o, device const float* x) {
  Tile t;
  *o = t.at(x, 2);
}
