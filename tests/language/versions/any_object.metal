// From 4.1 on, a method that names no address space takes an object in any.
// RUN: k 'pairs=[{"x":[1,2]}]' o=zeros:4 --threads 1 --std metal4.1 --expect o=4,11,15,-1
// RUN: k 'pairs=[{"x":[1,2]}]' o=zeros:4 --threads 1 --std metal4.1 --debug --expect o=4,11,15,-1
// RUN: k 'pairs=[{"x":[1,2]}]' o=zeros:4 --threads 1 --std metal4.0
// ERROR: sum
#include <metal_stdlib>
using namespace metal;

struct Pair {
  int x[2];

  int sum() const { return x[0] + x[1]; }
  void raise();
  int which() const { return 1; }
  int which() const device { return -1; }
  static int none() { return 0; }
};
void Pair::raise() { x[0]++; }

constant Pair fixed = {{5, 6}};

kernel void k(device Pair* pairs, device int* o) {
  threadgroup Pair shared;
  shared = Pair{{7, 7}};
  shared.raise();
  pairs->raise();
  o[0] = pairs->sum() + Pair::none();
  o[1] = fixed.sum();
  o[2] = shared.sum() * Pair{}.which();
  o[3] = pairs->which();
}

// RUN: escapes o=0 --threads 1 --std metal4.0 --expect o=3
// RUN: escapes o=0 --threads 1 --std metal4.1
// ERROR: must be marked 'thread' itself
struct Box {
  int value;
  thread int& inside() { return value; }
};
kernel void escapes(device int* o) { *o = Box{3}.inside(); }
