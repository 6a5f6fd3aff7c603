// The methods of each texture type, and textures as values.
#include <metal_stdlib>
using namespace metal;

// RUN: sizes a=7 b=5x3 c=mipmapped:9x4x2 d=4x4x12 e=6x2x3 f=11 o=zeros:12 --threads 1 \
//      --expect o=7,3,9,4,2,4,2,1,2,3,11,1
kernel void sizes(texture1d<float> a, texture1d_array<half> b, texture3d<float> c,
                  texturecube_array<float> d, depth2d_array<float> e, texture_buffer<uint> f,
                  device uint* o) {
  const uint sizes[] = {a.get_width(),   b.get_array_size(),     c.get_width(),  c.get_height(),
                        c.get_depth(),   c.get_num_mip_levels(), c.get_width(2), c.get_depth(3),
                        d.get_array_size(), e.get_array_size(),  f.get_width(),  a.get_num_mip_levels()};
  for (uint i = 0; i < 12; i++) o[i] = sizes[i];
}

// RUN: outside t=r8Uint:2x1x2:1,2,3,4 o=zeros:6 --threads 1 --expect t=1,2,3,4 \
//      --expect o=4,0,0,1,0,0,0,1,0,0,0,1,0,0,0,1,0,0,0,1,0,0,0,1
kernel void outside(texture2d_array<uint, access::read_write> t, device uint4* o) {
  t.write(9, uint2(2, 0), 0);
  t.write(9, uint2(0, -1), 0);
  t.write(9, uint2(0, 0), 2);
  t.write(9, uint2(0, 0), 0, 1);
  t.fence();
  o[0] = t.read(ushort2(1, 0), 1);
  o[1] = t.read(uint2(2, 0), 0);
  o[2] = t.read(uint2(0, 1), 0);
  o[3] = t.read(uint2(0, 0), 2);
  o[4] = t.read(uint2(0, 0), 0, 1);
  o[5] = t.read(uint2(1u << 31), 1u << 31, 1u << 31);
}

// RUN: fenced t=rgba8Unorm:1x1 o=zeros:1 --threads 1 --expect o=0.2,1,0,0.50196078 --tolerance 1e-6
kernel void fenced(texture2d<float, access::read_write> t, device float4* o) {
  t.write(float4(0.2, 7, -1, 0.5), uint2(0));
  t.fence();
  *o = t.read(uint2(0));
}

// RUN: faces t=r32Float:iota:1x1 o=zeros:6 --threads 6 --expect o=0,1,2,3,4,5
kernel void faces(texturecube<float> t, device float* o, uint i [[thread_position_in_grid]]) {
  float3 towards = 0.25;
  towards[i / 2] = i % 2 ? -1 : 1;
  o[i] = t.sample(sampler(), towards).x;
}

// RUN: count bins=r32Uint:4x1 least=r32Sint:1:0 --threads 1000 --expect bins=250,250,250,250 \
//      --expect least=-999
kernel void count(texture2d<uint, access::read_write> bins,
                  texture_buffer<int, access::read_write> least, uint i [[thread_position_in_grid]]) {
  bins.atomic_fetch_add(uint2(i % 4, 0), 1);
  bins.atomic_fetch_add(uint2(4, 0), 1);
  least.atomic_fetch_min(0u, -int(i));
}

// RUN: swap t=r32Uint:1x1:5 o=zeros:3 --threads 1 --expect o=5,7,8 --expect t=8
kernel void swap(texture2d<uint, access::read_write> t, device uint* o) {
  o[0] = t.atomic_exchange(uint2(0), 7).x;
  uint4 expected = 6;
  t.atomic_compare_exchange_weak(uint2(0), &expected, 0);
  o[1] = expected.x;
  while (!t.atomic_compare_exchange_weak(uint2(0), &expected, 8)) {
  }
  o[2] = t.atomic_load(uint2(0)).x;
}

struct Source {
  texture2d<float> image;
  float red(sampler s) const { return image.sample(s, 0.5).x; }
};

constant constexpr sampler blend(mag_filter::linear, min_filter::linear);

// RUN: chosen a=r8Unorm:2x1:0,255 b=r32Float:2x1:4,8 'given={"filter": "nearest"}' o=zeros:4 \
//      --threads 4 --expect o=0.5,6,1,8 --tolerance 1e-4
kernel void chosen(texture2d<float> a, texture2d<float> b, sampler given, device float* o,
                   uint i [[thread_position_in_grid]]) {
  o[i] = Source{i % 2 ? b : a}.red(i < 2 ? blend : given);
}

// RUN: listed 'layers[0]=r32Float:1x1:3' 'layers[1]=r16Float:1x1:4' texture5=r8Unorm:1x1:255 \
//      o=zeros:3 --threads 3 --expect o=3,4,1
kernel void listed(array<texture2d<float, access::read>, 3> layers [[texture(3)]], device float* o,
                   uint i [[thread_position_in_grid]]) {
  o[i] = layers[i].read(uint2(0)).x;
}

struct Bundle {
  texture2d<float> image;
  sampler how;
};

// RUN: held 'bundle={"image": "&a", "how": "&s"}' a=r16Float:2x1:4,8 s=filter::linear o=0 \
//      --threads 1 --expect o=6
kernel void held(constant Bundle& bundle, texture2d<float> a, sampler s, device float* o) {
  *o = bundle.image.sample(bundle.how, 0.5).x;
}

// A last scalar fills what a constructor's other arguments leave.
// RUN: padded in=rg32Float:1x1:2,3 out=rgba32Float:like:in --expect out=2,3,7,7
kernel void padded(texture2d<float, access::read> in, texture2d<float, access::write> out) {
  out.write(float4(in.read(uint2(0)).xy, 7), uint2(0));
}

// RUN: padded in=r8Uint:1x1 out=1x1
// ERROR: argument 'in' is 'texture2d<float, access::read>' but the texture holds r8Uint
// RUN: padded in=1x1x1 out=1x1
// ERROR: WIDTHxHEIGHT
// RUN: padded in=bc1_rgba:4x4 out=1x1
// ERROR: compressed
// RUN: chosen a=1x1 b=1x1 o=zeros:4 --threads 4
// ERROR: given
// RUN: chosen a=1x1 b=1x1 'given={"filter": "smooth"}' o=zeros:4 --threads 4
// ERROR: nearest
// RUN: chosen a=1x1 b=1x1 given=coord::pixel,address::repeat o=zeros:4 --threads 4
// ERROR: pixel
