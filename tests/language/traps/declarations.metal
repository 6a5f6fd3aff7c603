// Declarations and names.
// RUN: traps 0=zeros:4 1=3 5=4 2=zeros:2 3=5 4=zeros:4 6=zeros:4 --threads 4 --group-size 4 \
//   --math safe --expect 0=134,134,134,134 --expect 2=7,2 --expect 4=17,15,18,15 \
//   --expect 6=17,17,17,17
// RUN: different_bodies o=zeros:1 p=5 --threads 1 --expect o=-3
#include <metal_stdlib>
using namespace metal;

// Overloads by address space.
struct S {
  int v;
  int get() const thread { return v; }
  int get() const device { return v; }
};
template <class T>
struct E;
template <class T>
struct E<device T*> {
  using t = T;
};
template <class T>
struct E<thread T*> {
  using t = T;
};

void t13(device int* o, device S* p) {
  S s = {2};
  o[0] = s.get() + p->get();
  o[1] = sizeof(E<device short*>::t);
}

// A constant is both a constant expression and an object.
constant int tab[4] = {3, 1, 4, 1};
constant int len = 3;
struct K {
  static constant constexpr int n = 2;
};

void t14(device int* o, uint i) {
  int a[len] = {};
  constant int* p = tab;
  o[i] = p[i] + min(K::n, 9) + sizeof(a);
}

// The names of the C library and of CUDA are free.
constant float gamma = 2;
float erf(float x) { return x + 1; }

void t18(device float* o, uint threadIdx, uint blockDim) {
  float y1 = 3, min = 4;
  o[threadIdx] = gamma * erf(y1) + min + blockDim + abs(-1);
}

// An argument without an index takes the first free one.
enum { Five = 5 };
int id(uint l [[thread_index_in_simdgroup]]) { return l; }

kernel void traps(device int* o, uint threadIdx [[thread_position_in_grid]], constant int& a,
                  constant int& b [[buffer(Five)]], device int* overloads, device S* p,
                  device int* constants, device float* names,
                  uint blockDim [[threads_per_threadgroup]]) {
  o[threadIdx] = 10 * a + b + id(100);
  if (threadIdx == 0) t13(overloads, p);
  t14(constants, threadIdx);
  t18(names, threadIdx, blockDim);
}

struct Signed {
  int v;
  int get() const thread { return v; }
  int get() const device { return -v; }
};

kernel void different_bodies(device int* o, device Signed* p) {
  Signed s = {2};
  o[0] = s.get() + p->get();
}
