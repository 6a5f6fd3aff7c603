// Strided copies, gathers and puts. Each thread takes one position of a space of up to eight
// dimensions, and finds from it one element to read and one to write.
#include "numbers.metal"

// These three mirror plan.c.
struct Dimension {
  uint size;
  uint magic;  // With `shift`, divides by `size`.
  uint shift;
  uint unused;
  long from_stride;
  long to_stride;
  long index_strides[8];
};

struct Index {
  long start;
  long extent;  // Of the dimension that it indexes,
  long stride;  // and that dimension's stride.
  uint scalar;
  uint unused;
};

struct Plan {
  uint count;
  uint rank;
  uint index_count;
  uint indexes_target;
  uint from_scalar;
  uint to_scalar;
  uint row_length;  // If not 0, each thread moves 16 bytes of a contiguous row of this length.
  uint unused;
  long from_start;
  long to_start;
  Dimension dimensions[8];  // The innermost first.
  Index indices[8];
};

struct Place {
  long from;
  long to;
  uint position[8];
};

inline Place locate(constant Plan& plan, uint id) {
  Place place;
  place.from = plan.from_start;
  place.to = plan.to_start;
#pragma unroll
  for (uint d = 0; d < 8; d++) {
    if (d >= plan.rank) break;
    uint rest = (mulhi(id, plan.dimensions[d].magic) + id) >> plan.dimensions[d].shift;
    place.position[d] = id - rest * plan.dimensions[d].size;
    place.from += long(place.position[d]) * plan.dimensions[d].from_stride;
    place.to += long(place.position[d]) * plan.dimensions[d].to_stride;
    id = rest;
  }
  return place;
}

// Indices are bound as words, which is all the alignment that they need.
inline long load_index(device const uint* words, long at, uint scalar) {
  if (scalar == kInt32) return long(as_type<int>(words[at]));
  if (scalar == kUint32) return long(words[at]);
  return as_type<long>(ulong(words[2 * at]) | ulong(words[2 * at + 1]) << 32);
}

// The report is a claim, the index array's number, and the index's two halves.
inline void report_index(device atomic_uint* report, uint number, long index) {
  if (atomic_load_explicit(report, memory_order_relaxed) != 0) return;
  if (atomic_exchange_explicit(report, 1u, memory_order_relaxed) != 0) return;
  atomic_store_explicit(report + 1, number, memory_order_relaxed);
  atomic_store_explicit(report + 2, uint(index), memory_order_relaxed);
  atomic_store_explicit(report + 3, uint(ulong(index) >> 32), memory_order_relaxed);
}

// Moves `place` by index array `number`. Returns false if the index is out of range.
template <uint number>
inline bool follow(constant Plan& plan, thread Place& place, device const uint* words,
                   device atomic_uint* report) {
  long at = plan.indices[number].start;
#pragma unroll
  for (uint d = 0; d < 8; d++) {
    if (d >= plan.rank) break;
    at += long(place.position[d]) * plan.dimensions[d].index_strides[number];
  }
  uint scalar = plan.indices[number].scalar;
  long extent = plan.indices[number].extent;
  long given = load_index(words, at, scalar);
  long index = given < 0 && scalar != kUint64 ? given + extent : given;
  if (ulong(index) >= ulong(extent)) {
    report_index(report, number, given);
    return false;
  }
  long offset = index * plan.indices[number].stride;
  place.from += plan.indexes_target ? 0 : offset;
  place.to += plan.indexes_target ? offset : 0;
  return true;
}

#define INDEXING_PARAMETERS(T)                                                     \
  device const T *from [[buffer(0)]], device T *to [[buffer(1)]],                  \
      constant Plan &plan [[buffer(2)]], device atomic_uint *report [[buffer(3)]], \
      device const uint *i0 [[buffer(4)]], device const uint *i1 [[buffer(5)]],    \
      device const uint *i2 [[buffer(6)]], device const uint *i3 [[buffer(7)]],    \
      device const uint *i4 [[buffer(8)]], device const uint *i5 [[buffer(9)]],    \
      device const uint *i6 [[buffer(10)]], device const uint *i7 [[buffer(11)]],  \
      uint id [[thread_position_in_grid]]

#define FOLLOW(n, rest) (plan.index_count <= n || (follow<n>(plan, place, i##n, report) && rest))
#define FOLLOW_ALL \
  FOLLOW(0, FOLLOW(1, FOLLOW(2, FOLLOW(3, FOLLOW(4, FOLLOW(5, FOLLOW(6, FOLLOW(7, true))))))))

template <typename T>
inline void move_part_of_row(device const T* from, device T* to, uint left) {
  const uint lanes = 16 / sizeof(T);
  if (left >= lanes && ((reinterpret_cast<ulong>(from) | reinterpret_cast<ulong>(to)) & 15) == 0) {
    *reinterpret_cast<device uint4*>(to) = *reinterpret_cast<device const uint4*>(from);
    return;
  }
  for (uint i = 0; i < min(left, lanes); i++) to[i] = from[i];
}

template <typename T>
kernel void move_bits(INDEXING_PARAMETERS(T)) {
  if (id >= plan.count) return;
  Place place = locate(plan, id);
  if (!FOLLOW_ALL) return;
  if (plan.row_length == 0) {
    to[place.to] = from[place.from];
    return;
  }
  uint done = place.position[0] * uint(16 / sizeof(T));
  move_part_of_row(from + place.from, to + place.to, plan.row_length - done);
}

