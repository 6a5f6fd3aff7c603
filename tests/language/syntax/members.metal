// Swizzles, initializers and structs, in forms that plain C++ lacks.
// RUN: test o=zeros:2 v=1,2,3,4 --threads 1 --math safe --expect o=13,0
#include "check.h"

struct Pixel {
  float3 rgb;
  float2 xy;
  float zw() const { return 5; }
};
struct Options {
  int first;
  float2 second;
  int list[3];
  half last;
};
typedef struct {
  union {
    struct {
      half low;
      half high;
    };
    half2 both;
  };
  uchar tail[4];
} Block;
struct Unaligned {
  ushort first;
  uchar bytes[4];
};
struct Named {
  Named(half x) : part(x) {}
  union {
    struct {
      half part;
    };
    ushort bits;
  };
};
struct Twice {
  template <class T>
  T operator()(T x) {
    return x + x;
  }
  template <>
  bool operator()(bool x) {
    return !x;
  }
};
struct Half {
  template <class T>
  T of(T x) {
    return x / 2;
  }
  template <>
  bool of(bool x) {
    return x;
  }
};
struct Pair {
  int value;
  constexpr Pair(int x) thread : value(x) {}
  constexpr Pair(int y) constant : value(y) {}
  constexpr Pair(int z) device : value(z) {}
};
struct Complex {
  template <class T>
  Complex(T x) : real(x) {}
  float real;
};
int which(float x) { return 1; }
int which(bfloat x) { return 2; }
int which(Complex x) { return 3; }
constant Options defaults = {.first = 3, .last = 2};
#define ADD(target, amount) ((target) += (amount))
template <class V>
V reversed(V v) {
  return v.yx;
}

kernel void test(device int* o, device float4* v) {
  float4 a = *v;
  a.zw.yx = a.xy;
  CHECK(all(a == float4(1, 2, 2, 1)));
  a.wzy.x = 7;
  ADD(a.xz, 10);
  ++a.yw;
  CHECK(all(a == float4(11, 3, 12, 8)));
  v->xzy = v->zyx;
  v[0].ba -= 1;
  CHECK(all(*v == float4(3, 1, 1, 3)));
  CHECK(all((a + 1).xxyy == float4(12, 12, 4, 4)) && all(reversed(int2(1, 2)) == int2(2, 1)));
  CHECK(a.wzyx[1] == 12 && all((int2)a.zw == int2(12, 8)));

  Pixel pixel = {a.rgb, a.xy};
  thread Pixel* pointer = &pixel;
  pixel.rgb.xy = pointer->xy.yx;
  a.xy = 0;
  CHECK(all(pixel.rgb == float3(3, 11, 12)) && pixel.zw() == 5 && all(a.rgb == float3(0, 0, 12)));

  int n = int(a.w);
  Options options = {.last = 1, .list = {n, 2}, .second = {4, 5}};
  CHECK(options.first == 0 && options.second.y == 5 && options.list[0] == 8 &&
        options.list[2] == 0 && options.last == 1);
  CHECK((Options){.first = n}.first == 8 && Options{.last = 3}.last == 3 && defaults.last == 2);
  CHECK(((float2){a.z, 1}).yx.y == 12);
  float filled[6] = {[1 ... 3] = a.z, [5] = 2};
  CHECK(filled[0] == 0 && filled[1] == 12 && filled[3] == 12 && filled[4] == 0 && filled[5] == 2);

  device Unaligned* unaligned = (device Unaligned*)v;
  *unaligned = {0, {1, 2, 3, 4}};
  CHECK(*((device const uint*)unaligned->bytes) == 0x04030201);

  Block block;
  block.both = half2(1, 2);
  CHECK(block.high == 2 && which(block.low) == 1 && which(1.0bf) == 2 && sizeof(Block) == 8 &&
        Named(1).bits == 0x3c00);
  CHECK(Twice()(n) == 16 && Twice()(false) && Pair(n).value == 8 && Half().of(true));
}
