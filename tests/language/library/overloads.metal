// Users' own functions and classes meet the library as they would if its types were built in.
// RUN: k o=zeros:12 x=2,3 --threads 1 --math safe --expect o=3,-1,100,2,7,5,4,6,32,1,3,5
#include <metal_stdlib>

namespace own {
// No using-directive is in effect, so no library function is a candidate.
template <class T>
T abs(T) {
  return T(-1);
}
float of_vector(float2 v) { return abs(v).x; }
}  // namespace own

using namespace metal;

// The library's exact overloads win over a template.
template <class T>
T max(T, T) {
  return T(100);
}

namespace metal {
template <class...>
using void_t = void;
inline bfloat sqrt(bfloat x) { return bfloat(__metal_sqrt(float(x), __METAL_MAYBE_FAST_MATH__)); }
inline bfloat simd_sum(bfloat x) { return bfloat(__metal_simd_sum(float(x))); }
}  // namespace metal

int parts(float) { return 1; }
int parts(float2) { return 2; }

template <class T>
int width(T) {
  return 1;
}
template <ushort N>
int width(vec<bool, N>) {
  return N;
}

float total(initializer_list<float> terms) {
  float sum = 0;
  for (float term : terms) sum += term;
  return sum;
}

// Without <simd/simd.h> these names are free.
constant int simd = 1;
struct matrix_float2x2 {
  int n;
};

struct Float {
  float value;
  operator float() const { return value; }
};
struct Anything {
  template <class T>
  operator T() const {
    return T(5);
  }
};

kernel void k(device float* o, constant float* x) {
  o[0] = max(float2(x[0]), float2(x[1])).x;
  o[1] = own::of_vector(x[0]);
  o[2] = max(bfloat(x[0]), bfloat(x[1]));
  const bfloat root = simd_sum(sqrt(bfloat(x[0] * 2)));
  o[3] = root;
  const half from_float = Float{7}, from_anything = Anything();
  o[4] = from_float;
  o[5] = from_anything;

  threadgroup half slot;
  threadgroup float2 pair;
  volatile threadgroup half& shaky = slot;
  volatile threadgroup float2& shaky_pair = pair;
  shaky = x[0];
  shaky += shaky;
  shaky_pair = float2(x[0], x[1]);
  shaky_pair *= 2;
  o[6] = shaky;
  o[7] = float2(shaky_pair).y;
  o[8] = __metal_get_simdgroup_size(ushort());
  o[9] = parts(from_float) * matrix_float2x2{simd}.n;
  o[10] = width(bool3(true));
  o[11] = total({x[0], x[1]});
}