inline uint sum_bits(uint a, uint b, uint scalar) {
  if (scalar == kBool) return (a | b) != 0 ? 1u : 0u;
  if (!is_floating(scalar)) return a + b;
  return bits_from_float(float_from_bits(a, scalar) + float_from_bits(b, scalar), scalar);
}

// Swaps the whole word that holds the element, leaving the element's neighbours as they are.
template <typename T>
inline void add_within_word(device T* element, T value, uint scalar) {
  uint skew = uint(reinterpret_cast<ulong>(element) & 3);
  device atomic_uint* word =
      reinterpret_cast<device atomic_uint*>(reinterpret_cast<device uchar*>(element) - skew);
  uint shift = 8 * skew;
  uint mask = uint(T(~0u)) << shift;
  uint seen = atomic_load_explicit(word, memory_order_relaxed);
  uint wanted;
  do {
    wanted = (seen & ~mask) | (sum_bits((seen & mask) >> shift, value, scalar) << shift & mask);
  } while (!atomic_compare_exchange_weak_explicit(word, &seen, wanted, memory_order_relaxed,
                                                  memory_order_relaxed));
}

inline void add_to(device uchar* element, uchar value, uint scalar) {
  add_within_word(element, value, scalar);
}

inline void add_to(device ushort* element, ushort value, uint scalar) {
  add_within_word(element, value, scalar);
}

inline void add_to(device uint* element, uint value, uint scalar) {
  if (scalar != kFloat) {
    atomic_fetch_add_explicit(reinterpret_cast<device atomic_uint*>(element), value,
                              memory_order_relaxed);
    return;
  }
#if HAS_FLOAT_ATOMICS
  atomic_fetch_add_explicit(reinterpret_cast<device atomic_float*>(element), as_type<float>(value),
                            memory_order_relaxed);
#else
  add_within_word(element, value, scalar);
#endif
}

// Whoever makes the low word wrap carries into the high one, so the total is right in the end.
inline void add_to(device ulong* element, ulong value, uint) {
  device atomic_uint* words = reinterpret_cast<device atomic_uint*>(element);
  uint before = atomic_fetch_add_explicit(words, uint(value), memory_order_relaxed);
  uint high = uint(value >> 32) + (before + uint(value) < before ? 1u : 0u);
  if (high != 0) atomic_fetch_add_explicit(words + 1, high, memory_order_relaxed);
}

template <typename T>
kernel void accumulate(INDEXING_PARAMETERS(T)) {
  if (id >= plan.count) return;
  Place place = locate(plan, id);
  if (FOLLOW_ALL) add_to(to + place.to, from[place.from], plan.to_scalar);
}

inline ulong integer_from_float(float value, uint width, bool is_signed) {
  ulong largest = ~ulong(0) >> (64 - width + (is_signed ? 1 : 0));
  float bound = 2.0f * float(largest / 2 + 1);
  if (isnan(value)) return 0;
  if (value >= bound) return largest;
  if (!is_signed) return value > 0.0f ? ulong(value) : 0;
  return value > -bound ? ulong(long(value)) : ~largest;
}

template <typename To>
inline To convert_float(float value, uint scalar) {
  if (scalar == kBool) return To(as_type<uint>(value) << 1 != 0);
  if (is_floating(scalar)) return To(bits_from_float(value, scalar));
  return To(integer_from_float(value, 8 * sizeof(To), is_signed_integer(scalar)));
}

template <typename From, typename To>
inline To convert_integer(From bits, uint from_scalar, uint to_scalar) {
  const uint spare = 64 - 8 * sizeof(From);
  ulong value = from_scalar == kBool ? ulong(bits != 0) : ulong(bits);
  if (is_signed_integer(from_scalar)) value = ulong(long(value << spare) >> spare);
  if (to_scalar == kBool) return To(value != 0);
  if (!is_floating(to_scalar)) return To(value);
  return To(bits_from_float(from_scalar == kUint64 ? float(value) : float(long(value)), to_scalar));
}

template <typename From, typename To>
kernel void convert(device const From* from [[buffer(0)]], device To* to [[buffer(1)]],
                    constant Plan& plan [[buffer(2)]], uint id [[thread_position_in_grid]]) {
  if (id >= plan.count) return;
  Place place = locate(plan, id);
  From bits = from[place.from];
  if (is_floating(plan.from_scalar)) {
    to[place.to] = convert_float<To>(float_from_bits(uint(bits), plan.from_scalar), plan.to_scalar);
  } else {
    to[place.to] = convert_integer<From, To>(bits, plan.from_scalar, plan.to_scalar);
  }
}

#define INSTANTIATE(name, ...) \
  template [[host_name(name)]] kernel decltype(__VA_ARGS__) __VA_ARGS__;

#define INSTANTIATE_FOR(size, T)                         \
  INSTANTIATE("move_" #size, move_bits<T>)               \
  INSTANTIATE("accumulate_" #size, accumulate<T>)        \
  INSTANTIATE("convert_" #size "_1", convert<T, uchar>)  \
  INSTANTIATE("convert_" #size "_2", convert<T, ushort>) \
  INSTANTIATE("convert_" #size "_4", convert<T, uint>)   \
  INSTANTIATE("convert_" #size "_8", convert<T, ulong>)

INSTANTIATE_FOR(1, uchar)
INSTANTIATE_FOR(2, ushort)
INSTANTIATE_FOR(4, uint)
INSTANTIATE_FOR(8, ulong)
