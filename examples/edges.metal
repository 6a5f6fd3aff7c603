// Blurs a picture, and finds its edges. Each kernel has a thread for each texel that it writes.
//
//   galvan run examples/edges.metal blur in=examples/shapes.png out=like:in --save out=soft.png
//   galvan run examples/edges.metal edges in=soft.png out=like:in --save out=edges.png
#include <metal_stdlib>
using namespace metal;

// Coordinates count texels, and those outside the picture give the nearest that is inside.
constexpr sampler smooth(coord::pixel, filter::linear, address::clamp_to_edge);

// A 5 x 5 binomial filter. Its weights on each axis are 1, 4, 6, 4 and 1, and one linear sample
// takes each outer pair.
kernel void blur(texture2d<float> in, texture2d<float, access::write> out,
                 uint2 at [[thread_position_in_grid]]) {
  const float3 offsets = {-1.2, 0, 1.2}, weights = float3(5, 6, 5) / 16;
  float4 sum = 0;
  for (int y = 0; y < 3; y++) {
    for (int x = 0; x < 3; x++) {
      const float2 position = float2(at) + 0.5 + float2(offsets[x], offsets[y]);
      sum += weights[x] * weights[y] * in.sample(smooth, position);
    }
  }
  out.write(sum, at);
}

// Sobel's filter, from the means of the four squares of texels that hold this one.
kernel void edges(texture2d<float> in, texture2d<float, access::write> out,
                  uint2 at [[thread_position_in_grid]]) {
  const auto mean = [&](int x, int y) { return in.sample(smooth, float2(at) + float2(x, y)).rgb; };
  const float3 falling = mean(1, 1) - mean(0, 0), rising = mean(1, 0) - mean(0, 1);
  const float3 across = 4 * (falling + rising), down = 4 * (falling - rising);
  out.write(float4(sqrt(across * across + down * down), 1), at);
}
