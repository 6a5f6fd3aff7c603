#include <metal_stdlib>
using namespace metal;

kernel void copy(texture2d<float, access::read> in, texture2d<float, access::write> out,
                 uint2 at [[thread_position_in_grid]]) {
  out.write(in.read(at), at);
}

kernel void look(texture3d<float, access::read> in, device float4* out) {
  *out = in.read(uint3(2, 1, 0));
}
