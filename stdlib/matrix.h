// <metal_matrix>. A matrix is stored as its columns.
#pragma once

#define __GALVAN_MATRIX_READ(space) \
  constexpr const space __column& operator[](int i) const space { return columns[i]; }

#define __GALVAN_MATRIX_WRITE(space)                                       \
  constexpr space __column& operator[](int i) space { return columns[i]; } \
  __GALVAN_MATRIX_ASSIGNMENT(space, +, +=)                                 \
  __GALVAN_MATRIX_ASSIGNMENT(space, -, -=)                                 \
  __GALVAN_MATRIX_ASSIGNMENT(space, *, *=)                                 \
  __GALVAN_MATRIX_ASSIGNMENT(space, /, /=)
#define __GALVAN_MATRIX_ASSIGNMENT(space, op, assign)          \
  template <class Right>                                       \
  constexpr space matrix& operator assign(Right right) space { \
    return *this = *this op right;                             \
  }

// Expands an expression for each column I of a Result.
#define __GALVAN_BY_COLUMN(Result, ...) \
  __galvan::join_columns<Result>([&](int I) { return __VA_ARGS__; })

namespace __galvan {

template <class M, class F>
constexpr M join_columns(F column) {
  if constexpr (M::__width == 2) return M(column(0), column(1));
  if constexpr (M::__width == 3) return M(column(0), column(1), column(2));
  if constexpr (M::__width == 4) return M(column(0), column(1), column(2), column(3));
}

template <class V, class F>
constexpr V join_components(F component) {
  if constexpr (width_of<V> == 2) return {component(0), component(1)};
  if constexpr (width_of<V> == 3) return {component(0), component(1), component(2)};
  if constexpr (width_of<V> == 4) return {component(0), component(1), component(2), component(3)};
}

// The sum of a(i) * b(i) for i below N.
template <int N, class A, class B>
constexpr auto sum_of_products(A a, B b) {
#pragma clang fp contract(on)
  if constexpr (N == 1) {
    return a(0) * b(0);
  } else {
    return a(N - 1) * b(N - 1) + sum_of_products<N - 1>(a, b);
  }
}

}  // namespace __galvan

namespace metal {

template <class T, int Columns, int Rows = Columns>
struct matrix {
  static_assert(__galvan::is_floating<T>, "a matrix holds float, half or bfloat");
  static_assert(Columns >= 2 && Columns <= 4 && Rows >= 2 && Rows <= 4,
                "a matrix has 2 to 4 rows and columns");
  using __column = vec<T, Rows>;
  static constexpr constant int __width = Columns;
  __column columns[Columns];

  matrix() = default;

  template <class S, __galvan::require<__galvan::is_number<S>> = 0>
  constexpr explicit matrix(S diagonal)
      : matrix(__from([&](int column, int row) { return T(column == row ? diagonal : S(0)); })) {}

  template <int C = Columns, __galvan::require<C == 2> = 0>
  constexpr matrix(__column a, __column b) : columns{a, b} {}
  template <int C = Columns, __galvan::require<C == 3> = 0>
  constexpr matrix(__column a, __column b, __column c) : columns{a, b, c} {}
  template <int C = Columns, __galvan::require<C == 4> = 0>
  constexpr matrix(__column a, __column b, __column c, __column d) : columns{a, b, c, d} {}

  template <class... S, __galvan::require<sizeof...(S) == Columns * Rows> = 0>
  constexpr matrix(S... scalars) : matrix(__from_list({T(scalars)...})) {}

  template <class U, __galvan::require<!__is_same(T, U)> = 0>
  constexpr explicit matrix(matrix<U, Columns, Rows> m)
      : matrix(__GALVAN_BY_COLUMN(matrix, __column(m[I]))) {}

  __GALVAN_EACH_SPACE(__GALVAN_MATRIX_READ)
  __GALVAN_EACH_WRITABLE_SPACE(__GALVAN_MATRIX_WRITE)

