// Each writes one mip level, by sampling the one before at the centre of each texel. `from` and
// `to` are one texture.
#include <metal_stdlib>
using namespace metal;

constexpr sampler blend(filter::linear, mip_filter::nearest);

kernel void halve_slices(texture2d_array<float> from, texture2d_array<float, access::write> to,
                         constant uint& lod, uint3 at [[thread_position_in_grid]],
                         uint3 size [[threads_per_grid]]) {
  float2 centre = precise::divide(float2(at.xy) + 0.5f, float2(size.xy));
  to.write(from.sample(blend, centre, at.z, level(lod - 1)), at.xy, at.z, lod);
}

kernel void halve_volume(texture3d<float> from, texture3d<float, access::write> to,
                         constant uint& lod, uint3 at [[thread_position_in_grid]],
                         uint3 size [[threads_per_grid]]) {
  float3 centre = precise::divide(float3(at) + 0.5f, float3(size));
  to.write(from.sample(blend, centre, level(lod - 1)), at, lod);
}
