// Vectors and matrices.
// RUN: traps swizzles=zeros:3 casts=zeros:4 selects=zeros:6 bytes=zeros:3 products=zeros:3 \
//   x=1,2 a=1,5,3,7 u=200,200,200,200 --threads 1 --math safe \
//   --expect swizzles=0,20,30,1,4,20,1,30,30,20,5,9 --expect casts=2,2,1,2,0,0,1,1 \
//   --expect selects=10,20,1,1,4,7 --expect bytes=144,400,144 --expect products=3,0,31,42,21,43
#include <metal_stdlib>
using namespace metal;

struct P {
  float xy;
};

// A swizzle is a true vector, can be assigned, and can share its name with a member.
void t6(device float4* o) {
  float4 v(1, 2, 3, 4);
  P p = {9};
  v.wx = v.xw;
  v.yz *= 10.0f;
  auto s = v.xy;
  v.x = 0;
  o[0] = v;
  o[1] = float4(s, v.zw.yx);
  o[2] = float4(max(v.bgr, 5.0f), p.xy);
}

// A cast of a list in parentheses is a cast of the comma operator.
void t7(device float2* o, constant float* x) {
  o[0] = (float2)(x[0], x[1]);
  o[1] = (float2){x[0], x[1]};
  float2 z = {0};
  o[2] = z;
  o[3] = x[0];
}

// Comparisons give vectors of bool.
void t8(device int* o, constant int4& a) {
  bool4 m = a > 4;
  int4 r = select(int4(10), int4(20), m);
  o[0] = r.x;
  o[1] = r.y;
  o[2] = int4(m).y;
  o[3] = all(m || !m);
  o[4] = sizeof(m);
  o[5] = (a.x > 0 ? a : 0).w;
}

// A vector's elements are not promoted.
void t9(device int* o, constant uchar4& u) {
  o[0] = (u + u).x;
  o[1] = u.x + u.x;
  o[2] = (u << 1).y;
}

// Matrices are column-major, and one scalar fills the diagonal.
void t12(device float2* o) {
  float2x2 d(3.0f), m(float2(1, 2), float2(3, 4));
  float2 v(1, 10);
  o[0] = d[0];
  o[1] = m * v;
  o[2] = v * m;
}

kernel void traps(device float4* swizzles, device float2* casts, device int* selects,
                  device int* bytes, device float2* products, constant float* x, constant int4& a,
                  constant uchar4& u) {
  t6(swizzles);
  t7(casts, x);
  t8(selects, a);
  t9(bytes, u);
  t12(products);
}
