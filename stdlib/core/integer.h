// Integer functions. Those that floating types share get their vector forms in core/math.h.
#pragma once

namespace __galvan {

template <class T>
constexpr unsigned bit_count = 8 * sizeof(T);

// The machine word that holds a T, and T's bits in it with zeros above them.
template <class T>
using word_of = choose<sizeof(T) == 8, unsigned long, unsigned>;
template <class T>
__GALVAN_INLINE word_of<T> zero_extend(T x) {
  return unsigned_of_size<sizeof(T)>(x);
}

template <class T>
__GALVAN_INLINE T integer_clz(T x) {
  return T(count_leading_zeros(zero_extend(x)) - (bit_count<word_of<T>> - bit_count<T>));
}
template <class T>
__GALVAN_INLINE T integer_ctz(T x) {
  return T(count_trailing_zeros(zero_extend(x) | ~zero_extend(T(-1))));
}
template <class T>
__GALVAN_INLINE T integer_popcount(T x) {
  return T(count_ones(zero_extend(x)));
}
template <class T>
__GALVAN_INLINE T integer_reverse_bits(T x) {
  return T(reverse_word(zero_extend(x)) >> (bit_count<word_of<T>> - bit_count<T>));
}
template <class T>
__GALVAN_INLINE T integer_rotate(T x, T count) {
  constexpr unsigned mask = bit_count<T> - 1;
  return T(zero_extend(x) << (count & mask) | zero_extend(x) >> (-unsigned(count) & mask));
}

template <class T>
__GALVAN_INLINE T integer_addsat(T x, T y) {
  const T sum = T(zero_extend(x) + zero_extend(y));
  return y < 0 ? (sum > x ? least_integer<T> : sum) : (sum < x ? greatest_integer<T> : sum);
}
template <class T>
__GALVAN_INLINE T integer_subsat(T x, T y) {
  const T rest = T(zero_extend(x) - zero_extend(y));
  return y < 0 ? (rest < x ? greatest_integer<T> : rest) : (rest > x ? least_integer<T> : rest);
}
template <class T>
__GALVAN_INLINE T integer_hadd(T x, T y) {
  return T((x & y) + ((x ^ y) >> 1));
}
template <class T>
__GALVAN_INLINE T integer_rhadd(T x, T y) {
  return T((x | y) - ((x ^ y) >> 1));
}
template <class T>
__GALVAN_INLINE T integer_mulhi(T x, T y) {
  return multiply_high(x, y);
}
template <class T>
__GALVAN_INLINE T integer_madhi(T x, T y, T z) {
  return T(zero_extend(multiply_high(x, y)) + zero_extend(z));
}

// The sum is formed at twice T's width, and fits if its high half only extends its low half.
template <class T>
__GALVAN_INLINE T integer_madsat(T x, T y, T z) {
  const T low = T(zero_extend(x) * zero_extend(y) + zero_extend(z));
  const T high = T(multiply_high(x, y) + (zero_extend(low) < zero_extend(z)) - (z < 0));
  return high == T(low < 0 ? -1 : 0) ? low : high < 0 ? least_integer<T> : greatest_integer<T>;
}

template <class T>
__GALVAN_INLINE T integer_extract_bits(T x, unsigned offset, unsigned count) {
  constexpr unsigned mask = bit_count<T> - 1;
  const T raised = T(zero_extend(x) << (-(offset + count) & mask));
  return count == 0 ? T(0) : T(raised >> (-count & mask));
}
template <class T>
__GALVAN_INLINE T integer_insert_bits(T base, T insert, unsigned offset, unsigned count) {
  constexpr unsigned mask = bit_count<T> - 1;
  const word_of<T> field = zero_extend(T(-1)) >> (-count & mask) << (offset & mask);
  return count == 0 ? base : T((base & ~field) | (zero_extend(insert) << (offset & mask) & field));
}

}  // namespace __galvan

#define __GALVAN_CONSTANT_FORM(T, name, count, ...) \
  constexpr __GALVAN_SCALAR_FORM(T, name, count, __VA_ARGS__)

