// The three spellings of an instantiation, and attributes that depend on it.
// RUN: k_a o=zeros:2 --threads 2 --expect o=1,1
// RUN: k_b o=zeros:2 --threads 2 --expect o=2,2
// RUN: k_c o=zeros:2 --threads 2 --expect o=3,3
// RUN: k_a o=zeros:33 --threads 33 --group-size 33
// ERROR: limit of 32
// RUN: k_b o=zeros:65 --threads 65 --group-size 65
// ERROR: limit of 64
// RUN: k_c o=zeros:97 --threads 97 --group-size 97
// ERROR: limit of 96
#include <metal_stdlib>
using namespace metal;

template <class T, int N>
[[kernel, max_total_threads_per_threadgroup(N * 32)]] void k(device T* o [[buffer(0)]],
                                                             uint i [[thread_position_in_grid]]) {
  o[i] = T(N);
}

typedef decltype(k<int, 1>) kt;
// clang-format off
template [[host_name("k_" "a")]] [[kernel]] decltype(k<int, 1>) k<int, 1>;
template [[host_name("k_b")]] kernel kt k<int, 2>;
template [[host_name("k_c")]] kernel void k<float, 3>(device float*, uint);
// clang-format on
