// A load after a barrier sees what a thread wrote before it, even a thread that has ended.
// RUN: written o=zeros:2 x=zeros:1 --groups 1 --group-size 256 --expect o=7,7
// RUN: ended o=zeros:2 x=zeros:1 --groups 1 --group-size 256 --expect o=7,7
#include <metal_stdlib>
using namespace metal;

kernel void written(device int* o, device int* x, uint l [[thread_index_in_threadgroup]]) {
  if (l == 255) x[0] = 7;
  threadgroup_barrier(mem_flags::mem_device);
  int seen = x[0];
  if (l < 2) o[l] = seen;
}

kernel void ended(device int* o, device int* x, uint l [[thread_index_in_threadgroup]]) {
  if (l >= 224) {
    if (l == 255) x[0] = 7;
    return;
  }
  threadgroup_barrier(mem_flags::mem_device);
  int seen = x[0];
  if (l < 2) o[l] = seen;
}
