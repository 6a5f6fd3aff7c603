// Filters on textures. images.cl and images.cu have the same for the peers.
#include <metal_stdlib>
using namespace metal;

#define FILTER(name)                                                                   \
  kernel void name(texture2d<float> in, texture2d<float, access::write> out,           \
                   constant float4* numbers, uint2 at [[thread_position_in_grid]])

constexpr sampler nearest(coord::pixel);
constexpr sampler bilinear(filter::linear);

FILTER(color_matrix) {
  const float4 c = in.read(at);
  out.write(numbers[0] * c.r + numbers[1] * c.g + numbers[2] * c.b + numbers[3] * c.a, at);
}

FILTER(resize) {
  out.write(in.sample(bilinear, (float2(at) + 0.5f) / float2(out.get_width(), out.get_height())), at);
}

FILTER(turn) {
  const float2 p = float2(at) + 0.5f;
  out.write(in.sample(bilinear, numbers[0].xy * p.x + numbers[0].zw * p.y + numbers[1].xy), at);
}

static float4 blur(texture2d<float> in, constant float4* weights, uint2 at, float2 step) {
  float4 sum = 0;
  for (int i = -4; i <= 4; i++) sum += weights[i + 4].x * in.sample(nearest, float2(at) + 0.5f + step * i);
  return sum;
}

FILTER(blur_rows) { out.write(blur(in, numbers, at, float2(1, 0)), at); }

FILTER(blur_columns) { out.write(blur(in, numbers, at, float2(0, 1)), at); }
