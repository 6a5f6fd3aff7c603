// Threadgroups: their memory, their barriers and their edges.
// RUN: t26 o=zeros:8 --groups 2 --group-size 4 --threadgroup-memory a=16 --threadgroup-memory \
//   b=16 --expect o=3,12,21,30,103,112,121,130
// RUN: t27 o=zeros:71 --threads 70 --group-size 64 --expect o=326464,326464,326464,326464,\
//   326464,326464,326464,326464,326464,326464,326464,326464,326464,326464,326464,326464,326464,\
//   326464,326464,326464,326464,326464,326464,326464,326464,326464,326464,326464,326464,326464,\
//   326464,326464,326464,326464,326464,326464,326464,326464,326464,326464,326464,326464,326464,\
//   326464,326464,326464,326464,326464,326464,326464,326464,326464,326464,326464,326464,326464,\
//   326464,326464,326464,326464,326464,326464,326464,326464,60664,60664,60664,60664,60664,\
//   60664,0
// RUN: t28_t32 o=zeros:40 p=zeros:64 --groups 1 --group-size 64 --expect o=39,38,37,36,35,34,\
//   33,32,31,30,29,28,27,26,25,24,23,22,21,20,19,18,17,16,15,14,13,12,11,10,9,8,7,6,5,4,3,2,1,0 \
//   --expect p=63,62,61,60,59,58,57,56,55,54,53,52,51,50,49,48,47,46,45,44,43,42,41,40,39,38,\
//   37,36,35,34,33,32,31,30,29,28,27,26,25,24,23,22,21,20,19,18,17,16,15,14,13,12,11,10,9,8,7,\
//   6,5,4,3,2,1,0
#include <metal_stdlib>
using namespace metal;

// A variable exists once for each group, and each argument is a block of its own.
kernel void t26(device int* o, threadgroup int* a [[threadgroup(0)]],
                threadgroup int* b [[threadgroup(1)]], uint l [[thread_index_in_threadgroup]],
                uint g [[threadgroup_position_in_grid]]) {
  threadgroup int s;
  threadgroup int* mine = b + l;
  if (l == 0) s = 100 * g;
  a[l] = l;
  *mine = 10 * l;
  threadgroup_barrier(mem_flags::mem_threadgroup);
  o[4 * g + l] = s + a[3 - l] + *mine;
}

// The last group shrinks, and says so.
kernel void t27(device uint* o, uint i [[thread_position_in_grid]],
                uint n [[threads_per_threadgroup]], uint d [[dispatch_threads_per_threadgroup]]) {
  o[i] = 10000 * simd_sum(1u) + 100 * n + d;
}

kernel void t28_t32(device int* o, device int* p, uint l [[thread_index_in_threadgroup]]) {
  // Even a barrier with mem_none orders memory.
  threadgroup int t[64];
  t[l] = l;
  threadgroup_barrier(mem_flags::mem_none);
  p[l] = t[63 - l];

  // A barrier does not wait for threads that have ended.
  threadgroup int s[64];
  if (l >= 40) return;
  s[l] = l;
  threadgroup_barrier(mem_flags::mem_threadgroup);
  o[l] = s[39 - l];
}
