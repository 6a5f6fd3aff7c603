// Methods for the ray_data, object_data and threadgroup_imageblock spaces (specification 4) are
// never called here; metal-float64 declares such sets.
// RUN: k o=0 --threads 1 --expect o=4
#include <metal_stdlib>
using namespace metal;

struct Box {
  int v;
  int get() const thread { return v; }
  int get() const threadgroup_imageblock { return v; }
  int get() const ray_data { return v; }
  int get() const object_data { return v; }
};
kernel void k(device int* o) { *o = Box{4}.get(); }
