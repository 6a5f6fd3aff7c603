// Built-in inputs: as parameters, in a struct, and at program scope. The last thread reports.
// RUN: test o=zeros:20 k=7 --groups 2,3 --group-size 8,5 --expect o=15,14,7,4,1,2,16,15,40,40,\
//   6,39,7,1,2,2,32,3,9,17
#include <metal_stdlib>
using namespace metal;

struct Place {
  uint2 in_group [[thread_position_in_threadgroup]];
  ushort2 group [[threadgroup_position_in_grid]];
};
struct Inputs {
  Place place;
  uint2 grid [[threads_per_grid]];
  constant uint& k [[buffer(3)]];
};
uint2 position [[thread_position_in_grid]];
ushort lane [[thread_index_in_simdgroup]];
typedef device uint* Output;

uint read_lane() { return lane; }

kernel void test(Output o, Inputs inputs, const uint2 size [[threads_per_threadgroup]],
                 ushort2 full [[dispatch_threads_per_threadgroup]],
                 uint2 groups [[threadgroups_per_grid]], uint index [[thread_index_in_threadgroup]],
                 uint simdgroup [[simdgroup_index_in_threadgroup]],
                 uint simdgroups [[simdgroups_per_threadgroup]],
                 uint all_simdgroups [[dispatch_simdgroups_per_threadgroup]],
                 uint width [[threads_per_simdgroup]], uint in_quad [[thread_index_in_quadgroup]],
                 uint quad [[quadgroup_index_in_threadgroup]],
                 uint quads [[quadgroups_per_threadgroup]]) {
  if (any(position + 1 != inputs.grid.xy)) return;
  uint seen[] = {position.x,
                 position.y,
                 inputs.place.in_group.x,
                 inputs.place.in_group.y,
                 inputs.place.group.x,
                 inputs.place.group.y,
                 inputs.grid.x,
                 inputs.grid.y,
                 size.x * size.y,
                 uint(full.x * full.y),
                 groups.x * groups.y,
                 index,
                 read_lane(),
                 simdgroup,
                 simdgroups,
                 all_simdgroups,
                 width,
                 in_quad,
                 quad,
                 quads + inputs.k};
  for (uint value : seen) *o++ = value;
}
