// A function that stays a call sees the lanes that called it, in a loop that a compiler can unroll.
// RUN: calls o=zeros:2 --threads 64 --expect o=992,64
// RUN: calls o=zeros:2 --threads 64 --debug --expect o=992,64
#include "active.h"

__attribute__((noinline)) uint active_lanes() { return ACTIVE; }

kernel void calls(device atomic_uint* o, uint l [[thread_index_in_simdgroup]]) {
  for (uint i = 0; i < l; i++) COUNT(0, active_lanes() == ~below(i + 1));
  COUNT(1, active_lanes() == ALL);
}
