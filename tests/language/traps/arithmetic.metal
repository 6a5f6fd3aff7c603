// Arithmetic at its edges.
// RUN: traps shifts=zeros:4 quotients=zeros:2 any=zeros:3 saturated=zeros:5 edges=zeros:9 \
//   fused=zeros:2 tiny=zeros:2 n=32,33 s=0xABCD a=7,0,-2147483648,-1 x=3e9,nan,-1,300,128 \
//   y=nan,2.5,-0.25 z=0 f=1.000244140625,1.00048828125 b=1,0x200 --threads 1 --math safe \
//   --expect shifts=1,0x40,2,0xABCD0000 --expect quotients=-1,42 \
//   --expect saturated=2147483647,0,0,255,127 --expect edges=1,1,2,0,3,2,0.75,16,32 \
//   --expect fused=0,5.9604644775390625e-8 --expect tiny=0.5,1
// RUN: t23 o=zeros:3 x=3,100,-inf --threads 1 --math fast --tolerance 1e-6 --expect o=3,0,1
// RUN: t24 o=zeros:2 x=1.000244140625,1.00048828125 --threads 1 --math fast \
//   --expect o=0,5.9604644775390625e-8
#include <metal_stdlib>
using namespace metal;

// A shift's count wraps at the width of the promoted operand.
void t19(device uint* o, constant uint* n, constant ushort* s) {
  o[0] = 1u << n[0];
  o[1] = 0x80u >> n[1];
  o[2] = uint(1ul << (n[1] + 32));
  o[3] = s[0] << 16;
}

// Integer division never traps.
void t20(device int* o, device int* any, constant int* a) {
  any[0] = a[0] / a[1];
  any[1] = a[0] % a[1];
  any[2] = a[2] / a[3];
  o[0] = -a[0] % 2;
  o[1] = 42;
}

// A cast from float to integer saturates, and NaN gives 0.
void t21(device long* o, constant float* x) {
  o[0] = int(x[0]);
  o[1] = int(x[1]);
  o[2] = uint(x[2]);
  o[3] = uchar(x[3]);
  o[4] = char(x[4]);
}

// min, max and clamp drop NaN.
void t22(device float* o, constant float* x, constant ushort& z) {
  o[0] = max(x[0], 1.0f);
  o[1] = min(1.0f, x[0]);
  o[2] = precise::clamp(x[0], 2.0f, 3.0f);
  o[3] = sign(x[0]);
  o[4] = round(x[1]);
  o[5] = rint(x[1]);
  o[6] = fract(x[2]);
  o[7] = clz(z);
  o[8] = ctz(uint(z));
}

// A subnormal half keeps its value, and a subnormal float its bits.
void t25(device float* o, constant uint* b) {
  float f = as_type<float>(b[0]);
  half h = as_type<half>(ushort(b[1]));
  o[0] = h * 16384.0h;
  o[1] = as_type<uint>(f);
}

void unfused(device float* o, constant float* x) {
#pragma clang fp contract(off)
  o[0] = x[0] * x[0] - x[1];
  o[1] = fma(x[0], x[0], -x[1]);
}

kernel void traps(device uint* shifts, device int* quotients, device int* any,
                  device long* saturated, device float* edges, device float* fused,
                  device float* tiny, constant uint* n, constant ushort* s, constant int* a,
                  constant float* x, constant float* y, constant ushort& z, constant float* f,
                  constant uint* b) {
  t19(shifts, n, s);
  t20(quotients, any, a);
  t21(saturated, x);
  t22(edges, y, z);
  unfused(fused, f);
  t25(tiny, b);
}

// Infinities survive fast math.
kernel void t23(device float* o, constant float* x) {
  float m = max(-INFINITY, x[0]);
  o[0] = m;
  o[1] = exp(x[2] - m);
  o[2] = precise::tanh(x[1]);
}

// Pragmas overrule the math mode.
#pragma METAL fp math_mode(safe)
#pragma METAL fp contract(off)
kernel void t24(device float* o, constant float* x) {
  o[0] = x[0] * x[0] - x[1];
  o[1] = fma(x[0], x[0], -x[1]);
}
