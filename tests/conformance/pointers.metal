// Apart from the other kernels, because a device without addresses may refuse the whole library.
#include <metal_stdlib>
using namespace metal;

struct Link {
  device uint* words;
};

kernel void follow(constant Link& link, uint i [[thread_position_in_grid]]) { link.words[i] += i; }
