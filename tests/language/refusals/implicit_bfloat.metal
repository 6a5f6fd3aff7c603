// Neither float nor half converts to bfloat implicitly (specification 2.24).
// RUN: initializes o=zeros:1 --threads 1
// ERROR: 'float' does not convert to 'bfloat' implicitly
// RUN: assigns o=zeros:1 x=1 --threads 1
// ERROR: 'float' does not convert to 'bfloat' implicitly
// RUN: casts o=zeros:1 x=1.5 --threads 1 --expect o=3.5
#include <metal_stdlib>
using namespace metal;

kernel void initializes(device bfloat* o) {
  bfloat b = 1.0f;
  *o = b;
}
kernel void assigns(device bfloat* o, constant float& x) { *o = x; }
kernel void casts(device bfloat* o, constant float& x) {
  *o = 2;
  *o += bfloat(x);
}
