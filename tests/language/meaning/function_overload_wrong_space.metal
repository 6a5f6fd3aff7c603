// Only the device overload can take a device pointer (specification 1.5.1), also one held in an
// auto variable; 70000 is plain arithmetic.
// RUN: k o=0,0 x=0,0 stride=1000 --threads 1 --expect o=70000,70000
#include <metal_stdlib>
using namespace metal;

uint offset(device const float*, uint stride, uint row) { return row * stride; }
uint offset(threadgroup const float*, ushort stride, uint row) { return ushort(row * stride); }
kernel void k(device uint* o, device const float* x, constant ushort& stride) {
  auto p = x + 1;
  o[0] = offset(x, stride, 70);
  o[1] = offset(p, stride, 70);
}
