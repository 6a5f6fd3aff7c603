// Operands and arguments are evaluated from left to right.
// RUN: k o=zeros:5 --threads 1 --expect o=50,-1,-1,1,0.5
#include <metal_stdlib>
using namespace metal;
uint next(thread uint& s) { return ++s; }
half next_half(thread uint& s) { return half(++s); }
float2 next_vector(thread uint& s) { return float2(++s); }
float next_float(thread uint& s) { return float(++s); }
int two(int a, int b) { return a * 10 + b; }
kernel void k(device float* o) {
  uint s = 0; o[0] = (next(s) * 100) / next(s);
  s = 0; o[1] = next_half(s) - next_half(s);
  s = 0; o[2] = (next_vector(s) - next_vector(s)).x;
  s = 0; o[3] = two(s, next(s));
  s = 0; o[4] = next_float(s) / next_float(s);
}
