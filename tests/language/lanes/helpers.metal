// Where a helper is defined, and how a lane leaves it, makes no difference.
// RUN: helpers o=zeros:11 --threads 32 --expect o=5,32,16,16,32,24,32,32,8,32,32
#include "active.h"

uint before() { return ACTIVE; }
uint after();

uint unless_low(uint l) {
  if (l < 8) return 0;
  return ACTIVE;
}

uint first_turn(uint l) {
  for (uint i = 0;; i++) {
    if (i == l / 8) return before();
  }
}

template <class T>
struct Counter {
  T count() const thread { return simd_sum(T(1)); }
};

kernel void helpers(device atomic_uint* o, uint l [[thread_index_in_simdgroup]]) {
  if (l < 5) COUNT(0, after() == below(5));
  COUNT(1, before() == ALL);

  // One helper, reached by two paths.
  if (l & 1) {
    COUNT(2, before() == ODD);
  } else {
    COUNT(3, before() == EVEN);
  }
  COUNT(4, after() == ALL);

  COUNT(5, unless_low(l) == ~below(8));
  EXPECT(6, ALL);
  COUNT(7, first_turn(l) == 0xffu << (l / 8 * 8));

  Counter<int> counter;
  if (l % 4 == 0) COUNT(8, counter.count() == 8);
  COUNT(9, counter.count() == 32);
  EXPECT(10, ALL);
}

uint after() { return ACTIVE; }
