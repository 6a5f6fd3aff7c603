// <metal_type_traits> and <metal_utility>. Projects add traits that Apple lacks, such as is_empty
// and void_t, to namespace metal, so they must stay absent here. A vector has the traits of its
// element.
#pragma once

#define __GALVAN_TRAIT(name, ...)                \
  template <class T>                             \
  struct name : bool_constant<(__VA_ARGS__)> {}; \
  template <class T>                             \
  constexpr constant bool name##_v = name<T>::value;

#define __GALVAN_TRANSFORM(name, ...) \
  template <class T>                  \
  struct name {                       \
    typedef __VA_ARGS__ type;         \
  };                                  \
  template <class T>                  \
  using name##_t = typename name<T>::type;

#define __GALVAN_CONSTANT_METHODS(space)               \
  constexpr operator T() const space { return Value; } \
  constexpr T operator()() const space { return Value; }

namespace metal {

template <class T, T Value>
struct integral_constant {
  static constexpr constant T value = Value;
  typedef T value_type;
  typedef integral_constant type;
  __GALVAN_EACH_SPACE(__GALVAN_CONSTANT_METHODS)
};
template <bool Value>
using bool_constant = integral_constant<bool, Value>;
typedef bool_constant<true> true_type;
typedef bool_constant<false> false_type;

typedef decltype(nullptr) nullptr_t;

template <class T>
T&& declval();

template <bool Condition, class T = void>
struct enable_if {};
template <class T>
struct enable_if<true, T> {
  typedef T type;
};
template <bool Condition, class T = void>
using enable_if_t = typename enable_if<Condition, T>::type;

template <bool Condition, class A, class B>
struct conditional {
  typedef __galvan::choose<Condition, A, B> type;
};
template <bool Condition, class A, class B>
using conditional_t = typename conditional<Condition, A, B>::type;

template <class... B>
struct conjunction : true_type {};
template <class B, class... Rest>
struct conjunction<B, Rest...> : conditional_t<bool(B::value), conjunction<Rest...>, B> {};
template <class... B>
constexpr constant bool conjunction_v = conjunction<B...>::value;
template <class... B>
struct disjunction : false_type {};
template <class B, class... Rest>
struct disjunction<B, Rest...> : conditional_t<bool(B::value), B, disjunction<Rest...>> {};
template <class... B>
constexpr constant bool disjunction_v = disjunction<B...>::value;
__GALVAN_TRAIT(negation, !T::value)

// Apple's private spellings, which MLX uses.
template <class... B>
using _conjunction = conjunction<B...>;
template <class... B>
using _disjunction = disjunction<B...>;

template <class A, class B>
struct is_same : bool_constant<__is_same(A, B)> {};
template <class A, class B>
constexpr constant bool is_same_v = __is_same(A, B);

__GALVAN_TRANSFORM(remove_const, __remove_const(T))
__GALVAN_TRANSFORM(remove_volatile, __remove_volatile(T))
__GALVAN_TRANSFORM(remove_cv, __remove_cv(T))
__GALVAN_TRANSFORM(remove_reference, __remove_reference_t(T))
__GALVAN_TRANSFORM(remove_pointer, __remove_pointer(T))
__GALVAN_TRANSFORM(remove_extent, __remove_extent(T))
__GALVAN_TRANSFORM(remove_addrspace, typename __galvan::without_space<T>::type)
__GALVAN_TRANSFORM(add_const, const T)
__GALVAN_TRANSFORM(add_volatile, volatile T)
__GALVAN_TRANSFORM(add_cv, const volatile T)
__GALVAN_TRANSFORM(add_pointer, __add_pointer(T))
__GALVAN_TRANSFORM(add_lvalue_reference, __add_lvalue_reference(T))
__GALVAN_TRANSFORM(add_rvalue_reference, __add_rvalue_reference(T))
__GALVAN_TRANSFORM(underlying_type, __underlying_type(T))
__GALVAN_TRANSFORM(make_scalar, __galvan::element_of<T>)
__GALVAN_TRANSFORM(make_signed,
                   __galvan::with_element<T, __galvan::signed_of_size<sizeof(make_scalar_t<T>)>>)
__GALVAN_TRANSFORM(make_unsigned,
                   __galvan::with_element<T, __galvan::unsigned_of_size<sizeof(make_scalar_t<T>)>>)

__GALVAN_TRAIT(is_const, __is_const(T))
__GALVAN_TRAIT(is_volatile, __is_volatile(T))
__GALVAN_TRAIT(is_lvalue_reference, __is_lvalue_reference(T))
__GALVAN_TRAIT(is_rvalue_reference, __is_rvalue_reference(T))
__GALVAN_TRAIT(is_reference, __is_reference(T))
__GALVAN_TRAIT(is_pointer, __is_pointer(T))
__GALVAN_TRAIT(is_array, __is_array(T))
__GALVAN_TRAIT(is_void, __is_void(T))
__GALVAN_TRAIT(is_enum, __is_enum(T))
__GALVAN_TRAIT(is_union, __is_union(T))
__GALVAN_TRAIT(is_integral, __is_integral(make_scalar_t<T>))
__GALVAN_TRAIT(is_floating_point, __galvan::is_floating<make_scalar_t<T>>)
__GALVAN_TRAIT(is_arithmetic, is_integral_v<T> || is_floating_point_v<T>)
__GALVAN_TRAIT(is_signed, __is_signed(make_scalar_t<T>))
__GALVAN_TRAIT(is_unsigned, __is_unsigned(make_scalar_t<T>))
__GALVAN_TRAIT(is_scalar, __is_scalar(T))
__GALVAN_TRAIT(is_vector, __galvan::width_of<T> != 0)
__GALVAN_TRAIT(is_class, __is_class(T) && !is_vector_v<T>)

template <class From, class To>
struct is_convertible : bool_constant<__is_convertible(From, To)> {};
template <class From, class To>
constexpr constant bool is_convertible_v = is_convertible<From, To>::value;

template <class T, class... Arguments>
struct is_constructible : bool_constant<__is_constructible(T, Arguments...)> {};
template <class T, class... Arguments>
constexpr constant bool is_constructible_v = is_constructible<T, Arguments...>::value;

template <class T>
struct vec_elements : integral_constant<size_t, __galvan::width_of<T>> {};

template <class T>
struct alignment_of : integral_constant<size_t, alignof(T)> {};

template <class T, T... Value>
struct integer_sequence {
  typedef T value_type;
  static constexpr size_t size() { return sizeof...(Value); }
};
template <class T, T Count>
using make_integer_sequence = __make_integer_seq<integer_sequence, T, Count>;
template <size_t... Index>
using index_sequence = integer_sequence<size_t, Index...>;
template <size_t Count>
using make_index_sequence = make_integer_sequence<size_t, Count>;
template <class... T>
using index_sequence_for = make_index_sequence<sizeof...(T)>;

}  // namespace metal
