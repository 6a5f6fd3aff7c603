// A kernel runs if it calls no method that samples, as in Cycles.
// RUN: k o=3 --threads 1 --expect o=6
#include <metal_stdlib>
using namespace metal;

constexpr sampler nearest(filter::nearest);
struct Image {
  texture2d<float> pixels;
};
struct Context {
  device void* images;
  float fetch(float2 at) { return ((device Image*)images)->pixels.sample(nearest, at).x; }
  float twice(float x) { return 2 * x; }
};
kernel void k(device float* o) {
  Context c{nullptr};
  o[0] = c.twice(o[0]);
}
