// Integer division that never traps, and shifts whose count wraps. The translator writes `a / b` as
// `a / guard() / b` and `a /= b` as `a /= guard() = b`. Other operand types pass through.
#pragma once

namespace __galvan {

// Scalars are copied, so that constants need no address and bit-fields work.
template <class T>
constexpr bool is_object = __is_class(plain<T>) || __is_union(plain<T>);

template <class A>
struct left_operand {
  A value;
};

template <class B>
struct right_operand {
  B value;
};

struct guard {
  template <class B, require<!is_object<B>> = 0>
  __GALVAN_ALWAYS constexpr right_operand<B> operator=(B b) const {
    return {b};
  }
  template <class B, require<is_object<B>> = 0>
  __GALVAN_ALWAYS constexpr right_operand<B&&> operator=(B&& b) const {
    return {static_cast<B&&>(b)};
  }
};

template <class A, class B>
constexpr bool are_whole = is_in<plain<A>, whole_categories>&& is_in<B, whole_categories> &&
                           !is_in<plain<A>, category_enum>;

template <class A, class B>
__GALVAN_INLINE constexpr auto safe_divisor(A a, B b) {
  using T = decltype(a / b);
  bool traps = b == 0;
  if (traps) __GALVAN_NOTE(DIVISION_BY_ZERO, 0);
  if constexpr (is_in<T, category_signed>) traps |= (T(b) == -1) & (T(a) == least_integer<T>);
  return traps ? T(1) : T(b);
}

template <class A, class B>
__GALVAN_INLINE constexpr int safe_count(A a, B b) {
  return int(b) & int(8 * sizeof(+a) - 1);
}

#define __GALVAN_GUARD(op, assign, make_safe)                                           \
  template <class A, require<!is_object<A>> = 0>                                        \
  __GALVAN_INLINE constexpr left_operand<A> operator op(A a, guard) {                   \
    return {a};                                                                         \
  }                                                                                     \
  template <class A, require<is_object<A>> = 0>                                         \
  __GALVAN_INLINE constexpr left_operand<A&&> operator op(A&& a, guard) {               \
    return {static_cast<A&&>(a)};                                                       \
  }                                                                                     \
  template <class A, class B, require<!is_object<B>> = 0>                               \
  __GALVAN_INLINE constexpr decltype(auto) operator op(left_operand<A> a, B b) {        \
    if constexpr (are_whole<A, B>) {                                                    \
      return a.value op make_safe(a.value, b);                                          \
    } else {                                                                            \
      return static_cast<A>(a.value) op b;                                              \
    }                                                                                   \
  }                                                                                     \
  template <class A, class B, require<is_object<B>> = 0>                                \
  __GALVAN_INLINE constexpr decltype(auto) operator op(left_operand<A> a, B&& b) {      \
    return static_cast<A>(a.value) op static_cast<B&&>(b);                              \
  }                                                                                     \
  template <class A, class B>                                                           \
  __GALVAN_INLINE constexpr decltype(auto) operator assign(A&& a, right_operand<B> b) { \
    if constexpr (are_whole<A, B>) {                                                    \
      return a assign make_safe(a, b.value);                                            \
    } else {                                                                            \
      return static_cast<A&&>(a) assign static_cast<B>(b.value);                        \
    }                                                                                   \
  }
__GALVAN_GUARD(/, /=, safe_divisor)
__GALVAN_GUARD(%, %=, safe_divisor)
__GALVAN_GUARD(<<, <<=, safe_count)
__GALVAN_GUARD(>>, >>=, safe_count)

}  // namespace __galvan
