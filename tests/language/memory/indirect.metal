#include <metal_stdlib>
using namespace metal;

// RUN: loaded_index v=1,2,3,4 i=1 o=zeros:2 --threads 1 --expect o=14,2
kernel void loaded_index(device const float4* v, device const int* i, device float* o) {
  o[0] = (v->zw + float2(10))[*i];
  o[1] = (*v)[*i];
}

struct Table {
  constant int* first;
  constant int* second;
};

// RUN: stored_constant_pointers numbers=5,6,7 skip=8 table=zeros:1 o=zeros:1 --threads 1 --expect o=42
kernel void stored_constant_pointers(constant int* numbers, constant uint* skip, device Table* table,
                                     device int* o) {
  *table = {numbers, numbers + 1};
  threadgroup_barrier(mem_flags::mem_device);
  *o = *(constant int*)((constant char*)table->first + *skip) * *table->second;
}
