// Relational functions.
#pragma once

namespace __galvan {

template <class A, class B>
struct selected {
  using type = decltype(value_of<A>() + value_of<B>());
};
template <class A>
struct selected<A, A> {
  using type = A;
};

}  // namespace __galvan

#define __GALVAN_PREDICATE(name, count, test)                                     \
  __GALVAN_INLINE bool name(__GALVAN_PARAMETERS_##count(float)) { return test; }  \
  __GALVAN_INLINE bool name(__GALVAN_PARAMETERS_##count(half)) { return test; }   \
  __GALVAN_INLINE bool name(__GALVAN_PARAMETERS_##count(bfloat)) { return test; } \
  __GALVAN_VECTOR_FORMS_##count(name, floating_categories)

namespace metal {

__GALVAN_PREDICATE(isfinite, 1, __galvan::math_fabs<false>(x) < __builtin_inff())
__GALVAN_PREDICATE(isinf, 1, __galvan::math_fabs<false>(x) == __builtin_inff())
__GALVAN_PREDICATE(isnan, 1, x != x)
__GALVAN_PREDICATE(isnormal, 1,
                   (isfinite)(x) &&
                       __galvan::math_fabs<false>(x) >= numeric_limits<decltype(x)>::min())
__GALVAN_PREDICATE(isordered, 2, x == x && y == y)
__GALVAN_PREDICATE(isunordered, 2, x != x || y != y)
__GALVAN_PREDICATE(signbit, 1,
                   __builtin_bit_cast(__galvan::unsigned_of_size<sizeof(x)>, x) >>
                       (8 * sizeof(x) - 1))

constexpr bool all(bool x) { return x; }
constexpr bool any(bool x) { return x; }

template <int N, bool P>
__GALVAN_INLINE constexpr bool all(__vector::vec<bool[N], P> x) {
  bool result = true;
  for (int i = 0; i < N; ++i) result &= x[i];
  return result;
}
template <int N, bool P>
__GALVAN_INLINE constexpr bool any(__vector::vec<bool[N], P> x) {
  bool result = false;
  for (int i = 0; i < N; ++i) result |= x[i];
  return result;
}

template <class A, class B,
          __galvan::require<__galvan::is_operand<A> && __galvan::is_operand<B>> = 0,
          class T = typename __galvan::selected<A, B>::type>
__GALVAN_INLINE constexpr T select(A if_false, B if_true, bool condition) {
  return condition ? T(if_true) : T(if_false);
}

template <class A, class B, int N, bool P,
          __galvan::require<__galvan::is_operand<A> && __galvan::is_operand<B>> = 0,
          class T = __vector::element_of<typename __galvan::selected<A, B>::type>>
__GALVAN_INLINE constexpr vec<T, N> select(A if_false, B if_true,
                                           __vector::vec<bool[N], P> condition) {
  return __vector::map_components<N>([](T a, T b, bool c) __GALVAN_ALWAYS { return c ? b : a; },
                                     vec<T, N>(if_false), vec<T, N>(if_true), condition);
}

}  // namespace metal
