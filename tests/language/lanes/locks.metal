// Threads that take a lock in turn all get it, whichever way it is written.
// RUN: exchange state=zeros:2 --threads 200 --group-size 100 --timeout 20 --expect state=0,200
// RUN: compare state=zeros:2 --threads 200 --group-size 100 --timeout 20 --expect state=0,600
// RUN: test_first state=zeros:2 --threads 70 --group-size 70 --timeout 20 --expect state=0,70
// RUN: tickets state=zeros:3 --threads 70 --group-size 70 --timeout 20 --expect state=70,70,2415
// RUN: buckets locks=zeros:3 o=zeros:4 --threads 64 --group-size 64 --timeout 20 \
//      --expect o=22,21,21,64
#include <metal_stdlib>
using namespace metal;

constant constexpr memory_order relaxed = memory_order_relaxed;

void add(device atomic_uint* sum, uint step) {
  atomic_store_explicit(sum, atomic_load_explicit(sum, relaxed) + step, relaxed);
}

kernel void exchange(device atomic_uint* state) {
  while (atomic_exchange_explicit(state, 1, relaxed)) {}
  add(state + 1, 1);
  atomic_store_explicit(state, 0, relaxed);
}

void lock(device atomic_uint* flag) {
  uint expected = 0;
  while (!atomic_compare_exchange_weak_explicit(flag, &expected, 1, relaxed, relaxed)) expected = 0;
}

kernel void compare(device atomic_uint* state) {
  for (uint turn = 0; turn < 3; turn++) {
    lock(state);
    add(state + 1, 1);
    atomic_exchange_explicit(state, 0, relaxed);
  }
}

kernel void test_first(device atomic_uint* state) {
  while (atomic_exchange_explicit(state, 1, relaxed)) {
    while (atomic_load_explicit(state, relaxed)) {}
  }
  add(state + 1, 1);
  atomic_store_explicit(state, 0, relaxed);
}

kernel void tickets(device atomic_uint* state) {
  uint ticket = atomic_fetch_add_explicit(state, 1, relaxed);
  while (atomic_load_explicit(state + 1, relaxed) != ticket) {}
  add(state + 2, ticket);
  atomic_fetch_add_explicit(state + 1, 1, relaxed);
}

// The lanes are together again after the release.
kernel void buckets(device atomic_uint* locks, device atomic_uint* o,
                    uint i [[thread_position_in_grid]]) {
  lock(locks + i % 3);
  add(o + i % 3, 1);
  atomic_store_explicit(locks + i % 3, 0, relaxed);
  uint together = simd_sum(1u);
  if (i % 32 == 0 && together == 32) atomic_fetch_add_explicit(o + 3, together, relaxed);
}
