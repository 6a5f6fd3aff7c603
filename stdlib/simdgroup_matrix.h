// <metal_simdgroup_matrix>: 8x8 matrices spread over a SIMD-group. Each lane holds two neighbours
// in a row, in the layout of Apple's GPUs, which kernels rely on through thread_elements().
#pragma once

namespace __galvan {

template <class D, class A, class B, class C>
D multiply_accumulate(A a, B b, C c) {
  return D(matrix_multiply(a, b, float2(c)));
}

// How far right of the diagonal this lane's first element is.
inline int distance_from_diagonal() {
  const int row = (lane() >> 2 & 4) | (lane() >> 1 & 3);
  const int column = (lane() >> 1 & 4) | (lane() << 1 & 2);
  return column - row;
}

}  // namespace __galvan

// The origin's x counts along a row of memory.
#define __GALVAN_MATRIX_TRANSFERS(space)                                                          \
  template <class T, int Columns, int Rows>                                                       \
  void simdgroup_load(                                                                            \
      thread simdgroup_matrix<T, Columns, Rows>& m, const space __galvan::not_deduced<T>* source, \
      ulong elements_per_row = Columns, ulong2 origin = 0, bool transposed = false) {             \
    m.__elements = __galvan::matrix_load(source + origin.y * elements_per_row + origin.x,         \
                                         elements_per_row, transposed);                           \
  }                                                                                               \
  template <class T, int Columns, int Rows>                                                       \
  void simdgroup_store(                                                                           \
      simdgroup_matrix<T, Columns, Rows> m, space __galvan::not_deduced<T>* destination,          \
      ulong elements_per_row = Columns, ulong2 origin = 0, bool transposed = false) {             \
    __galvan::matrix_store(m.__elements, destination + origin.y * elements_per_row + origin.x,    \
                           elements_per_row, transposed);                                         \
  }

namespace metal {

template <class T, int Columns, int Rows = Columns>
struct simdgroup_matrix {
  static_assert(Columns == 8 && Rows == 8, "a simdgroup_matrix has 8 rows and 8 columns");
  static_assert(__galvan::is_floating<T>, "a simdgroup_matrix holds float, half or bfloat");
  typedef vec<T, 2> storage_type;
  storage_type __elements;

  simdgroup_matrix() = default;

  template <class S, __galvan::require<__galvan::is_number<S>> = 0>
  simdgroup_matrix(S diagonal) {
    const int distance = __galvan::distance_from_diagonal();
    __elements =
        storage_type{distance == 0 ? T(diagonal) : T(0), distance == -1 ? T(diagonal) : T(0)};
  }

  thread storage_type& thread_elements() { return __elements; }
  const thread storage_type& thread_elements() const { return __elements; }
};

typedef simdgroup_matrix<half, 8, 8> simdgroup_half8x8;
typedef simdgroup_matrix<bfloat, 8, 8> simdgroup_bfloat8x8;
typedef simdgroup_matrix<float, 8, 8> simdgroup_float8x8;

template <class T, int Columns, int Rows = Columns, class S>
simdgroup_matrix<T, Columns, Rows> make_filled_simdgroup_matrix(S value) {
  simdgroup_matrix<T, Columns, Rows> m;
  m.__elements = vec<T, 2>(T(value));
  return m;
}

__GALVAN_MATRIX_TRANSFERS(device)
__GALVAN_MATRIX_TRANSFERS(threadgroup)

template <class D, class A, class B, class C>
void simdgroup_multiply_accumulate(thread simdgroup_matrix<D, 8, 8>& d, simdgroup_matrix<A, 8, 8> a,
                                   simdgroup_matrix<B, 8, 8> b, simdgroup_matrix<C, 8, 8> c) {
  d.__elements = __galvan::multiply_accumulate<vec<D, 2>>(a.__elements, b.__elements, c.__elements);
}

template <class D, class A, class B>
void simdgroup_multiply(thread simdgroup_matrix<D, 8, 8>& d, simdgroup_matrix<A, 8, 8> a,
                        simdgroup_matrix<B, 8, 8> b) {
  d.__elements = __galvan::multiply_accumulate<vec<D, 2>>(a.__elements, b.__elements, 0.0f);
}

template <class T>
simdgroup_matrix<T, 8, 8> operator*(simdgroup_matrix<T, 8, 8> a, simdgroup_matrix<T, 8, 8> b) {
  simdgroup_multiply(a, a, b);
  return a;
}

}  // namespace metal

// Apple's private builtin. Of the 64 components, a lane's two come first. The last argument only
// gives the result's type.
template <class A, class B, class C, class D>
metal::vec<D, 64> __metal_simdgroup_matrix_8x8_multiply_accumulate(metal::vec<A, 64> a,
                                                                   metal::vec<B, 64> b,
                                                                   metal::vec<C, 64> c,
                                                                   metal::vec<D, 64>) {
  metal::vec<D, 64> d = {};
  d.xy = __galvan::multiply_accumulate<metal::vec<D, 2>>(a.xy, b.xy, c.xy);
  return d;
}

template <class T, int Columns, int Rows>
constexpr constant bool __galvan::is_shared_by_lanes<metal::simdgroup_matrix<T, Columns, Rows>> =
    true;
