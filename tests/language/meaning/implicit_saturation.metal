// Every implicit conversion from floating to integer saturates, as a cast does.
// RUN: k f=3e9,300,-5 o=zeros:6 --threads 1 --expect o=2147483647,2147483647,255,0,255,2147483647
#include <metal_stdlib>
using namespace metal;
int same(int x) { return x; }
uchar pixel(uchar c) { return c; }
struct S { typedef int type; };
kernel void k(device const float* f, device int* o) {
  o[0] = same(f[0]);
  int i = 0; i += f[0]; o[1] = i;
  o[2] = pixel(f[1]);
  o[3] = pixel(f[2]);
  uchar u = 0; u += f[1]; o[4] = u;
  o[5] = S::type(f[0]);
}
