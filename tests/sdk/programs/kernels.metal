#include <metal_stdlib>
using namespace metal;

#ifndef STEP
#define STEP 1
#endif

constant float scale [[function_constant(0)]];
constant int2 shift [[function_constant(1)]];
constant bool has_extra [[function_constant(2)]];

kernel void add(device int* x, constant int& amount, uint i [[thread_position_in_grid]]) {
  x[i] += amount * STEP;
}

kernel void append(device int* x, constant int& digit) { x[0] = 10 * x[0] + digit; }

kernel void copy(device const int* from, device int* to, uint i [[thread_position_in_grid]]) {
  to[i] = from[i];
}

kernel void count(device atomic_int* x) { atomic_fetch_add_explicit(x, 1, memory_order_relaxed); }

kernel void special(device float* x, device const float* extra, constant float& more) {
  x[0] = scale;
  x[1] = shift.x - shift.y;
  if (has_extra) x[2] = extra[0] + more;
}

kernel void reverse(device int* x, threadgroup int* tile, uint i [[thread_index_in_threadgroup]]) {
  tile[i] = x[i];
  threadgroup_barrier(mem_flags::mem_threadgroup);
  x[i] = tile[3 - i];
}

kernel void fail(device int* x) { assert(x[0] == 1); }

kernel void speak(constant int& number) { os_log_default.log("number %d", number); }

kernel void shade(texture2d<float> in, texture2d<float, access::write> out, sampler how,
                  uint2 at [[thread_position_in_grid]]) {
  out.write(in.sample(how, (float2(at) + 0.5) / float2(out.get_width(), out.get_height())), at);
}

struct Arguments {
  device const int* inputs[2] [[id(3)]];
  float4 factor [[id(7)]];
  texture2d<float> picture [[id(9)]];
  sampler how [[id(10)]];
};

kernel void gather(constant Arguments& arguments, device float* out) {
  out[0] = arguments.inputs[0][0] + arguments.inputs[1][0] * arguments.factor.y +
           arguments.picture.sample(arguments.how, float2(0.5)).x;
}

kernel void look_back(device int* x) { x[-1] = x[-2]; }
