// A method needs the access that the specification gives it.
#include <metal_stdlib>
using namespace metal;

// RUN: k -DACCESS=read '-DCALL=write(0, uint2(0))' t=1x1 --threads 1
// ERROR: needs access::write or access::read_write
// ERROR: access.metal:18
// RUN: k -DACCESS=write '-DCALL=read(uint2(0))' t=1x1 --threads 1
// ERROR: cannot be read
// RUN: k -DACCESS=read_write '-DCALL=sample(sampler(), 0)' t=1x1 --threads 1
// ERROR: needs access::sample
// RUN: k -DACCESS=read_write '-DCALL=atomic_load(uint2(0))' t=1x1 --threads 1
// ERROR: int or uint
// RUN: k -DACCESS=sample '-DCALL=calculate_clamped_lod(sampler(), 0)' t=1x1 --threads 1
// ERROR: derivatives
// RUN: k -DACCESS=sample '-DCALL=read(float2(0))' t=1x1 --threads 1
// ERROR: no matching member function
kernel void k(texture2d<float, access::ACCESS> t) { t.CALL; }
