// The rules of this folder's other files, in the other forms that they take.
// RUN: divides o=zeros:2 n=0,7,-1 --threads 1 --expect o=6,0
// RUN: saturates o=zeros:2 f=3e9,-5,nan,70000 --threads 1 --expect o=8,0
// RUN: orders o=zeros:2 --threads 1 --expect o=6,0
// RUN: flushes o=zeros:2 f=1e-40,1e-38,0.25 --threads 1 --math safe --expect o=5,0
// RUN: reduces_in_device_memory x=iota:32 --threads 32 --expect x=496,496,496,496,496,496,496,496,\
//   496,496,496,496,496,496,496,496,496,496,496,496,496,496,496,496,496,496,496,496,496,496,496,496
// RUN: leaves_in_turn o=zeros:4 go=1 --threads 4 --expect o=2,2,12,12
// RUN: returns_in_turn o=zeros:4 --threads 4 --expect o=0,0,2,2
// RUN: scans o=zeros:4 --threads 4 --debug --expect o=0,1,2,3
// RUN: falls_through o=zeros:4 --threads 4 --expect o=3,3,3,0
#include "../syntax/check.h"

struct Bits {
  int low : 12;
};

kernel void divides(device int* o, constant int* n) {
  int x = n[1];
  x /= n[0];
  CHECK(x == -1 && n[1] % n[0] == 7);
  CHECK(all(int2(n[1], 8) / int2(n[0], 2) == int2(-1, 4)));
  CHECK(long(n[1]) / n[0] == -1 && uint(n[1]) / n[0] == UINT_MAX);
  CHECK(INT_MIN / n[2] == INT_MIN && INT_MIN % n[2] == 0);
  Bits bits = {n[1]};
  bits.low %= n[0];
  CHECK(bits.low == 7);
  bits.low <<= 33 + n[0];
  CHECK(bits.low == 14);
}

short as_short(float x) { return x; }

kernel void saturates(device int* o, constant float* f) {
  CHECK(as_short(f[3]) == SHRT_MAX && as_short(f[2]) == 0);
  CHECK(all(uchar2(float2(f[0], f[1])) == uchar2(255, 0)));
  CHECK(all(int4(f[0], -f[0], f[2], f[1]) == int4(INT_MAX, INT_MIN, 0, -5)));
  uint scaled = 2;
  scaled *= f[1];
  CHECK(scaled == 0);
  CHECK(char(half(f[3])) == 127 && ushort(bfloat(f[0])) == USHRT_MAX);
  CHECK(long(f[0] * f[0] * f[0]) == LONG_MAX && ulong(f[1]) == 0 && long(f[2]) == 0);
  CHECK(decltype(scaled)(f[1]) == 0);
  CHECK(int(3e9f) == INT_MAX && uchar(300.0f) == 255);
}

struct Pair {
  int first, second;
  Pair(int a, int b) : first(a), second(b) {}
  Pair operator-(Pair other) const { return {first - other.first, 0}; }
};

kernel void orders(device int* o) {
  int n = 0;
  auto next = [&] { return ++n; };
  CHECK(Pair(next(), next()).first == 1);
  CHECK((Pair(next(), 0) - Pair(next(), 0)).first == -1);
  CHECK(all(int2(next(), next()) == int2(5, 6)));
  CHECK(next() % next() == 7);
  CHECK(pow(float(next() - 7), float(next() - 7)) > 7.9f && n == 10);
  CHECK((packed_int2(next()) - packed_int2(next())).x == -1);
}

kernel void flushes(device int* o, constant float* f) {
  CHECK(f[0] == 0 && !(f[0] > 0));
  CHECK(as_type<uint>(f[1] * 1.5f * f[2]) == 0);
  CHECK(f[0] * 1e30f == 0);
  CHECK(all(float4(f[0]) == 0));
  CHECK(half(f[2]) * 0x1p-20h == 0x1p-22h && half(f[2]) * 0x1p-20h != 0);
}

kernel void reduces_in_device_memory(device int* x, uint lane [[thread_index_in_simdgroup]]) {
  for (uint step = 16; step; step /= 2) x[lane] += x[lane ^ step];
}

// All lanes that reach the inner test take it alike, but they reach it in different turns.
kernel void leaves_in_turn(device int* o, constant bool& go,
                           uint lane [[thread_index_in_simdgroup]]) {
  for (uint turn = 0;; turn++) {
    if (turn == lane / 2) {
      o[lane] = 10 * turn + simd_sum(1);
      if (go) break;
    }
  }
}

kernel void returns_in_turn(device int* o, uint lane [[thread_index_in_simdgroup]]) {
  for (uint turn = 0; turn < 4; turn++) {
    if (turn != lane / 2) continue;
    o[lane] = simd_broadcast_first(simd_is_first() ? lane : 9);
    return;
  }
}

kernel void scans(device int* o, uint lane [[thread_index_in_simdgroup]]) {
  o[lane] = simd_prefix_exclusive_sum(1);
}

kernel void falls_through(device int* o, uint lane [[thread_index_in_simdgroup]]) {
  int one = 0;
  switch (lane) {
    case 0: one++;
    case 1: one |= 1;
    case 2: o[lane] = simd_sum(one | 1);
  }
}
