// A `bool` can hold any byte once another type is viewed as one. A copy keeps the byte, and any but
// 0 is true. MLX's tests, which pass on Macs, need both.
// RUN: k copies=9,9,9,9 truths=9,9,9,9 x=0,1,2,255 --threads 4 --expect copies=0,1,2,255 --expect truths=5,7,7,7
#include <metal_stdlib>
using namespace metal;

template <class T, class U>
T cast_to(U value) {
  return static_cast<T>(value);
}

kernel void k(device uchar* copies, device int* truths, device const uchar* x,
              uint i [[thread_position_in_grid]]) {
  const bool b = ((device const bool*)x)[i];
  ((device bool*)copies)[i] = cast_to<bool>(b);
  truths[i] = b ? 7 : 5;
}
