// Scalar types and literals, where MSL is not C++.
// RUN: traps sizes=zeros:7 integers=zeros:4 literals=zeros:5 halves=zeros:5 bfloats=zeros:4 \
//   c=-1 x=16777216,1.00390625,1.01171875 h=2048,1 --threads 1 --math safe \
//   --expect sizes=32,16,48,8,2,4,32 --expect integers=-1,8,1,8 --expect literals=4,0,0.5,4,13 \
//   --expect halves=0,1,0,0.1,1 --expect bfloats=1,1.015625,2,0
#include <metal_stdlib>
using namespace metal;

struct A {
  float3 p;
  float w;
};
struct B {
  packed_float3 p;
  float w;
};

// A 3-vector takes the room of four, and a packed vector aligns like its scalar.
void t1(device uint* o) {
  o[0] = sizeof(A);
  o[1] = sizeof(B);
  o[2] = sizeof(float3x3);
  o[3] = sizeof(half3);
  o[4] = alignof(packed_half4);
  o[5] = sizeof(bool3);
  o[6] = alignof(long4);
}

// char is signed, and no integer has more than 64 bits.
void t2(device int* o, constant char* c) {
  o[0] = c[0];
  o[1] = sizeof(long);
  o[2] = is_same_v<int64_t, long>;
  o[3] = sizeof(18446744073709551557);
}

// A literal without a suffix is a float.
void t3(device float* o, constant float* x) {
  auto y = x[0] + 1.0;
  o[0] = sizeof(y);
  o[1] = y - x[0];
  o[2] = min(x[0], .5);
  o[3] = sizeof(1.5h) + sizeof(1.5bf);
  o[4] = 0x1.8p1f + 1e1;
}

// half rounds after each operation, loses to float and wins over int.
void t4(device float* o, constant half* h) {
  o[0] = (h[0] + h[1]) - h[0];
  o[1] = (h[0] + 1.0f) - h[0];
  o[2] = (h[0] + 1) - h[0];
  o[3] = h[1] < 0 ? h[1] : 0.1f;
  o[4] = h[1] > 0 ? h[1] : 0;
}

// bfloat has no math functions, so users add their own.
namespace metal {
inline bfloat floor(bfloat v) { return bfloat(floor(float(v))); }
}  // namespace metal

void t5(device float* o, constant float* x) {
  o[0] = bfloat(x[0]);
  o[1] = bfloat(x[1]);
  o[2] = floor(bfloat(2.5f));
  o[3] = is_convertible_v<float, bfloat>;
}

kernel void traps(device uint* sizes, device int* integers, device float* literals,
                  device float* halves, device float* bfloats, constant char* c, constant float* x,
                  constant half* h) {
  t1(sizes);
  t2(integers, c);
  t3(literals, x);
  t4(halves, h);
  t5(bfloats, x + 1);
}
