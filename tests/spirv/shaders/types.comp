#version 450
// Integers of every width and halves, in each kind of storage.
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_shader_16bit_storage : require
layout(local_size_x = 16) in;

layout(binding = 0) buffer Bytes { int8_t bytes[]; };
layout(binding = 1) buffer Shorts { uint16_t shorts[]; };
layout(binding = 2) buffer Longs { int64_t longs[]; };
layout(binding = 3) buffer Halves { float16_t halves[]; };
layout(binding = 4) uniform Uniforms { float16_t half_value; uint16_t short_value; int8_t byte_value; } uniforms;
layout(push_constant) uniform Push { float16_t half_value; uint16_t short_value; int8_t byte_value; } push;

void main() {
  uint i = gl_GlobalInvocationID.x;
  bytes[i] = (bytes[i] * uniforms.byte_value + push.byte_value) >> 1;
  shorts[i] = (shorts[i] * uniforms.short_value + push.short_value) >> 1;
  longs[i] = longs[i] * 4000000007l + (longs[i] >> 3);
  halves[i] = halves[i] * uniforms.half_value + push.half_value;
}
