// The ways to declare threadgroup variables. Each thread reads what the other wrote.
// RUN: test o=zeros:2 --groups 1 --group-size 2 --expect o=654321,543210
#include <metal_stdlib>
using namespace metal;

struct Counter {
  int value;
  constexpr Counter() threadgroup : value(0) {}
};

template <class T, int N>
kernel void exchange(device int* o, uint l [[thread_index_in_threadgroup]]) {
  threadgroup T first[N], *mine = first + l, second[N][2];
  threadgroup char odd;
  threadgroup __attribute__((aligned(64))) uchar aligned[N];
  int threadgroup trailing[N];
  alignas(32) volatile threadgroup vec<T, 2> pairs[N];
  if (N > 0) {
    threadgroup Counter counters[N];
    counters[l].value = l + 5;
    odd = 0;
    *mine = l;
    second[l][1] = l + 1;
    aligned[l] = l + 2;
    trailing[l] = l + 3;
    pairs[l].y = l + 4;
    auto read_first = [=](uint i) { return first[i]; };
    threadgroup_barrier(mem_flags::mem_threadgroup);
    uint other = 1 - l;
    int misaligned = ulong(&aligned[0]) % 64 + ulong(&pairs[0]) % 32 + odd;
    o[l] = misaligned + read_first(other) + 10 * second[other][1] + 100 * aligned[other] +
           1000 * trailing[other] + 10000 * pairs[other].y + 100000 * counters[other].value;
  }
}

template [[host_name("test")]] kernel void exchange<int, 2>(device int*, uint);
