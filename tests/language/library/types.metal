// Traits, limits, constants and the types of mixed expressions.
// RUN: k o=zeros:9 --threads 1 --expect o=3,6,16,48,2,0x7bff,0x4248,0x7f7f,0x201
#include <simd/simd.h>

#include <metal_stdlib>
using namespace metal;

#define CHECK(...) static_assert(__VA_ARGS__, #__VA_ARGS__)
#define TYPE(T, ...) CHECK(is_same_v<T, decltype(__VA_ARGS__)>)

template <class T>
using limits = numeric_limits<T>;

enum Colour : short { Red };

kernel void k(device uint* o) {
  CHECK(is_integral_v<bool> && is_integral_v<const int8_t> && is_integral_v<uint3>);
  CHECK(is_floating_point_v<half> && is_floating_point_v<bfloat> && !is_integral_v<half>);
  CHECK(is_signed_v<char> && is_signed_v<half> && is_unsigned_v<ulong> && !is_unsigned_v<float>);
  CHECK(is_scalar_v<half> && !is_scalar_v<half2> && !is_class_v<half> && is_enum_v<Colour>);
  CHECK(is_same_v<make_unsigned_t<short2>, ushort2> && is_same_v<make_signed_t<ulong>, long>);
  CHECK(is_same_v<remove_cv_t<const volatile int>, int> && is_pointer_v<device int*>);
  CHECK(is_same_v<underlying_type_t<Colour>, short> && is_array_v<int[2]> && is_const_v<const int>);
  CHECK(is_convertible_v<float, half> && is_convertible_v<int, bfloat>);
  CHECK(!is_convertible_v<half, bfloat> && !is_convertible_v<bfloat, half>);
  CHECK(is_convertible_v<packed_float3, float3> && !is_convertible_v<half3, float3>);
  CHECK(conjunction_v<true_type, negation<false_type>> && !disjunction_v<false_type>);
  CHECK(_disjunction<false_type, true_type>::value && !_conjunction<false_type>::value);

  CHECK(limits<char>::min() == -128 && limits<ushort>::max() == 65535 && limits<bool>::max());
  CHECK(limits<long>::lowest() == LONG_MIN && limits<ulong>::max() == ULONG_MAX);
  CHECK(limits<int>::digits == 31 && limits<uint>::digits10 == 9 && !limits<int>::has_infinity);
  CHECK(limits<half>::max() == 65504.0f && limits<half>::lowest() == -MAXHALF);
  CHECK(limits<half>::min() == HALF_MIN && limits<half>::epsilon() == 1.0f / 1024);
  CHECK(limits<half>::denorm_min() == 0x1p-24f && limits<half>::infinity() == HUGE_VALH);
  CHECK(limits<float>::max() == FLT_MAX && limits<float>::epsilon() == FLT_EPSILON);
  CHECK(limits<float>::digits10 == 6 && limits<float>::max_digits10 == 9);
  CHECK(limits<float>::min_exponent10 == -37 && limits<float>::max_exponent10 == 38);
  CHECK(limits<bfloat>::digits == 8 && limits<bfloat>::epsilon() == 1.0f / 128);

  CHECK(limits<half2>::max().y == HALF_MAX && limits<packed_uchar3>::max().z == 255);
  CHECK(is_vector_v<const packed_int2> && !is_vector_v<half> &&
        is_same_v<make_signed_t<uchar>, int8_t>);
  CHECK(vec_elements<float3>::value == 3 && vec_elements<float>::value == 0);

  constexpr float2x2 turn(0, 1, -1, 0);
  CHECK(turn * turn == float2x2(-1) && transpose(turn) != turn && (float2(1, 2) * turn).x == 2);

  half h;
  bfloat b;
  packed_float3 p;
  TYPE(half, h * 2);
  TYPE(float, h * 2.0f);
  TYPE(bfloat, 1 - b);
  TYPE(half, pow(h, 2));
  TYPE(float, exp(b));
  TYPE(float, precise::exp(h));
  TYPE(half2, mix(half2(h), 1, 0.5f));
  TYPE(float3, p + p);
  TYPE(float3, max(p, 0.0f));
  TYPE(bool3, isnan(p));
  TYPE(float3, cross(p, {0, 1, 0}));
  TYPE(short, min(short(1), short(2)));
  TYPE(uchar, absdiff(char(1), char(2)));
  TYPE(bfloat, select(b, b, true));

  constexpr float4 v = float4(float2(1, 2), 3, 4) * 2;
  array<int, 3> a = {1, 2, 3};
  o[0] = make_array_ref(a).size() * array_ref<int>(a.data(), 1).back();
  o[1] = v[2];
  o[2] = sizeof(vector_float3);
  o[3] = sizeof(matrix_float3x3);
  o[4] = simd::int2(a[0], a[1]).y;
  o[5] = as_type<ushort>(HALF_MAX);
  o[6] = as_type<ushort>(M_PI_H);
  o[7] = as_type<ushort>(MAXBFLOAT);
  const uchar4 partial = {uchar(a[0]), uchar(a[1])};
  o[8] = as_type<uint>(partial);
}
