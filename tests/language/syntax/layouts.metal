// Inherited members are reflected, and so are bit-fields, as the bytes that each run of them takes.
// RUN: inherits o=zeros:4 s='{"a":1,"b":[2,3],"c":4,"d":5}' --threads 1 --expect o=1,3,4,5
// RUN: bits o=zeros:5 s='{"first":7,"low+high":[33,0],"middle":9,"flag":[1,0,0,0]}' --threads 1 \
//   --expect o=7,1,2,9,1
// RUN: hidden o=zeros:1 s='{"mode":[3,0,0,0],"count":4}' --threads 1 --expect o=7
#include <metal_stdlib>
using namespace metal;

struct Empty {};
struct A {
  uchar a;
};
template <class T>
struct B : A {
  vec<T, 2> b;
};
struct C {
  short c;
};
struct D : Empty, B<half>, public C {
  int d;
};
kernel void inherits(device int* o, constant D& s) {
  *(device int4*)o = int4(s.a, s.b.y, s.c, s.d);
}

struct Bits {
  ushort first;
  ushort low : 4, high : 4;
  int middle;
  uint flag : 1;
};
kernel void bits(device int* o, constant Bits& s) {
  o[0] = s.first;
  o[1] = s.low;
  o[2] = s.high;
  o[3] = s.middle;
  o[4] = s.flag;
}

struct Flags {
  uint mode : 2;
};
struct Hidden : Flags {
  int count;
};
kernel void hidden(device int* o, constant Hidden& s) { *o = s.mode + s.count; }
