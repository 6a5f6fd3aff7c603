// Lanes run in step, so the unrolled tail of a reduction needs no barrier.
// RUN: k o=0 --threads 32 --expect o=32
#include <metal_stdlib>
using namespace metal;
kernel void k(device int* o, uint l [[thread_index_in_threadgroup]]) {
  threadgroup volatile int t[32];
  t[l] = 1;
  threadgroup_barrier(mem_flags::mem_threadgroup);
  if (l < 16) { t[l] += t[l + 16]; t[l] += t[l + 8]; t[l] += t[l + 4]; t[l] += t[l + 2]; t[l] += t[l + 1]; }
  if (l == 0) o[0] = t[0];
}
