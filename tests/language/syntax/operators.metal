// Division, shifts, casts and `?:`, whose rewrites must leave everything else as it was.
// RUN: test o=zeros:2 n=0,33,-1,7 x=3e9,nan,-5,2.5 h=1,2048 --threads 1 --math safe --expect \
//   o=27,0
#include "check.h"

struct Bits {
  using Byte = uchar;
  uint low : 4;
  uint high : 12;
};
struct Ratio {
  int over, under;
};
Ratio operator/(Ratio a, int b) { return {a.over, a.under * b}; }
struct Sink {
  int sum;
  thread Sink& operator<<(int x) {
    sum += x;
    return *this;
  }
};
enum Size { Four = 4 };
template <int N>
struct Box {
  static constant constexpr int value = N;
};
template <class T>
struct Outer {
  T inner;
};
template <class To>
To cast_in_three_ways(float x) {
  return To(x) == (To)x && To(x) == static_cast<To>(x) ? To(x) : To(1);
}
template <class... T>
int shift_all(T... n) {
  return (1 << ... << n);
}
void bump(thread int& x) { x++; }
thread half& larger(thread half& a, thread half& b) { return a > b ? a : b; }
constant int twelve = 12;
constant int third = twelve / Box<3>::value;

kernel void test(device int* o, constant int* n, constant float* x, constant half* h) {
  int zero = n[0], big = n[1], minus = n[2], seven = n[3];
  CHECK(100 / seven * 2 % seven == 0);
  CHECK(2 * 50 / seven / 2 == 7);
  CHECK((uint)-seven / Four == 1073741822);
  CHECK((seven)-8 / Four == 5);
  CHECK(-seven / minus == 7 && seven % minus == 0);
  CHECK(x[3] / seven == 2.5f / 7.0f && seven / x[3] == 2.8f);
  CHECK(all(int2(8, 9) / seven == 1) && all(14 / int2(seven, 2) == int2(2, 7)));
  CHECK((Ratio{1, 2} / seven).under == 14);
  int sized[twelve / third];
  CHECK(sizeof(sized) == 12 && Box<twelve / third>::value == 3 &&
        Box<(twelve >> third)>::value == 0);
  int q = 70;
  q /= seven - 2;
  q %= seven + 1;
  CHECK(q == 6);
  q /= zero;
  CHECK((1 << big) == 2 && (1l << big) == 8589934592 && (-8 >> big) == -4 &&
        (1 << big - 2 + 1) == 1);
  CHECK((uchar(1) << 8 + zero) == 256 && (1u << 33) == 2 && shift_all(1, 2) == 8);
  uchar byte = 3;
  byte <<= big;
  CHECK(byte == 6);
  Bits bits = {15, 100};
  bits.high /= seven;
  bits.low >>= big - 32;
  CHECK(bits.high == 14 && bits.low == 7 && bits.high / bits.low == 2);
  Sink sink = {0};
  sink << seven << big;
  CHECK(sink.sum == 40);
  Outer<Outer<vec<int, 2>>> nested = {{int2(64, 1)}};
  CHECK(nested.inner.inner.x >> big == 32 && (zero < seven >> 1) && (seven < big) > zero);

  CHECK((int)x[0] == INT_MAX && (unsigned int)x[2] == 0 && static_cast<short>(x[0]) == 32767);
  CHECK((int)-x[0] == INT_MIN && (int)x[3] * 2 == 4 && (int)(x[3]) - 1 == 1 &&
        (int)(float)x[1] == 0);
  CHECK(cast_in_three_ways<uchar>(x[0]) == 255 && cast_in_three_ways<half>(x[3]) == 2.5h);
  CHECK(char(h[1]) == 127 && int8_t(-h[1]) == -128 && all(uint2(float2(x[2], x[1])) == 0));
  CHECK((uchar)(big * 10) == 74 && (bool)x[3] && (Bits::Byte)x[0] == 255 && sizeof(int) * 2 == 8);
  int(parenthesized) = 3;
  thread int(*row)[3] = &sized;
  CHECK(parenthesized == 3 && sizeof(*row) == 12);

  half a = h[0], b = h[1];
  CHECK(sizeof(zero ? a : 1) == 2 && sizeof(zero ? a : 1.0) == 4 &&
        sizeof(zero ? seven : 1.0h) == 2);
  CHECK((zero ? a : 2049) == 2048 && (zero ? a : 2049.0f) == 2049 &&
        (seven ? zero ? 0 : a : 5) == 1);
  CHECK(all((zero ? half2(3) : b) == 2048) && float(zero ? 0 : 1.5bf) == 1.5f);
  (zero ? a : b) = 3;
  thread half& picked = seven ? a : b;
  picked = 4;
  larger(a, b) = 9;
  CHECK(a == 9 && b == 3);
  int count = 0;
  zero ? bump(count) : bump(seven);
  thread int* none = zero ? &count : 0;
  CHECK(count == 0 && seven == 8 && !none && (zero ? bits.low : bits.high) == 14);
}
