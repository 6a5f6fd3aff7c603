// Names, scopes and constants at program scope.
// RUN: test o=zeros:2 --constant scale=4 --constant offsets=1,-2 --constant tint=0.5 --threads \
//   1 --math safe --expect o=9,0
// STDERR: warning: unknown attribute 'access' is ignored
#include "check.h"

#undef assert
enum class Slot : uint { First, Second = First + 5, Third };
namespace indices {
constexpr constant int base = 10;
}
struct Indices {
  enum { Tint = 1 << 4 };
};
typedef vec<short, 2> Offsets;
constant float scale [[function_constant(int(Slot::Third))]];
constant Offsets offsets [[function_constant(indices::base * 2 - 1)]];
constant half tint [[function_constant(Indices::Tint)]];

constant float doubled = scale * 2;
constant float root = precise::sqrt(scale);
constant float above_root = root + 1;
constant int widest = 2 > 3 ? 2 : 3;
constant float table[] = {doubled, 1.5};
constant const uint const_twice = 1;
constant float3 axis = float3(0, 1, 0) * 2;
struct Limits {
  static constant float greatest = 8.5;
  static constant constexpr const int least = -1;
};

int which() { return 1; }
namespace outer {
int which() { return 2; }
namespace metal {
int both() { return ::which() * 10 + which() + ::metal::min(0, 1); }
}  // namespace metal
inline namespace v1 {
namespace {
int hidden() { return 7; }
}  // namespace
}  // namespace v1
}  // namespace outer
namespace outer {
template <class T>
::metal::enable_if_t<::metal::is_integral_v<T>, T> same(T x) {
  return x;
}
}  // namespace outer
namespace shorter = outer::metal;
typedef int(function_t)(void);
template <function_t f>
int call() {
  return f();
}
struct Late {
  int get() const;
};
int Late::get() const { return 9; }
int barrier(int region) { return region + 1; }
int sample(texture2d<float> t) { return t.get_width(); }
int sample(int x) { return x; }
static inline float early(float x) __attribute__((always_inline)) { return x; }
[[gnu::always_inline]] [[nodiscard]] inline int marked() { return 3; }
template <class T>
int bytes(T) {
  if constexpr (is_same_v<T, int>)
    return 4;
  else
    return T::missing;
}
constexpr sampler linear(filter::linear);

kernel void test(device int* o [[access(write)]]) {
  CHECK(doubled == 8 && root == 2 && above_root == 3 && offsets.y == -2 && tint == 0.5h);
  int sized[widest];
  CHECK(sizeof(sized) == 12 && table[o[1]] == 8 && const_twice == 1 && axis.y == 2);
  CHECK(min(Limits::greatest, 9.0) == 8.5 && Limits::least == -1);
  CHECK(shorter::both() == 12 && outer::same(outer::hidden()) == 7 && call<which>() == 1 &&
        Late().get() == 9);
  int linux = 1, unix = 2, assert = 3, cudaStreamLegacy = 4, warpSize = 5, linear = 6, sampler = 7;
  CHECK(linux + unix + assert + cudaStreamLegacy + warpSize + linear + sampler == 28);
  CHECK(barrier(1) == 2 && sample(3) == 3 && early(2) == 2 && marked() == 3 && bytes(1) == 4);
  auto add = [&](auto x) { return x + unix; };
  CHECK(add(1) == 3 && add(0.5) == 2.5);
  CHECK(sizeof(1ull) == 8 && is_same_v<decltype(1LL), long> && 1'000 == 1e3 && 0x1p-1h == .5 &&
        0b11 == 3);
  int sum = 0;
#pragma unroll
  for (int i = 0; i < 4; i++) sum += i;
#pragma unroll(widest)
  for (int i = 0; i < 4; i++) sum += i;
  _Pragma("clang loop unroll(full)") for (int i = 0; i < 4; i++) sum += i;
#pragma clang loop unroll_count(2) vectorize(enable)
  while (sum < 20) sum++;
  CHECK(sum == 20);
}
