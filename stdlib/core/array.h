// array and initializer_list.
#pragma once

namespace metal {

template <class T>
using initializer_list = ::std::initializer_list<T>;

template <class T, unsigned long N>
struct array {
  typedef T value_type;
  typedef unsigned long size_type;

  T __elements[N ? N : 1];

  __GALVAN_ALWAYS constexpr T& operator[](size_type i) {
    // The compiler checks other indices for the sanitizer, but lets a reference be one past the
    // end.
    if (i == N) __GALVAN_NOTE(BAD_INDEX, i, N);
    return __elements[i];
  }
  __GALVAN_ALWAYS constexpr const T& operator[](size_type i) const {
    if (i == N) __GALVAN_NOTE(BAD_INDEX, i, N);
    return __elements[i];
  }
  volatile T& operator[](size_type i) volatile { return __elements[i]; }

  constexpr size_type size() const { return N; }
  constexpr size_type max_size() const { return N; }
  constexpr bool empty() const { return N == 0; }
  constexpr T* data() { return __elements; }
  constexpr const T* data() const { return __elements; }
  constexpr T* begin() { return __elements; }
  constexpr const T* begin() const { return __elements; }
  constexpr T* end() { return __elements + N; }
  constexpr const T* end() const { return __elements + N; }
  constexpr T& front() { return __elements[0]; }
  constexpr const T& front() const { return __elements[0]; }
  constexpr T& back() { return __elements[N - 1]; }
  constexpr const T& back() const { return __elements[N - 1]; }
};

}  // namespace metal
