// <metal_integer>.
#pragma once

namespace __galvan {

template <class T>
constexpr constant uint bit_count = 8 * sizeof(T);

template <class T>
unsigned_of_size<sizeof(T)> as_unsigned(T x) {
  return x;
}

// T's bits in a word of 32 or 64 bits, with zeros above them.
template <class T>
choose<sizeof(T) == 8, ulong, uint> zero_extend(T x) {
  return as_unsigned(x);
}

template <class T>
T multiply_high(T x, T y) {
  if constexpr (sizeof(T) < 8) {
    using Wide = unsigned_of_size<sizeof(T) == 4 ? 8 : 4>;
    return T(Wide(x) * Wide(y) >> bit_count<T>);
  } else {
    const ulong x_low = uint(x), x_high = ulong(x) >> 32, y_low = uint(y), y_high = ulong(y) >> 32;
    const ulong first = x_high * y_low + (x_low * y_low >> 32);
    const ulong second = x_low * y_high + uint(first);
    const ulong high = x_high * y_high + (first >> 32) + (second >> 32);
    return T(high - (x < 0 ? y : 0) - (y < 0 ? x : 0));
  }
}

// The sum is formed at twice T's width, and fits if its high half only extends its low half.
template <class T>
T saturating_mad(T x, T y, T z) {
  const T low = T(zero_extend(x) * zero_extend(y) + zero_extend(z));
  const T high = T(multiply_high(x, y) + (zero_extend(low) < zero_extend(z)) - (z < 0));
  if (high == T(low < 0 ? -1 : 0)) return low;
  return high < 0 ? metal::numeric_limits<T>::min() : metal::numeric_limits<T>::max();
}

template <class T>
T extract_field(T x, uint offset, uint count) {
  constexpr uint mask = bit_count<T> - 1;
  const T raised = T(zero_extend(x) << (-(offset + count) & mask));
  return count == 0 ? T(0) : T(raised >> (-count & mask));
}

template <class T>
T insert_field(T base, T insert, uint offset, uint count) {
  constexpr uint mask = bit_count<T> - 1;
  const auto field = zero_extend(T(-1)) >> (-count & mask) << (offset & mask);
  return count == 0 ? base : T((base & ~field) | (zero_extend(insert) << (offset & mask) & field));
}

}  // namespace __galvan

#define __GALVAN_INTEGER(...) __GALVAN_EACH_INTEGER(__GALVAN_OVERLOADS, __VA_ARGS__)

#define __GALVAN_DIFFERENCE(T, Unsigned) \
  __GALVAN_MAPPING(T, Unsigned, absdiff, 2, Unsigned(max(x, y)) - Unsigned(min(x, y)))
#define __GALVAN_DIFFERENCES(T) __GALVAN_DIFFERENCE(T, u##T) __GALVAN_DIFFERENCE(u##T, u##T)

#define __GALVAN_EXTRACT_PARAMETERS(T) T x, uint offset, uint bits
#define __GALVAN_EXTRACT_ARGUMENTS(at) x at, offset, bits
#define __GALVAN_INSERT_PARAMETERS(T) T x, T y, uint offset, uint bits
#define __GALVAN_INSERT_ARGUMENTS(at) x at, y at, offset, bits
#define __GALVAN_FIELDS(T, unused)                                                               \
  __GALVAN_FUNCTION(T, extract_bits, T, __GALVAN_EXTRACT_PARAMETERS, __GALVAN_EXTRACT_ARGUMENTS, \
                    __galvan::extract_field(x, offset, bits))                                    \
  __GALVAN_FUNCTION(T, insert_bits, T, __GALVAN_INSERT_PARAMETERS, __GALVAN_INSERT_ARGUMENTS,    \
                    __galvan::insert_field(x, y, offset, bits))

namespace metal {

__GALVAN_INTEGER(abs, 1, x < 0 ? -__galvan::zero_extend(x) : x)
__GALVAN_INTEGER(max, 2, __builtin_elementwise_max(x, y))
__GALVAN_INTEGER(min, 2, __builtin_elementwise_min(x, y))
__GALVAN_INTEGER(clamp, 3, min(max(x, y), z))
__GALVAN_INTEGER(max3, 3, max(max(x, y), z))
__GALVAN_INTEGER(min3, 3, min(min(x, y), z))
__GALVAN_INTEGER(median3, 3, max(min(x, y), min(max(x, y), z)))

__GALVAN_INTEGER(addsat, 2, __builtin_elementwise_add_sat(x, y))
__GALVAN_INTEGER(subsat, 2, __builtin_elementwise_sub_sat(x, y))
__GALVAN_INTEGER(madsat, 3, __galvan::saturating_mad(x, y, z))
__GALVAN_INTEGER(hadd, 2, (x & y) + ((x ^ y) >> 1))
__GALVAN_INTEGER(rhadd, 2, (x | y) - ((x ^ y) >> 1))
__GALVAN_INTEGER(mulhi, 2, __galvan::multiply_high(x, y))
__GALVAN_INTEGER(madhi, 3, __galvan::zero_extend(mulhi(x, y)) + z)

__GALVAN_INTEGER(clz, 1, __builtin_clzg(__galvan::as_unsigned(x), int(8 * sizeof(x))))
__GALVAN_INTEGER(ctz, 1, __builtin_ctzg(__galvan::as_unsigned(x), int(8 * sizeof(x))))
__GALVAN_INTEGER(popcount, 1, __builtin_elementwise_popcount(x))
__GALVAN_INTEGER(reverse_bits, 1, __builtin_elementwise_bitreverse(x))
__GALVAN_INTEGER(rotate, 2, __builtin_elementwise_fshl(x, x, y))

__GALVAN_DIFFERENCES(char)
__GALVAN_DIFFERENCES(short)
__GALVAN_DIFFERENCES(int)
__GALVAN_DIFFERENCES(long)
__GALVAN_EACH_INTEGER(__GALVAN_FIELDS, 0)

// The result is unspecified unless the factors fit in 24 bits.
__GALVAN_OVERLOADS(int, mul24, 2, uint(x) * uint(y))
__GALVAN_OVERLOADS(uint, mul24, 2, uint(x) * uint(y))
__GALVAN_OVERLOADS(int, mad24, 3, uint(x) * uint(y) + z)
__GALVAN_OVERLOADS(uint, mad24, 3, uint(x) * uint(y) + z)

}  // namespace metal
