// <metal_array>, and initializer_list.
#pragma once

// The compiler builds lists in braces as this class.
namespace std {
template <class T>
class initializer_list {
  const thread T* __first = nullptr;
  size_t __count = 0;

 public:
  constexpr initializer_list() {}
  constexpr size_t size() const { return __count; }
  constexpr const thread T* begin() const { return __first; }
  constexpr const thread T* end() const { return __first + __count; }
};
}  // namespace std

#define __GALVAN_ARRAY_ACCESS(Element, ...)                                     \
  constexpr Element& operator[](size_t i) __VA_ARGS__ { return __elements[i]; } \
  constexpr Element& front() __VA_ARGS__ { return __elements[0]; }              \
  constexpr Element& back() __VA_ARGS__ { return __elements[N - 1]; }           \
  constexpr Element* data() __VA_ARGS__ { return __elements; }                  \
  constexpr Element* begin() __VA_ARGS__ { return __elements; }                 \
  constexpr Element* end() __VA_ARGS__ { return __elements + N; }

#define __GALVAN_ARRAY_READ(space)                      \
  __GALVAN_ARRAY_ACCESS(const space T, const space)     \
  constexpr size_t size() const space { return N; }     \
  constexpr size_t max_size() const space { return N; } \
  constexpr bool empty() const space { return N == 0; }
#define __GALVAN_ARRAY_WRITE(space)     \
  __GALVAN_ARRAY_ACCESS(space T, space) \
  volatile space T& operator[](size_t i) volatile space { return __elements[i]; }

namespace metal {

using std::initializer_list;

template <class T, size_t N>
struct array {
  typedef T value_type;
  typedef size_t size_type;

  T __elements[N ? N : 1];

  __GALVAN_EACH_SPACE(__GALVAN_ARRAY_READ)
  __GALVAN_EACH_WRITABLE_SPACE(__GALVAN_ARRAY_WRITE)
};

template <class T>
class array_ref {
 public:
  constexpr array_ref() : array_ref(nullptr, 0) {}
  constexpr array_ref(const thread T* first, size_t count) : __first(first), __count(count) {}
  constexpr array_ref(const thread T& element) : array_ref(&element, 1) {}
  template <size_t N>
  constexpr array_ref(const thread T (&elements)[N]) : array_ref(elements, N) {}
  template <class U, size_t N>
  constexpr array_ref(const thread array<U, N>& elements) : array_ref(elements.data(), N) {}

  constexpr size_t size() const { return __count; }
  constexpr bool empty() const { return __count == 0; }
  constexpr const thread T* data() const { return __first; }
  constexpr const thread T& operator[](size_t i) const { return __first[i]; }
  constexpr const thread T& front() const { return __first[0]; }
  constexpr const thread T& back() const { return __first[__count - 1]; }

 private:
  const thread T* __first;
  size_t __count;
};

template <class T>
constexpr array_ref<T> make_array_ref(const thread T& element) {
  return element;
}
template <class T>
constexpr array_ref<T> make_array_ref(const thread T* first, size_t count) {
  return {first, count};
}
template <class T, size_t N>
constexpr array_ref<T> make_array_ref(const thread T (&elements)[N]) {
  return elements;
}
template <class T, size_t N>
constexpr array_ref<T> make_array_ref(const thread array<T, N>& elements) {
  return elements;
}

}  // namespace metal
