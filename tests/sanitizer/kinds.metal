// Each kind of finding in its several forms, and code that only looks like a fault. `which` picks
// a case, and a comment of the form `finds: N KIND` marks the lines that it must be reported at.
#include <metal_stdlib>
using namespace metal;

#define BARRIER threadgroup_barrier(mem_flags::mem_threadgroup)

constant int table[4] = {3, 1, 4, 1};

struct Pair {
  float4 first;
  float3 second;
};

// One threadgroup of 64; `o` has 256 elements, and `one` is 1. Cases from 20 on are not faults: the
// same value from every thread, neighbouring bytes, atomics and unsigned wrap.
kernel void alone(device int* o, device const int* input, constant int& one, constant int& which,
                  uint l [[thread_index_in_threadgroup]]) {
  threadgroup int shared[64];
  int local[4] = {1, 2, 3, 4};
  array<int, 4> boxed = {1, 2, 3, 4};
  device int4* vectors = (device int4*)o;
  int value = 0;
  switch (which) {
    case 1: o[l + 200] = 1; break;                         // finds: 1 out-of-bounds-write
    case 2: o[int(l) - one] = 1; break;                    // finds: 2 out-of-bounds-write
    case 3: shared[l + one] = 1; break;                    // finds: 3 out-of-bounds-write
    case 4: local[3 + one] = l; break;                     // finds: 4 out-of-bounds-write
    case 5: boxed[3 + one] += l; break;                    // finds: 5 out-of-bounds-write
    case 6: vectors[l + 16] = int4(l); break;              // finds: 6 out-of-bounds-write
    case 7: value = input[l + one]; break;                 // finds: 7 out-of-bounds-read
    case 8: value = local[3 + one]; break;                 // finds: 8 out-of-bounds-read
    case 9: value = table[3 + one]; break;                 // finds: 9 out-of-bounds-read
    case 10: o[128] = l; break;                            // finds: 10 data-race
    case 11: o[128] += one; break;                         // finds: 11 data-race
    case 12: value = shared[l]; break;                     // finds: 12 uninitialized
    case 13: shared[l] += one; break;                      // finds: 13 uninitialized dropped
    case 14: value = abs(*(device int4*)(o + one)).y; break;  // finds: 14 misaligned
    case 15: *(device int*)ulong(&one) = l; break;         // finds: 15 read-only
    case 16: ((device int*)input)[l] = 1; break;           // finds: 16 const-write
    case 17: value = INT_MAX - 3 + int(l) * one; break;    // finds: 17 overflow
    case 18: value = (int2(l, INT_MAX) + one).y; break;    // finds: 18 overflow
    case 19: value = 7 / (one - 1); break;                 // finds: 19 overflow
    case 20:
      o[128] = one;
      value = o[128];
      break;
    case 21: ((device uchar*)(o + 128))[l] = l; break;
    case 22: atomic_fetch_max_explicit((device atomic_int*)o + 128, l, memory_order_relaxed); break;
    case 23: value = int((l + 0xfffffff0u * one) >> 1); break;
  }
  o[l] = value ^ local[l % 4] ^ boxed[l % 4];
}

// Two threadgroups of 64; `o` has 256 elements.
kernel void together(device int* o, constant int& which, uint l [[thread_index_in_threadgroup]],
                     uint g [[threadgroup_position_in_grid]]) {
  threadgroup int shared[64];
  threadgroup Pair pairs[64];
  threadgroup atomic_int count;
  device atomic_int* ticket = (device atomic_int*)o + 200;
  int value = 0;
  if (which == 30) {
    shared[l] = 0;           // finds: 30 data-race
    value = shared[63 - l];  // finds: 30 data-race
  } else if (which == 31) {
    shared[l] = l;          // finds: 31 non-portable
    value = shared[l ^ 1];  // finds: 31 non-portable
  } else if (which == 32) {
    shared[l] = l;  // finds: 32 non-portable
    threadgroup_barrier(mem_flags::mem_none);
    value = shared[63 - l];  // finds: 32 non-portable
  } else if (which == 33) {
    if (l < 16) value = simd_shuffle(l, 20);  // finds: 33 non-portable
  } else if (which == 34) {
    if (l < 32) {
      BARRIER;  // finds: 34 divergent
    } else {
      BARRIER;  // finds: 34 divergent
    }
  } else if (which == 35) {
    simdgroup_float8x8 m(1.0f);
    if (l < 40) simdgroup_multiply(m, m, m);  // finds: 35 divergent
    value = m.thread_elements()[0];
  } else if (which == 36) {
    if (l == 0) o[128] = g;  // finds: 36 data-race
  } else if (which == 37) {
    if (g == 0) shared[l] = l;
    BARRIER;
    value = shared[l];  // finds: 37 uninitialized
  } else if (which == 38) {
    if (l == 0) o[200] = 0;                                      // finds: 38 data-race
    atomic_fetch_add_explicit(ticket, 1, memory_order_relaxed);  // finds: 38 data-race
  } else if (which == 39) {
    atomic_fetch_add_explicit(&count, 1, memory_order_relaxed);  // finds: 39 uninitialized dropped
  } else if (which == 40) {
    pairs[l] = {float4(l), float3(l)};  // finds: 40 data-race
    Pair pair = pairs[63 - l];          // finds: 40 data-race
    value = pair.first[l % 4];
  } else if (which == 50) {
    // Not faults, from here on. A SIMD function orders its lanes.
    shared[l] = l;
    value = simd_max(l);
    value += shared[l ^ 31];
  } else if (which == 51) {
    if (l >= 40) return;
    shared[l] = l;
    BARRIER;
    value = shared[39 - l];
  } else if (which == 52) {
    pairs[l].first = l;
    pairs[l].second.x = pairs[l].second.y = pairs[l].second.z = l;
    BARRIER;
    Pair pair = pairs[63 - l];
    float3 second = pairs[l].second;
    value = pair.second[l % 3] + second[l % 3];
  } else if (which == 53 && l == 0) {
    // The last threadgroup to finish reads what the others published.
    o[128 + g] = 5;
    atomic_thread_fence(mem_flags::mem_device, memory_order_seq_cst);
    bool is_last = atomic_fetch_add_explicit(ticket, 1, memory_order_relaxed) == 1;
    atomic_thread_fence(mem_flags::mem_device, memory_order_seq_cst);
    if (is_last) value = o[128] + o[129];
  } else if (which == 54) {
    if (l == 0) atomic_store_explicit(&count, 0, memory_order_relaxed);
    BARRIER;
    atomic_fetch_max_explicit(&count, int(l % 40), memory_order_relaxed);
    BARRIER;
    value = atomic_load_explicit(&count, memory_order_relaxed);
  }
  o[64 * g + l] = value;
}
