// A product and a sum in one statement round once, as GPUs do it. With e the type's epsilon,
// (1 + e)^2 - (1 + 2 e) is then e^2, and 0 if the product is rounded first.
// RUN: k o=9,9,9,9 h=1.0009765625,-1.001953125 b=1.0078125,-1.015625 --threads 1 --expect o=1,1,0,0
// RUN: k o=9,9,9,9 h=1.0009765625,-1.001953125 b=1.0078125,-1.015625 --threads 1 --math safe \
//      --expect o=1,1,0,0
#include <metal_stdlib>
using namespace metal;

template <class T>
T unfused(device const T* x) {
#pragma METAL fp contract(off)
  return x[0] * x[0] + x[1];
}

kernel void k(device float* o, device const half* h, device const bfloat* b) {
  o[0] = float(h[0] * h[0] + h[1]) * 0x1p20;
  o[1] = float(b[0] * b[0] + b[1]) * 0x1p14;
  o[2] = unfused(h);
  o[3] = unfused(b);
}