#define __GALVAN_INTEGER_FUNCTION(name, count)                                \
  __GALVAN_EACH_INTEGER(__GALVAN_SCALAR_FORM, name, count,                    \
                        __galvan::integer_##name(__GALVAN_ARGUMENTS_##count)) \
  __GALVAN_VECTOR_FORMS_##count(name, integer_categories)

#define __GALVAN_IRREGULAR_FORMS(T, unused)                                          \
  __GALVAN_INLINE __galvan::unsigned_of_size<sizeof(T)> absdiff(T x, T y) {          \
    return x < y ? __galvan::zero_extend(y) - x : __galvan::zero_extend(x) - y;      \
  }                                                                                  \
  __GALVAN_INLINE T extract_bits(T x, unsigned offset, unsigned count) {             \
    return __galvan::integer_extract_bits(x, offset, count);                         \
  }                                                                                  \
  __GALVAN_INLINE T insert_bits(T base, T insert, unsigned offset, unsigned count) { \
    return __galvan::integer_insert_bits(base, insert, offset, count);               \
  }

namespace metal {

__GALVAN_EACH_INTEGER(__GALVAN_CONSTANT_FORM, abs, 1, x < 0 ? 0ul - x : x)
__GALVAN_EACH_INTEGER(__GALVAN_CONSTANT_FORM, max, 2, x < y ? y : x)
__GALVAN_EACH_INTEGER(__GALVAN_CONSTANT_FORM, min, 2, y < x ? y : x)
__GALVAN_EACH_INTEGER(__GALVAN_CONSTANT_FORM, clamp, 3, min(max(x, y), z))
__GALVAN_EACH_INTEGER(__GALVAN_CONSTANT_FORM, max3, 3, max(max(x, y), z))
__GALVAN_EACH_INTEGER(__GALVAN_CONSTANT_FORM, min3, 3, min(min(x, y), z))
__GALVAN_EACH_INTEGER(__GALVAN_CONSTANT_FORM, median3, 3, max(min(x, y), min(max(x, y), z)))

__GALVAN_INTEGER_FUNCTION(addsat, 2)
__GALVAN_INTEGER_FUNCTION(clz, 1)
__GALVAN_INTEGER_FUNCTION(ctz, 1)
__GALVAN_INTEGER_FUNCTION(hadd, 2)
__GALVAN_INTEGER_FUNCTION(madhi, 3)
__GALVAN_INTEGER_FUNCTION(madsat, 3)
__GALVAN_INTEGER_FUNCTION(mulhi, 2)
__GALVAN_INTEGER_FUNCTION(popcount, 1)
__GALVAN_INTEGER_FUNCTION(reverse_bits, 1)
__GALVAN_INTEGER_FUNCTION(rhadd, 2)
__GALVAN_INTEGER_FUNCTION(rotate, 2)
__GALVAN_INTEGER_FUNCTION(subsat, 2)

// The result is unspecified unless the factors fit in 24 bits.
__GALVAN_SCALAR_FORM(int, mul24, 2, unsigned(x) * y)
__GALVAN_SCALAR_FORM(unsigned, mul24, 2, x* y)
__GALVAN_VECTOR_FORMS_2(mul24, integer_categories)
__GALVAN_SCALAR_FORM(int, mad24, 3, unsigned(x) * y + z)
__GALVAN_SCALAR_FORM(unsigned, mad24, 3, x* y + z)
__GALVAN_VECTOR_FORMS_3(mad24, integer_categories)

__GALVAN_EACH_INTEGER(__GALVAN_IRREGULAR_FORMS, 0)
__GALVAN_VECTOR_FORMS_2(absdiff, integer_categories)

__GALVAN_VECTOR_TEMPLATE(integer_categories)
__GALVAN_INLINE vec<T, N> extract_bits(__vector::vec<T[N], P> x, unsigned offset, unsigned count) {
  return __GALVAN_MAP(extract_bits, x, vec<unsigned, N>(offset), vec<unsigned, N>(count));
}
__GALVAN_VECTOR_TEMPLATE(integer_categories)
__GALVAN_INLINE vec<T, N> insert_bits(__vector::vec<T[N], P> base,
                                      __galvan::require<true, vec<T, N>> insert, unsigned offset,
                                      unsigned count) {
  return __GALVAN_MAP(insert_bits, base, insert, vec<unsigned, N>(offset), vec<unsigned, N>(count));
}

}  // namespace metal
