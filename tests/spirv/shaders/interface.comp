#version 450
// Two sets, push constants, run-time lengths, and specialization constants that size the workgroup
// and its memory. Each workgroup reverses its part of `values`.
layout(local_size_x = 8, local_size_x_id = 4) in;
layout(constant_id = 1) const float gain = 2.0;
layout(constant_id = 2) const bool negate = false;
layout(constant_id = 7) const int shift = 0;

layout(set = 0, binding = 5) readonly buffer Source { float values[]; };
layout(set = 2, binding = 1) buffer Target { uint lengths[2]; float results[]; } target;
layout(set = 2, binding = 0) uniform Settings { float bias; } settings;
layout(push_constant) uniform Push { float scale; } push;

shared float tile[gl_WorkGroupSize.x];

void main() {
  uint i = gl_GlobalInvocationID.x;
  tile[gl_LocalInvocationIndex] = i < values.length() ? values[i] : 0.0;
  barrier();
  float value = tile[gl_WorkGroupSize.x - 1 - gl_LocalInvocationIndex] * gain * push.scale;
  if (i < target.results.length()) target.results[i] = (negate ? -value : value) + settings.bias + shift;
  if (i == 0) target.lengths = uint[](values.length(), target.results.length());
}
