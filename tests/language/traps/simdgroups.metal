// SIMD-group functions.
// RUN: traps divergent=zeros:64 shuffled=zeros:32 in_step=zeros:32 elements=zeros:32 \
//   sum=zeros:1 m=iota:64 x=1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1 n=30 \
//   --groups 1 --group-size 32 --math safe --expect divergent=10,10,10,10,10,0,6,1,6,2,6,3,6,4,\
//   6,5,6,6,6,7,6,8,6,9,6,10,6,11,6,12,6,13,32,32,32,32,32,32,32,32,32,32,32,32,32,32,32,32,32,\
//   32,32,32,32,32,32,32,32,32,32,32,32,32,32,32 --expect shuffled=4,4,4,7,5,5,5,7,6,6,6,7,7,7,\
//   7,7,8,8,8,7,9,9,9,7,10,10,10,7,11,11,11,7,12,12,12,7,13,13,13,7,14,14,14,7,15,15,15,7,16,\
//   16,16,7,17,17,17,7,18,18,18,7,19,19,19,7,20,20,20,7,21,21,21,7,22,22,22,7,23,23,23,7,24,24,\
//   24,7,25,25,25,7,26,26,26,7,27,27,27,7,28,28,28,7,29,29,29,7,30,30,30,7,31,31,31,7,28,0,100,\
//   7,29,1,101,7,30,2,102,7,31,3,103,7 --expect in_step=62,61,60,59,58,57,56,55,54,53,52,51,50,\
//   49,48,47,46,45,44,43,42,41,40,39,38,37,36,35,34,33,32,31 --expect elements=0,1,2,3,8,9,10,\
//   11,16,17,18,19,24,25,26,27,4,5,6,7,12,13,14,15,20,21,22,23,28,29,30,31,32,33,34,35,40,41,\
//   42,43,48,49,50,51,56,57,58,59,36,37,38,39,44,45,46,47,52,53,54,55,60,61,62,63 --expect \
//   sum=30
#include <metal_stdlib>
using namespace metal;

// They act on the active lanes, and lanes rejoin after a branch.
void t29(device uint* o, uint l) {
  if (l < 5)
    o[l] = simd_sum(l);
  else if (l & 1)
    o[l] = simd_prefix_exclusive_sum(1u);
  else
    o[l] = simd_broadcast_first(l);
  o[32 + l] = simd_sum(1u);
}

// Past the edge a lane keeps its own value, unless the shuffle rotates or fills.
void t30(device uint4* o, uint l) {
  uint votes = uint(ulong(simd_ballot(l < 3)));
  o[l] = uint4(simd_shuffle_down(l, 4), simd_shuffle_rotate_down(l, 4),
               simd_shuffle_and_fill_down(l, l + 100, 4), votes);
}

// They order memory among their lanes.
void t31(device int* o, threadgroup int* s, uint l) {
  s[l] = l;
  int m = simd_max(int(l));
  o[l] = s[31 - l] + m;
}

// Which elements of a matrix a lane holds.
void t33(device float2* o, device const float* m, uint l) {
  simdgroup_float8x8 a, id(1.0f), r;
  simdgroup_load(a, m);
  simdgroup_multiply(r, a, id);
  o[l] = float2(r.thread_elements()[0], r.thread_elements()[1]);
}

// A read just past the end of a buffer does not fault.
void t36(device float* o, device const volatile float* x, uint n, uint i) {
  float v = x[i], s = simd_sum(i < n ? v : 0.0f);
  if (i == 0) o[0] = s;
}

kernel void traps(device uint* divergent, device uint4* shuffled, device int* in_step,
                  device float2* elements, device float* sum, device const float* m,
                  device const volatile float* x, constant uint& n,
                  uint l [[thread_index_in_simdgroup]]) {
  threadgroup int s[32];
  t29(divergent, l);
  t30(shuffled, l);
  t31(in_step, s, l);
  t33(elements, m, l);
  t36(sum, x, n, l);
}
