// Metal 3.2's atomic functions are relaxed. Floats are atomic only in device memory, and 64-bit
// integers have only a minimum and a maximum there.
// RUN: ordered o=0 --threads 1
// ERROR: only memory_order_relaxed
// RUN: shared_float o=0 --threads 1
// ERROR: no matching function for call to 'atomic_fetch_add_explicit'
// RUN: float_maximum o=0 --threads 1
// ERROR: no matching function for call to 'atomic_fetch_max_explicit'
// RUN: long_sum o=0 --threads 1
// ERROR: no matching function for call to 'atomic_fetch_add_explicit'
// RUN: not_atomic o=0 --threads 1
// ERROR: no matching function for call to 'atomic_store_explicit'
#include <metal_stdlib>
using namespace metal;

kernel void ordered(device atomic_int* o) { atomic_store_explicit(o, 1, memory_order_seq_cst); }
kernel void shared_float(device float* o) {
  threadgroup atomic_float sum;
  *o = atomic_fetch_add_explicit(&sum, 1, memory_order_relaxed);
}
kernel void float_maximum(device atomic_float* o) {
  atomic_fetch_max_explicit(o, 1, memory_order_relaxed);
}
kernel void long_sum(device atomic_ulong* o) {
  atomic_fetch_add_explicit(o, 1, memory_order_relaxed);
}
kernel void not_atomic(device int* o) { atomic_store_explicit(o, 1, memory_order_relaxed); }
