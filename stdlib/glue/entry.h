// A kernel's bound parameters, as `__galvan_kernel` shows them to a target.
#pragma once

namespace __galvan {

template <class... Item>
struct list {};

template <unsigned long... Value>
struct values {
  unsigned long words[sizeof...(Value)] = {Value...};
  static constexpr unsigned long at(int index) { return values().words[index]; }
};

template <class Signature, int I>
struct argument_type;
template <class First, class... Rest, int I>
struct argument_type<void(First, Rest...), I> : argument_type<void(Rest...), I - 1> {};
template <class First, class... Rest>
struct argument_type<void(First, Rest...), 0> {
  using type = First;
};
template <class Signature, int I>
using argument_of = typename argument_type<Signature, I>::type;

template <class T>
struct referent {
  using type = T;
  static constexpr bool is_const = false;
};
template <class T>
struct referent<const T> {
  using type = T;
  static constexpr bool is_const = true;
};

template <class T>
struct indirection;
template <class T>
struct indirection<T*> : referent<T> {
  static constexpr bool is_reference = false;
};
template <class T>
struct indirection<T&> : referent<T> {
  static constexpr bool is_reference = true;
};
template <class T>
struct indirection<T* const> : indirection<T*> {};
template <class T>
struct indirection<T* __restrict> : indirection<T*> {};

template <class T, unsigned Position, unsigned Space, bool IsPresent>
struct parameter {
  using declared = T;
  using pointee = plain<typename indirection<T>::type>;
  static constexpr unsigned position = Position;
  static constexpr unsigned space = Space;
  static constexpr bool is_reference = indirection<T>::is_reference;
  static constexpr bool is_const = indirection<T>::is_const;
  static constexpr bool is_absent = !IsPresent;
};

// Kernels load members of an absent `constant` struct and then drop them. The sanitizer's build
// keeps such loads, so its driver passes an address that can be read.
template <class Parameter>
constexpr bool is_null() {
#ifdef __GALVAN_SANITIZE__
  if (Parameter::space == 1) return false;
#endif
  return Parameter::is_absent;
}

template <class Parameter, bool NeedsStandIn = Parameter::is_absent&& Parameter::is_reference>
struct binding {
  template <class Thread>
  __GALVAN_ALWAYS typename Parameter::declared get(Thread& thread) {
    using Pointer = typename Parameter::pointee*;
    if constexpr (is_null<Parameter>()) {
      return nullptr;
    } else if constexpr (Parameter::is_reference) {
      return *static_cast<Pointer>(thread.template argument<Parameter>());
    } else {
      return static_cast<Pointer>(thread.template argument<Parameter>());
    }
  }
};

// An absent reference must still refer to something, for as long as the kernel runs.
template <class Parameter>
struct binding<Parameter, true> {
  using T = typename Parameter::pointee;
  alignas(T) unsigned char zeros[sizeof(T)];

  template <class Thread>
  __GALVAN_ALWAYS T& get(Thread&) {
    return *reinterpret_cast<T*>(zeros);
  }
};

}  // namespace __galvan
