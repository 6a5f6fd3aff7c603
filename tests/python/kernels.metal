// The kernels that the tests of the native interface share.
#include <metal_stdlib>
using namespace metal;

kernel void saxpy(device const float* x, device float* y, constant float& a,
                  uint i [[thread_position_in_grid]]) {
  y[i] += a * x[i];
}

kernel void widen(device const bfloat* x, device bfloat* y, uint i [[thread_position_in_grid]]) {
  y[i] = bfloat(2.0f * float(x[i]));
}

kernel void numbers(device long* integers, device float* floats, constant char& c, constant uint& u,
                    constant ulong& ul, constant bool& b, constant half& h, constant bfloat& bf) {
  integers[0] = c, integers[1] = u, integers[2] = long(ul), integers[3] = b;
  floats[0] = h, floats[1] = float(bf);
}

struct Inner {
  short id;
  float3 position;
};

struct Outer {
  char flag;
  Inner inner[2];
  float2x2 turn;
};

kernel void layouts(device float* out, constant Outer& outer, constant float3* points,
                    constant int* table) {
  out[0] = outer.flag, out[1] = outer.inner[1].id, out[2] = outer.inner[1].position.z;
  out[3] = outer.turn[1][0], out[4] = points[1].y, out[5] = table[table[0]];
}

kernel void advance(device Inner* items, uint i [[thread_position_in_grid]]) {
  items[i].position += float(items[i].id);
  items[i].id += 1;
}

struct Pointers {
  device const float* source;
  device float* target;
};

kernel void follow(constant Pointers& p, uint i [[thread_position_in_grid]]) {
  p.target[i] = -p.source[i];
}

kernel void group_sums(device const int* x, device int* sums, threadgroup int* scratch,
                       uint i [[thread_position_in_grid]],
                       uint lane [[thread_position_in_threadgroup]],
                       uint width [[threads_per_threadgroup]],
                       uint group [[threadgroup_position_in_grid]]) {
  scratch[lane] = x[i];
  threadgroup_barrier(mem_flags::mem_threadgroup);
  if (lane != 0) return;
  int sum = 0;
  for (uint k = 0; k < width; k++) sum += scratch[k];
  sums[group] = sum;
}

constant float2 scale [[function_constant(0)]];
constant bool has_bias [[function_constant(1)]];

kernel void scaled(device float* out, constant float& bias [[function_constant(has_bias)]]) {
  out[0] = scale.x * scale.y + (has_bias ? bias : 0.0f);
}

// It writes through a pointer that it declares const, as some of ggml's kernels do.
kernel void raw(device const char* first, device const char* second, device int* seen) {
  *(device int*)first = 7;
  *seen = *(volatile device const int*)second;
}
