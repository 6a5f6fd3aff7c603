// What Apple's compiler takes, though C++17 does not.
// RUN: test o=zeros:2 n=0,1,2,3 --threads 1 --expect o=13,0
// STDERR: warning: nothing declares 'blockDim', so this assertion is ignored
#include "check.h"

extern "C" struct Sizes { uint count; };
extern "C" int one() { return 1; }

uint wrapped(uint x) { return x % 7; }
struct Residue {
  uint value;
  uint history[2];
  uint steps = 1;
  constexpr Residue() {}
  constexpr Residue(uint x) { value = x; }
  constexpr Residue(uint x, uint y) : value(wrapped(x)) { history[0] = y; }
  constexpr Residue operator+(Residue b) const { return wrapped(value + b.value); }
  constexpr Residue operator-() const { return 7 - value; }
  constexpr uint scaled(uint a, uint b) const { return value * a + b; }

  // Each only calls the `thread` overload on a copy.
  constexpr Residue operator+(Residue b) const device { return Residue(*this) + b; }
  constexpr Residue operator-() const device { return -Residue(*this); }
  constexpr uint scaled(uint x, uint y) const device { return Residue(*this).scaled(x, y); }
  Residue operator<<=(Residue b) { return value += b.value; }
};
constexpr uint never_constant(uint x) { return wrapped(x); }
constexpr int squared(int x) {
  int result, parts[2];
  if (x) {
    int copy;
    copy = x;
    parts[0] = copy;
  }
  result = parts[0] * x;
  return result;
}

template <class T>
static T pick(T x) {
  return x;
}
template <>
static float pick(float) {
  return 5;
}

// Specializations match though their integers have other types than the templates'.
template <size_t N, int M>
struct Grid {};
template <class T>
struct Rows : integral_constant<int, 0> {};
template <int N, unsigned M>
struct Rows<Grid<N, M>> : integral_constant<int, (N - 4 < 0) * N> {
  enum { columns = M };
};
template <class T>
constexpr constant int length_of = 0;
using metal::array;
template <class T, ushort N>
constexpr constant int length_of<array<T, N>> = N;
template <uint N>
constexpr constant int length_of<vec<float, N>> = N;
template <int N>
using Strip = Grid<N, 1>;
template <int N>
constexpr constant int length_of<Strip<N>> = N;
namespace other {
template <int N, short M>
struct Grid {};
template <int N>
struct Grid<N, 0> : integral_constant<int, N> {};
}  // namespace other
template <int N, int M>
constexpr constant int length_of<other::Grid<N, M>> = N* M;

struct Light {
  int power;
};
struct Scene {
  Light sun;
  Light Light;
};

typedef __attribute__((__ext_vector_type__(4))) unsigned char Bytes;

constant float2 directions[] = {float2(0), normalize(float2(3, 4)), sqrt(4.0f)};

kernel void test(device int* o, device uint* n) {
  CHECK(Sizes{2}.count + one() == 3);
  CHECK((Residue(n[3]) + Residue(6, 0)).value == 2 && Residue().steps == 1);
  CHECK(never_constant(n[3] + 5) == 1);
  int table[squared(3)];
  CHECK(sizeof(table) == 36 && squared(n[2]) == 4);
  device Residue& stored = *(device Residue*)n;
  stored.value = 5;
  CHECK((stored + 4).value == 2 && (-stored).value == 2 && stored.scaled(2, 1) == 11);
  Residue sum = 1;
  sum <<= {2, 0};
  CHECK(sum.value == 3);
  CHECK(pick(1) == 1 && pick(1.0f) == 5);
  static_assert(Rows<Grid<3, 5>>::value == 3 && Rows<Grid<3, 5>>::columns == 5);
  static_assert(length_of<array<int, 7>> == 7 && length_of<float3> == 3);
  static_assert(length_of<Grid<6, 1>> == 6);
  static_assert(length_of<other::Grid<2, 4>> == 8 && other::Grid<5, 0>::value == 5);
  CHECK(Scene{{1}, {2}}.Light.power == 2);

  threadgroup union {
    uint word;
    uchar bytes[4];
  } shared;
  shared.word = 0x200;
  CHECK(shared.bytes[1] == 2);
  typedef half Pair __attribute__((ext_vector_type(2)));
  CHECK(is_same_v<Bytes, uchar4> && Pair(1, 2).yx.x == 2);
  CHECK(sizeof(MTLDispatchThreadgroupsIndirectArguments) == 12 &&
        sizeof(MTLQuadTessellationFactorsHalf) == 12 &&
        sizeof(MTLTriangleTessellationFactorsHalf) == 8);
  assert(n[1] == blockDim.x);
  CHECK(abs(directions[!!n[1]].yx.x - 0.8) < 1e-3 && sizeof(directions) == 24);
  __builtin_assume(n[1] == 1);
  CHECK(__builtin_rotateright32(n[1], 1) == 1u << 31 && __builtin_astype(1.0f, uint) == 0x3f800000);
}
