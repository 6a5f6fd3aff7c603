// This kernel has a race, of a form that ships because a GPU's SIMD-groups keep pace with each
// other: all read the slots, and each overwrites its own after one SIMD function.
#include <metal_stdlib>
using namespace metal;

kernel void pace(device uint* o, uint l [[thread_index_in_simdgroup]],
                 uint s [[simdgroup_index_in_threadgroup]]) {
  threadgroup uint slots[4];
  if (l == 0) slots[s] = s + 1;
  threadgroup_barrier(mem_flags::mem_threadgroup);
  uint total = simd_sum(l < 4 ? slots[l] : 0);
  if (l == 0) slots[s] = total;
  threadgroup_barrier(mem_flags::mem_threadgroup);
  if (s == 0 && l < 4) o[l] = slots[l];
}
