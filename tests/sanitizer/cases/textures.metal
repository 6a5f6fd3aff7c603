// Races on texels, texels that nothing wrote, and textures of the wrong kind.
#include <metal_stdlib>
using namespace metal;

// run: t=8x8 --group-size 4,4
kernel void smear(texture2d<half, access::read_write> t, uint2 at [[thread_position_in_grid]]) {
  t.write(t.read(at + uint2(1, 0)), at);  // finds: smear data-race
}

// run: in=8x8 out=&in
kernel void in_place(texture2d<float> in, texture2d<float, access::write> out,
                     uint2 at [[thread_position_in_grid]]) {
  out.write(in.sample(sampler(filter::linear), float2(at) / 8), at);  // finds: in_place data-race
}

// run: in=8x8 out=&in --threads 9,9
kernel void own_texel(texture2d<float> in, texture2d<float, access::write> out,
                      uint2 at [[thread_position_in_grid]]) {
  out.write(in.sample(sampler(filter::linear, address::clamp_to_zero), (float2(at) + 0.5) / 8), at);
}

// run: t=r8Uint:8x8 --group-size 8,8
kernel void after_a_barrier(texture2d<uint, access::read_write> t,
                            uint2 at [[thread_position_in_grid]]) {
  const uint4 other = t.read(7 - at);
  threadgroup_barrier(mem_flags::mem_texture);
  t.write(other, at);
}

// run: t=r32Uint:1x1 --threads 100
kernel void counted(texture2d<uint, access::read_write> t) { t.atomic_fetch_add(uint2(0), 1); }

// run: t=empty:4x4 o=zeros:1 --threads 1
kernel void unwritten(texture2d<float, access::read_write> t, device float4* o) {
  t.write(1, uint2(1, 2));
  t.fence();
  *o = t.read(uint2(1, 2));
  *o += t.read(uint2(2, 1));  // finds: unwritten uninitialized
}

struct Held {
  texture2d<float> image;
};

// run: 'held={"image": "&t"}' t=r8Uint:1x1 o=zeros:1 --threads 1
kernel void misfit(constant Held& held, texture2d<uint> t, device float4* o) {
  *o = held.image.read(uint2(0));  // finds: misfit texture-type
}
