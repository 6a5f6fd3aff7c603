// Two entry points cannot share a name.
// RUN: k o=zeros:1 --threads 1
// ERROR: error: there is already an entry point named 'k'
#include <metal_stdlib>
using namespace metal;

kernel void k(device int* o) {}
[[host_name("k")]] kernel void other(device int* o) {}
