// A lane sees what its neighbours wrote in earlier statements, with no barrier and no `volatile`.
// RUN: tree o=0 --threads 32 --expect o=496
// RUN: rotates o=0,1,2,3 --threads 4 --expect o=3,0,1,2
// RUN: after_a_branch o=zeros:4 --threads 4 --expect o=8,7,7,7
#include <metal_stdlib>
using namespace metal;

kernel void tree(device int* o, uint lane [[thread_index_in_threadgroup]]) {
  threadgroup int t[32];
  t[lane] = lane;
  for (uint step = 16; step > 0; step /= 2) {
    if (lane < step) t[lane] += t[lane + step];
  }
  if (lane == 31) o[0] = t[0];
}

kernel void rotates(device int* o, uint lane [[thread_index_in_threadgroup]]) {
  for (int turn = 0; turn < 3; turn++) o[lane] = o[(lane + 1) % 4];
}

kernel void after_a_branch(device int* o, uint lane [[thread_index_in_threadgroup]]) {
  threadgroup int shared;
  if (lane == 0) shared = 7;
  o[lane] = shared;
  if (lane == 0) o[0]++;
}
