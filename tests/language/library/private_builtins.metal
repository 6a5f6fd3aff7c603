// Apple's private matrix product and asynchronous copies, which a source declares itself.
// RUN: product o=0,0 --threads 32 --expect o=49,49
// RUN: copy_line o=zeros:5 x=1,2,3,4,5,6 --threads 32 --expect o=2,3,4,5,0
// RUN: copy_line o=zeros:5 x=1,2,3,4,5,6 --threads 3 --expect o=2,3,4,5,0
// RUN: copy_tile o=zeros:9 x=1,2,3,4,5,6 clamps=0 --threads 32 --expect o=1,2,0,4,5,0,0,0,0
// RUN: copy_tile o=zeros:9 x=1,2,3,4,5,6 clamps=1 --threads 32 --expect o=1,2,2,4,5,5,4,5,5
#include <metal_stdlib>
using namespace metal;

struct Event;
thread Event* copy(ulong size, ulong alignment, threadgroup void* to, const device void* from,
                   ulong count) __asm("air.simdgroup_async_copy_1d.p3i8.p1i8");
thread Event* copy(ulong size, ulong alignment, device void* to, const threadgroup void* from,
                   ulong count) __asm("air.simdgroup_async_copy_1d.p1i8.p3i8");
thread Event* copy(ulong, ulong, threadgroup void*, ulong, ulong, ulong2, const device void*, ulong,
                   ulong, ulong2, long2, int) __asm("air.simdgroup_async_copy_2d.p3i8.p1i8");
thread Event* copy(ulong, ulong, device void*, ulong, ulong, ulong2, const threadgroup void*, ulong,
                   ulong, ulong2, long2, int) __asm("air.simdgroup_async_copy_2d.p1i8.p3i8");
void wait_for(int count, thread Event** events) __asm("air.wait_simdgroup_events");
void finish(thread Event* event) { wait_for(1, &event); }

// Each element is 8 * 2 * 3 + 1.
kernel void product(device float2* o, uint lane [[thread_index_in_simdgroup]]) {
  vec<half, 64> a;
  vec<float, 64> b, sum;
  *reinterpret_cast<thread half2*>(&a) = 2;
  *reinterpret_cast<thread float2*>(&b) = 3;
  *reinterpret_cast<thread float2*>(&sum) = 1;
  sum = __metal_simdgroup_matrix_8x8_multiply_accumulate(a, b, sum, vec<float, 64>());
  if (lane == 9) *o = *reinterpret_cast<thread float2*>(&sum);
}

kernel void copy_line(device short* o, const device short* x) {
  threadgroup short line[4];
  finish(copy(2, 2, line, x + 1, 4));
  finish(copy(2, 2, o, line, 4));
}

// A 2x2 corner of x fills a 3x3 tile, whose rows are 4 apart.
kernel void copy_tile(device float* o, const device float* x, constant int& clamps) {
  threadgroup float tile[12];
  finish(copy(4, 4, tile, 4, 1, ulong2(3), x, 3, 1, ulong2(2), long2(0), clamps));
  finish(copy(4, 4, o, 3, 1, ulong2(3), tile, 4, 1, ulong2(3), long2(0), 0));
}
