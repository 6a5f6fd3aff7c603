// Lanes rejoin after every kind of branch, however the SIMD-group function is reached.
// RUN: test o=zeros:32 --groups 1 --group-size 32 --expect o=0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,\
//   0,0,0,0,0,0,0,0,0,0,0,0,0,0,0 count=zeros:1 --expect count=22
#include <metal_stdlib>
using namespace metal;

uint active() { return simd_sum(1u); }
struct Counter {
  uint operator()() const { return active(); }
};
template <class F>
uint call_if(bool condition, F f) {
  if (!condition) return 0;
  return f();
}
template <uint (*f)()>
uint call_in_loop(uint times) {
  uint sum = 0;
  do sum += f();
  while (times-- > 0);
  return sum;
}

// Sets a bit of the lane's result for each check that fails.
kernel void test(device uint* o, device uint* count, uint l [[thread_index_in_simdgroup]]) {
  uint failed = 0;
  failed |= ((l < 5 ? active() : 100 + active()) + active() != (l < 5 ? 37 : 159)) << 0;
  failed |= (uint(l < 8 && active() == 8) + active() != (l < 8 ? 33 : 32)) << 1;
  failed |= !((l < 8 && active() == 0) || active() == 32) << 2;

  uint n = 0;
  switch (l % 4) {
    case 0:
    case 1: n = active(); break;
    case 2: n = 10 + active(); break;
    default: n = 20 + active();
  }
  failed |= (n != (l % 4 < 2 ? 16 : l % 4 == 2 ? 18 : 28) || active() != 32) << 3;

  uint sums[] = {32, 56, 72, 80};
  failed |= (call_in_loop<active>(l / 8) != sums[l / 8]) << 4;
  failed |= (call_if(l & 1, Counter()) != (l & 1) * 16) << 5;
  failed |= (call_if(l >= 20, [] { return simd_sum(2u); }) != (l >= 20) * 24) << 6;

  n = 0;
  for (uint i = 0; i < 3; i++) {
    if (l % 2 == i) continue;
    n += active();
  }
  failed |= (n != 48 || active() != 32) << 7;

  o[l] = failed;
  if (l < 10) return;
  *count = active();
}
