#version 450
// GLSL's float functions, vectors and matrices.
layout(local_size_x = 32) in;
layout(binding = 0) readonly buffer Inputs { vec4 inputs[]; };
layout(binding = 1) writeonly buffer Rows { vec4 rows[][64]; };

void main() {
  uint i = gl_GlobalInvocationID.x, row = 0;
  vec4 a = inputs[i], b = inputs[63 - i], positive = abs(a) + 0.5;
  mat3 m = mat3(a.xyz, b.yzw, a.wzx) + mat3(8.0);
  rows[row++][i] = vec4(sin(a.x), cos(a.y), atan(a.z, a.w), tanh(a.x));
  rows[row++][i] = vec4(exp(a.x), log(positive.y), pow(positive.z, b.w), inversesqrt(positive.w));
  rows[row++][i] = vec4(mod(a.x * 3.0, positive.y), fract(a.y), sign(a.z), roundEven(a.w * 4.0));
  rows[row++][i] = vec4(radians(a.x), degrees(a.y), ldexp(a.z, 3), trunc(a.w * 3.0));
  rows[row++][i] = mix(clamp(a, -0.5, 0.5), smoothstep(-1.0, 1.0, b), step(a, b));
  rows[row++][i] = mix(a, b, lessThan(a, b));
  rows[row++][i] = vec4(cross(a.xyz, b.xyz), dot(a, b));
  rows[row++][i] = vec4(reflect(a.xyz, normalize(b.xyz)), distance(a, b));
  rows[row++][i] = vec4(m * b.xyz, determinant(m));
  rows[row++][i] = vec4(b.xyz * transpose(inverse(m)), (m * m)[1][2]);
  rows[row++][i] = outerProduct(a, b)[2];
  rows[row++][i] = unpackUnorm4x8(floatBitsToUint(a.x));
  rows[row++][i] = vec4(unpackHalf2x16(packHalf2x16(floor(a.xy * 64.0))), ivec2(b.xy * 10.0));
}
