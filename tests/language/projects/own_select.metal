// A template named select whose mask comes first, as in Cycles: overload resolution must pass over
// the library one (C++ rules).
// RUN: k o=1,2,3 --threads 1 --expect o=-1,2,3
#include <metal_stdlib>
using namespace metal;

template <class Mask>
float3 select(Mask keep, float3 yes, float3 no) {
  return metal::select(no, yes, bool3(keep));
}
kernel void k(device float3* o) { o[0] = select(o[0] > 1.0f, o[0], float3(-1)); }
