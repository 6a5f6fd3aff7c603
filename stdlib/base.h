// The fixed-width types, as_type, and the type tools that the rest of the library shares.
#pragma once

#define __GALVAN_TYPE_NAME(name, ...) \
  typedef __VA_ARGS__ name;           \
  namespace metal {                   \
  using ::name;                       \
  }
__GALVAN_TYPE_NAME(int8_t, signed char)
__GALVAN_TYPE_NAME(int16_t, short)
__GALVAN_TYPE_NAME(int32_t, int)
__GALVAN_TYPE_NAME(int64_t, long)
__GALVAN_TYPE_NAME(intptr_t, long)
__GALVAN_TYPE_NAME(uint8_t, uchar)
__GALVAN_TYPE_NAME(uint16_t, ushort)
__GALVAN_TYPE_NAME(uint32_t, uint)
__GALVAN_TYPE_NAME(uint64_t, ulong)
__GALVAN_TYPE_NAME(uintptr_t, ulong)

namespace __galvan {

template <class T>
struct identity {
  using type = T;
};
template <class T>
using not_deduced = typename identity<T>::type;

template <bool Condition, class T>
struct require_type {};
template <class T>
struct require_type<true, T> : identity<T> {};
template <bool Condition, class T = int>
using require = typename require_type<Condition, T>::type;

template <bool Condition, class A, class B>
struct choose_type : identity<A> {};
template <class A, class B>
struct choose_type<false, A, B> : identity<B> {};
template <bool Condition, class A, class B>
using choose = typename choose_type<Condition, A, B>::type;

template <class T>
struct without_space : identity<T> {};
#define __GALVAN_WITHOUT_SPACE(space) \
  template <class T>                  \
  struct without_space<space T> : identity<T> {};
__GALVAN_EACH_SHARED_SPACE(__GALVAN_WITHOUT_SPACE)
__GALVAN_WITHOUT_SPACE(constant)

// T without qualifiers of any kind.
template <class T>
using plain = __remove_cv(typename without_space<T>::type);

template <size_t Size>
using unsigned_of_size =
    choose<Size == 1, uchar, choose<Size == 2, ushort, choose<Size == 4, uint, ulong>>>;
template <size_t Size>
using signed_of_size =
    choose<Size == 1, signed char, choose<Size == 2, short, choose<Size == 4, int, long>>>;

// Any type but a vector is its own element, and has no width.
template <class T>
struct shape : identity<T> {
  static constexpr constant int width = 0;
  template <class Element>
  using rebind = Element;
};
#define __GALVAN_SHAPE(vector)                      \
  template <class T, int N>                         \
  struct shape<metal::vector<T, N>> : identity<T> { \
    static constexpr constant int width = N;        \
    template <class Element>                        \
    using rebind = metal::vector<Element, N>;       \
  };
__GALVAN_SHAPE(vec)
__GALVAN_SHAPE(packed_vec)

template <class T>
using element_of = typename shape<plain<T>>::type;
template <class T>
constexpr constant int width_of = shape<plain<T>>::width;
template <class T, class Element>
using with_element = typename shape<plain<T>>::template rebind<Element>;

// These take a scalar type without qualifiers.
template <class T>
constexpr constant bool is_integer = __is_integral(T) && !__is_same(T, bool);
template <class T>
constexpr constant bool is_floating = __is_same(T, float) || __is_same(T, half) ||
                                      __is_same(T, bfloat);
template <class T>
constexpr constant bool is_number = __is_integral(T) || is_floating<T> || __is_enum(T);

template <class T>
constexpr constant bool is_shared_by_lanes = false;

}  // namespace __galvan

template <class To, class From>
constexpr __galvan::plain<To> as_type(From from) {
  static_assert(sizeof(To) == sizeof(From), "as_type needs two types of the same size");
  static_assert(!__galvan::is_shared_by_lanes<From> && !__galvan::is_shared_by_lanes<To>,
                "as_type does not take a simdgroup_matrix; use thread_elements()");
  return __builtin_bit_cast(__galvan::plain<To>, from);
}

namespace metal {

using ::as_type;

// Uniformity is only a hint to Apple's compiler.
template <class T>
using uniform = T;
template <class T>
constexpr T make_uniform(T value) {
  return value;
}

}  // namespace metal
