// One lane overwrites what all have just read, and all read what one has just written, with no
// barrier. It works on Apple GPUs, and shipping kernels rely on it.
// RUN: test o=zeros:32 --groups 1 --group-size 32 --expect o=76633,76633,76633,76633,76633,\
//   76633,76633,76633,76633,76633,76633,76633,76633,76633,76633,76633,76633,76633,76633,76633,\
//   76633,76633,76633,76633,76633,76633,76633,76633,76633,76633,76633,76633
#include <metal_stdlib>
using namespace metal;

kernel void test(device int* o, uint l [[thread_index_in_simdgroup]]) {
  threadgroup int slots[2] = {1};
  int first = slots[0] + simd_sum(1);
  for (int i = 0; i < 2; i++) {
    int seen = slots[0];
    if (l == 0) {
      slots[0] = i ? 2 * first : seen + 32;
    }
    if (i == 1) first = seen;
  }
  int second = slots[0];
  if (l == 31) slots[1] += 7;
  o[l] = first + 100 * second + 10000 * slots[1];
}
