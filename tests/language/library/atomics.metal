// 1,000 threads in 16 threadgroups update the same few words.
// RUN: contend u=0,5000,0xffffffff,0,0,0xffffffff,0,0,0,0 s=0,0 f=0,0,0 l=0,0xffffffffffffffff \
//   --threads 1000 --group-size 64 \
//   --expect u=499500,4000,0xfffffc00,1023,1000,7,1006,3000,1000,499500 --expect s=-500,499 \
//   --expect f=250,-500,999 --expect l=0x3e700000001,0x100000005
#include <metal_stdlib>
using namespace metal;

constant memory_order relaxed = memory_order_relaxed;

template <class T, class F>
void update(device atomic<T>* object, F f) {
  T seen = atomic_load_explicit(object, relaxed);
  while (!atomic_compare_exchange_weak_explicit(object, &seen, f(seen), relaxed, relaxed)) {
  }
}

kernel void contend(device atomic_uint* u, device atomic_int* s, device atomic_float* f,
                    device atomic_ulong* l, uint i [[thread_position_in_grid]],
                    uint local [[thread_index_in_threadgroup]]) {
  atomic_fetch_add_explicit(u, i, relaxed);
  atomic_fetch_sub_explicit(u + 1, 1, relaxed);
  atomic_fetch_and_explicit(u + 2, ~i, relaxed);
  atomic_fetch_or_explicit(u + 3, i, relaxed);
  atomic_fetch_xor_explicit(u + 4, i + 1, relaxed);
  atomic_fetch_min_explicit(u + 5, i + 7, relaxed);
  atomic_fetch_max_explicit(u + 6, i + 7, relaxed);
  update(u + 7, [](uint x) { return x + 3; });

  // Each ticket from 0 to 999 is drawn once.
  atomic_fetch_add_explicit(u + 9, atomic_fetch_add_explicit(u + 8, 1, relaxed), relaxed);

  atomic_fetch_min_explicit(s, int(i) - 500, relaxed);
  atomic_fetch_max_explicit(s + 1, int(i) - 500, relaxed);

  threadgroup atomic_uint members;
  if (local == 0) atomic_store_explicit(&members, 0, relaxed);
  threadgroup_barrier(mem_flags::mem_threadgroup);
  atomic_fetch_add_explicit(&members, 1, relaxed);
  threadgroup_barrier(mem_flags::mem_threadgroup | mem_flags::mem_device);
  if (local == 0) {
    atomic_fetch_add_explicit(f, 0.25f * atomic_exchange_explicit(&members, 0, relaxed), relaxed);
  }
  atomic_fetch_sub_explicit(f + 1, 0.5f, relaxed);
  update(f + 2, [=](float x) { return max(x, float(i)); });
  atomic_thread_fence(mem_flags::mem_device, memory_order_seq_cst, thread_scope_device);

  atomic_max_explicit(l, ulong(i) << 32 | 1, relaxed);
  atomic_min_explicit(l + 1, ulong(i + 1) << 32 | 5, relaxed);
}
