// Each flag shares a word with three others, and is won by exactly one thread.
// RUN: flags flag=zeros:8 winners=0 --threads 256 --expect winners=7 --expect flag=1,1,1,1,1,1,1,0
// FULL
#include <metal_stdlib>
using namespace metal;

constant memory_order relaxed = memory_order_relaxed;

kernel void flags(device atomic_bool* flag, device atomic_uint* winners,
                  uint i [[thread_position_in_grid]]) {
  bool seen = false;
  if (i % 7 < 4) {
    seen = atomic_exchange_explicit(flag + i % 7, true, relaxed);
  } else {
    while (!atomic_compare_exchange_weak_explicit(flag + i % 7, &seen, true, relaxed, relaxed) &&
           !seen) {
    }
  }
  if (!seen) atomic_fetch_add_explicit(winners, 1, relaxed);
}
