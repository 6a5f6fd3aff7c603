// The kernels of texture_cases.c.
#include <metal_stdlib>
using namespace metal;

kernel void next(texture2d<uint, access::read> in [[texture(0)]],
                 texture2d<uint, access::write> out [[texture(3)]],
                 uint2 at [[thread_position_in_grid]]) {
  out.write(in.read(at) + 1, at);
}

kernel void pick(texture2d<float> image [[texture(0)]], sampler how [[sampler(2)]],
                 device float4* out [[buffer(0)]]) {
  out[0] = is_null_texture(image) ? -1 : image.sample(how, float2(0.625, 0.5));
}

struct Material {
  texture2d<float> image;
  sampler how;
  texture2d<float, access::write> result;
};

kernel void shade(constant Material& material [[buffer(0)]]) {
  material.result.write(material.image.sample(material.how, float2(0.625, 0.5)), uint2(0));
}
