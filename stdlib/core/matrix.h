// Matrices, stored as columns.
#pragma once

namespace metal {

template <class T, int Columns, int Rows = Columns>
struct matrix {
  using __column = vec<T, Rows>;
  __column columns[Columns];

  matrix() = default;

  template <class S, __galvan::require<__galvan::is_in<S, __galvan::scalar_categories>> = 0>
  __GALVAN_ALWAYS constexpr explicit matrix(S diagonal)
      : matrix(__vector::count_up<Columns>(), __column(0)) {
    for (int i = 0; i < Columns && i < Rows; ++i) columns[i][i] = T(diagonal);
  }

  template <int C = Columns, __galvan::require<C == 2> = 0>
  __GALVAN_ALWAYS constexpr matrix(__column a, __column b) : columns{a, b} {}
  template <int C = Columns, __galvan::require<C == 3> = 0>
  __GALVAN_ALWAYS constexpr matrix(__column a, __column b, __column c) : columns{a, b, c} {}
  template <int C = Columns, __galvan::require<C == 4> = 0>
  __GALVAN_ALWAYS constexpr matrix(__column a, __column b, __column c, __column d)
      : columns{a, b, c, d} {}

  template <class First, class... S, __galvan::require<1 + sizeof...(S) == Columns * Rows> = 0>
  __GALVAN_ALWAYS constexpr matrix(First first, S... scalars)
      : matrix(__vector::count_up<Columns>(), __column(0)) {
    columns[0][0] = T(first);
    int i = 1;
    ((columns[i / Rows][i % Rows] = T(scalars), ++i), ...);
  }

  template <class U, __galvan::require<!__galvan::same<T, U>> = 0>
  __GALVAN_ALWAYS constexpr explicit matrix(const matrix<U, Columns, Rows>& m)
      : matrix(__vector::count_up<Columns>(), __column(0)) {
    for (int i = 0; i < Columns; ++i) columns[i] = __column(m.columns[i]);
  }

  __GALVAN_ALWAYS constexpr __column& operator[](int i) { return columns[i]; }
  __GALVAN_ALWAYS constexpr const __column& operator[](int i) const { return columns[i]; }

 private:
  // NVRTC cannot read the components of a value-initialised vector in a constant expression.
  template <int... I>
  __GALVAN_ALWAYS constexpr matrix(__vector::index_list<I...>, __column each)
      : columns{(void(I), each)...} {}
};

#define __GALVAN_MATRIX_SUM(op)                                                                 \
  template <class T, int C, int R>                                                              \
  __GALVAN_INLINE constexpr matrix<T, C, R> operator op(matrix<T, C, R> a, matrix<T, C, R> b) { \
    for (int i = 0; i < C; ++i) a[i] = a[i] op b[i];                                            \
    return a;                                                                                   \
  }
__GALVAN_MATRIX_SUM(+)
__GALVAN_MATRIX_SUM(-)

#define __GALVAN_MATRIX_SCALING(op)                                                    \
  template <class T, int C, int R, class S,                                            \
            __galvan::require<__galvan::is_in<S, __galvan::scalar_categories>> = 0>    \
  __GALVAN_INLINE constexpr matrix<T, C, R> operator op(matrix<T, C, R> m, S scalar) { \
    for (int i = 0; i < C; ++i) m[i] = m[i] op scalar;                                 \
    return m;                                                                          \
  }
__GALVAN_MATRIX_SCALING(*)
__GALVAN_MATRIX_SCALING(/)

template <class S, class T, int C, int R,
          __galvan::require<__galvan::is_in<S, __galvan::scalar_categories>> = 0>
__GALVAN_INLINE constexpr matrix<T, C, R> operator*(S scalar, matrix<T, C, R> m) {
  return m * scalar;
}

template <class T, int C, int R>
__GALVAN_INLINE constexpr bool operator==(matrix<T, C, R> a, matrix<T, C, R> b) {
  bool is_equal = true;
  for (int i = 0; i < C; ++i) is_equal &= all(a[i] == b[i]);
  return is_equal;
}
template <class T, int C, int R>
__GALVAN_INLINE constexpr bool operator!=(matrix<T, C, R> a, matrix<T, C, R> b) {
  return !(a == b);
}

template <class T, int C, int R>
__GALVAN_INLINE constexpr matrix<T, C, R> operator-(matrix<T, C, R> m) {
  for (int i = 0; i < C; ++i) m[i] = -m[i];
  return m;
}

template <class T, int C, int R, bool P>
__GALVAN_INLINE constexpr vec<T, R> operator*(matrix<T, C, R> m, __vector::vec<T[C], P> v) {
  vec<T, R> sum = m[0] * v[0];
  for (int i = 1; i < C; ++i) sum += m[i] * v[i];
  return sum;
}

template <class T, int C, int R, bool P>
__GALVAN_INLINE constexpr vec<T, C> operator*(__vector::vec<T[R], P> v, matrix<T, C, R> m) {
  vec<T, C> result(0);
  for (int i = 0; i < C; ++i) {
    result[i] = v[0] * m[i][0];
    for (int j = 1; j < R; ++j) result[i] += v[j] * m[i][j];
  }
  return result;
}

template <class T, int C, int K, int R>
__GALVAN_INLINE constexpr matrix<T, C, R> operator*(matrix<T, K, R> a, matrix<T, C, K> b) {
  matrix<T, C, R> product(0);
  for (int i = 0; i < C; ++i) product[i] = a * b[i];
  return product;
}

template <class T, int N, bool P>
__GALVAN_INLINE constexpr __vector::vec<T[N], P>& operator*=(__vector::vec<T[N], P>& v,
                                                             matrix<T, N, N> m) {
  return v = v * m;
}

#define __GALVAN_MATRIX_ASSIGNMENT(op, assign)                                              \
  template <class T, int C, int R, class B>                                                 \
  __GALVAN_INLINE constexpr matrix<T, C, R>& operator assign(matrix<T, C, R>& m, B right) { \
    return m = m op right;                                                                  \
  }
__GALVAN_MATRIX_ASSIGNMENT(+, +=)
__GALVAN_MATRIX_ASSIGNMENT(-, -=)
__GALVAN_MATRIX_ASSIGNMENT(*, *=)
__GALVAN_MATRIX_ASSIGNMENT(/, /=)

template <class T, int C, int R>
__GALVAN_INLINE constexpr matrix<T, R, C> transpose(matrix<T, C, R> m) {
  matrix<T, R, C> result(0);
  for (int i = 0; i < C; ++i) {
    for (int j = 0; j < R; ++j) result[j][i] = m[i][j];
  }
  return result;
}

// Expands by the 2x2 minors of the first two columns.
template <class T, int N>
__GALVAN_INLINE T determinant(matrix<T, N, N> m) {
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
__GALVAN_MATRIX_NAMES(half, 2)
__GALVAN_MATRIX_NAMES(half, 3)
__GALVAN_MATRIX_NAMES(half, 4)
__GALVAN_MATRIX_NAMES(float, 2)
__GALVAN_MATRIX_NAMES(float, 3)
__GALVAN_MATRIX_NAMES(float, 4)

}  // namespace metal