  template <class F>
  static constexpr matrix __from(F element) {
    return __GALVAN_BY_COLUMN(
        matrix, __galvan::join_components<__column>([&](int row) { return element(I, row); }));
  }
  static constexpr matrix __from_list(const thread T (&list)[Columns * Rows]) {
    return __from([&](int column, int row) { return list[column * Rows + row]; });
  }
};

#define __GALVAN_MATRIX_SUM(op)                                                 \
  template <class T, int C, int R>                                              \
  constexpr matrix<T, C, R> operator op(matrix<T, C, R> a, matrix<T, C, R> b) { \
    return __GALVAN_BY_COLUMN(decltype(a), a[I] op b[I]);                       \
  }
__GALVAN_MATRIX_SUM(+)
__GALVAN_MATRIX_SUM(-)

#define __GALVAN_MATRIX_SCALING(op)                                                        \
  template <class T, int C, int R, class S, __galvan::require<__galvan::is_number<S>> = 0> \
  constexpr matrix<T, C, R> operator op(matrix<T, C, R> m, S scalar) {                     \
    return __GALVAN_BY_COLUMN(decltype(m), m[I] op T(scalar));                             \
  }
__GALVAN_MATRIX_SCALING(*)
__GALVAN_MATRIX_SCALING(/)

template <class S, class T, int C, int R, __galvan::require<__galvan::is_number<S>> = 0>
constexpr matrix<T, C, R> operator*(S scalar, matrix<T, C, R> m) {
  return m * scalar;
}

template <class T, int C, int R>
constexpr matrix<T, C, R> operator-(matrix<T, C, R> m) {
  return __GALVAN_BY_COLUMN(decltype(m), -m[I]);
}

template <class T, int C, int R>
constexpr bool operator==(matrix<T, C, R> a, matrix<T, C, R> b) {
  bool is_equal = true;
  for (int i = 0; i < C * R; ++i) is_equal &= a[i / R][i % R] == b[i / R][i % R];
  return is_equal;
}
template <class T, int C, int R>
constexpr bool operator!=(matrix<T, C, R> a, matrix<T, C, R> b) {
  return !(a == b);
}

// The vector's type is not deduced, so that a packed one converts.
template <class T, int C, int R>
constexpr vec<T, R> operator*(matrix<T, C, R> m, __galvan::not_deduced<vec<T, C>> v) {
  return __galvan::sum_of_products<C>([&](int i) { return m[i]; },
                                      [&](int i) { return vec<T, R>(v[i]); });
}

template <class T, int C, int R>
constexpr matrix<T, R, C> transpose(matrix<T, C, R> m) {
  return matrix<T, R, C>::__from([&](int column, int row) { return m[row][column]; });
}

template <class T, int C, int R>
constexpr vec<T, C> operator*(__galvan::not_deduced<vec<T, R>> v, matrix<T, C, R> m) {
  return transpose(m) * v;
}

template <class T, int C, int K, int R>
constexpr matrix<T, C, R> operator*(matrix<T, K, R> a, matrix<T, C, K> b) {
  using Product = matrix<T, C, R>;
  return __GALVAN_BY_COLUMN(Product, a * b[I]);
}

template <class V, class T, int N, __galvan::require<__galvan::width_of<V> == N> = 0>
constexpr V& operator*=(V& v, matrix<T, N, N> m) {
  return v = v * m;
}

// Expands by the 2x2 minors of the first two columns.
template <class T, int N>
T determinant(matrix<T, N, N> m) {
  const matrix<float, N, N> w(m);
  const auto minor = [&](int column, int i, int j) {
    return w[column][i] * w[column + 1][j] - w[column][j] * w[column + 1][i];
  };
  if constexpr (N == 2) {
    return T(minor(0, 0, 1));
  } else if constexpr (N == 3) {
    return T(minor(0, 0, 1) * w[2][2] - minor(0, 0, 2) * w[2][1] + minor(0, 1, 2) * w[2][0]);
  } else {
    return T(minor(0, 0, 1) * minor(2, 2, 3) - minor(0, 0, 2) * minor(2, 1, 3) +
             minor(0, 0, 3) * minor(2, 1, 2) + minor(0, 1, 2) * minor(2, 0, 3) -
             minor(0, 1, 3) * minor(2, 0, 2) + minor(0, 2, 3) * minor(2, 0, 1));
  }
}

#define __GALVAN_MATRIX_NAMES(T, columns)       \
  typedef matrix<T, columns, 2> T##columns##x2; \
  typedef matrix<T, columns, 3> T##columns##x3; \
  typedef matrix<T, columns, 4> T##columns##x4;
__GALVAN_EACH_WIDTH(__GALVAN_MATRIX_NAMES, half)
__GALVAN_EACH_WIDTH(__GALVAN_MATRIX_NAMES, float)

}  // namespace metal
