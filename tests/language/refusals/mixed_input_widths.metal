// Apple wants the position inputs of a kernel all scalars or all vectors of one length
// (bledden/triton-msl#10).
// RUN: k o=zeros:4 --threads 1
// ERROR: scalar
#include <metal_stdlib>
using namespace metal;

kernel void k(device uint* o, uint group [[threadgroup_position_in_grid]],
              uint3 local [[thread_position_in_threadgroup]]) {
  o[0] = group + local.x;
}
