// <metal_simdgroup> and <metal_quadgroup>. A quad-group is a SIMD-group with a width of 4.
#pragma once

namespace __galvan {

template <class T, class E = element_of<T>>
constexpr constant bool is_lane_integer = is_integer<E> && sizeof(E) <= 4;
template <class T, class E = element_of<T>>
constexpr constant bool is_lane_number = is_lane_integer<T> || __is_same(E, float) ||
                                         __is_same(E, half);

// This lane's index in its group of Width, and the group's first lane.
template <uint Width>
uint group_position() {
  return Width == 32 ? lane() : lane() % Width;
}
template <uint Width>
uint group_start() {
  return Width == 32 ? 0 : lane() & ~(Width - 1);
}
template <uint Width>
uint group_ballot(bool predicate) {
  return ballot(predicate) >> group_start<Width>() & ~0u >> (32 - Width);
}

// The functions on vectors expand one call for each component, with no loop. A pass follows a
// shuffled value back to where it was computed, through casts, extracts and inserts alone.
template <class T>
using components_of = metal::make_integer_sequence<int, width_of<T>>;

template <class T, int... I>
T read_lane(T data, uint source, metal::integer_sequence<int, I...>) {
  if constexpr (sizeof...(I) == 0) {
    using Bits = unsigned_of_size<sizeof(T)>;
    return as_type<T>(Bits(shuffle(as_type<Bits>(data), source)));
  } else if constexpr (sizeof(T) == 4 && sizeof...(I) != 3) {
    return as_type<T>(shuffle(as_type<uint>(data), source));
  } else {
    return {read_lane(data[I], source, metal::integer_sequence<int>())...};
  }
}
template <class T>
T read_lane(T data, uint source) {
  return read_lane(data, source, components_of<T>());
}

template <uint Width, class T>
T group_read(T data, uint position) {
  return read_lane(data, group_start<Width>() + position % Width);
}

template <uint Width, class T>
T read_named_lane(T data, uint position, bool must_agree) {
  check_lane(position, Width, must_agree);
  return group_read<Width>(data, position);
}

// A lane whose source is outside the group keeps its own value.
template <uint Width, class T>
T group_shift(T data, int distance) {
  return read_lane(data, lane() + (group_position<Width>() + distance < Width ? distance : 0));
}

// A rotation within `modulo` lanes, where a lane that wraps around reads `filling`.
template <class T>
T shift_and_fill(T data, T filling, int distance, uint modulo) {
  const uint mask = (modulo - 1) & 31, position = (lane() & mask) + distance;
  const uint source = (lane() & ~mask) | (position & mask);
  const T inside = read_lane(data, source), outside = read_lane(filling, source);
  return position <= mask ? inside : outside;
}

template <class T>
using word_of = choose<is_floating<element_of<T>>, float, int>;
template <class T>
using ordered_word_of = choose<__is_unsigned(element_of<T>), uint, word_of<T>>;

// Each of these widens a component to a word of 32 bits, for the operation of its name.
#define __GALVAN_COMBINER(operation, word)                                       \
  template <class T, int... I, class... Rest>                                    \
  T each_##operation(T data, metal::integer_sequence<int, I...>, Rest... rest) { \
    if constexpr (sizeof...(I) == 0) {                                           \
      return T(operation(word<T>(data), rest...));                               \
    } else {                                                                     \
      return {element_of<T>(operation(word<T>(data[I]), rest...))...};           \
    }                                                                            \
  }
__GALVAN_COMBINER(reduce_add, word_of)
__GALVAN_COMBINER(reduce_multiply, word_of)
__GALVAN_COMBINER(reduce_min, ordered_word_of)
__GALVAN_COMBINER(reduce_max, ordered_word_of)
__GALVAN_COMBINER(reduce_bit_and, word_of)
__GALVAN_COMBINER(reduce_bit_or, word_of)
__GALVAN_COMBINER(reduce_bit_xor, word_of)
__GALVAN_COMBINER(scan_add, word_of)
__GALVAN_COMBINER(scan_multiply, word_of)

}  // namespace __galvan

#define __GALVAN_LANE_TEMPLATE(kind) \
  template <class T, __galvan::require<__galvan::is_lane_##kind<T>> = 0>

#define __GALVAN_COMBINING(name, kind, operation, ...)                                  \
  __GALVAN_LANE_TEMPLATE(kind)                                                          \
  T name(T data) {                                                                      \
    return __galvan::each_##operation(data, __galvan::components_of<T>(), __VA_ARGS__); \
  }

#define __GALVAN_GROUP_ARITHMETIC(prefix, Width)                                            \
  __GALVAN_COMBINING(prefix##_sum, number, reduce_add, Width)                               \
  __GALVAN_COMBINING(prefix##_product, number, reduce_multiply, Width)                      \
  __GALVAN_COMBINING(prefix##_min, number, reduce_min, Width)                               \
  __GALVAN_COMBINING(prefix##_max, number, reduce_max, Width)                               \
  __GALVAN_COMBINING(prefix##_and, integer, reduce_bit_and, Width)                          \
  __GALVAN_COMBINING(prefix##_or, integer, reduce_bit_or, Width)                            \
  __GALVAN_COMBINING(prefix##_xor, integer, reduce_bit_xor, Width)                          \
  __GALVAN_COMBINING(prefix##_prefix_inclusive_sum, number, scan_add, Width, true)          \
  __GALVAN_COMBINING(prefix##_prefix_exclusive_sum, number, scan_add, Width, false)         \
  __GALVAN_COMBINING(prefix##_prefix_inclusive_product, number, scan_multiply, Width, true) \
  __GALVAN_COMBINING(prefix##_prefix_exclusive_product, number, scan_multiply, Width, false)

#define __GALVAN_SHUFFLE(name, parameters, ...) \
  __GALVAN_LANE_TEMPLATE(number)                \
  T name parameters { return __galvan::__VA_ARGS__; }

// clang-format off
#define __GALVAN_GROUP_SHUFFLES(prefix, Width)                                                     \
  __GALVAN_SHUFFLE(prefix##_shuffle, (T data, ushort lane),                                        \
                   read_named_lane<Width>(data, lane, false))                                      \
  __GALVAN_SHUFFLE(prefix##_broadcast, (T data, ushort lane),                                      \
                   read_named_lane<Width>(data, lane, true))                                       \
  __GALVAN_SHUFFLE(prefix##_broadcast_first, (T data),                                             \
                   group_read<Width>(data, metal::ctz(__galvan::group_ballot<Width>(true))))              \
  __GALVAN_SHUFFLE(prefix##_shuffle_xor, (T data, ushort mask),                                    \
                   read_lane(data, __galvan::lane() ^ mask % Width))                               \
  __GALVAN_GROUP_SHIFTS(prefix, Width, down, +)                                                    \
  __GALVAN_GROUP_SHIFTS(prefix, Width, up, -)

#define __GALVAN_GROUP_SHIFTS(prefix, Width, way, sign)                                            \
  __GALVAN_SHUFFLE(prefix##_shuffle_##way, (T data, ushort delta),                                 \
                   group_shift<Width>(data, sign delta))                                           \
  __GALVAN_SHUFFLE(prefix##_shuffle_rotate_##way, (T data, ushort delta),                          \
                   group_read<Width>(data, __galvan::lane() sign delta))                           \
  __GALVAN_SHUFFLE(prefix##_shuffle_and_fill_##way,                                                \
                   (T data, T filling, ushort delta, ushort modulo = Width),                       \
                   shift_and_fill(data, filling, sign delta, modulo))
// clang-format on

#define __GALVAN_GROUP_VOTES(prefix, Width, Bits)                                         \
  class prefix##_vote {                                                                   \
   public:                                                                                \
    typedef Bits vote_t;                                                                  \
    constexpr explicit prefix##_vote(vote_t bits = 0) : __votes(bits) {}                  \
    constexpr explicit operator vote_t() const { return __votes; }                        \
    constexpr bool all() const { return (~__votes & ~0u >> (32 - Width)) == 0; }          \
    constexpr bool any() const { return (__votes & ~0u >> (32 - Width)) != 0; }           \
                                                                                          \
   private:                                                                               \
    vote_t __votes;                                                                       \
  };                                                                                      \
  inline prefix##_vote prefix##_ballot(bool predicate) {                                  \
    return prefix##_vote(__galvan::group_ballot<Width>(predicate));                       \
  }                                                                                       \
  inline prefix##_vote prefix##_active_threads_mask() { return prefix##_ballot(true); }   \
  inline bool prefix##_all(bool predicate) { return !prefix##_ballot(!predicate).any(); } \
  inline bool prefix##_any(bool predicate) { return prefix##_ballot(predicate).any(); }   \
  inline bool prefix##_is_helper_thread() { return false; }                               \
  inline bool prefix##_is_first() {                                                       \
    return ctz(__galvan::group_ballot<Width>(true)) == __galvan::group_position<Width>(); \
  }

namespace metal {

template <class T, class = void>
struct __is_valid_simdgroup_type : bool_constant<__galvan::is_lane_number<T>> {};

__GALVAN_GROUP_VOTES(simd, 32, ulong)
__GALVAN_GROUP_SHUFFLES(simd, 32)
__GALVAN_GROUP_ARITHMETIC(simd, 32)

__GALVAN_GROUP_VOTES(quad, 4, ushort)
__GALVAN_GROUP_SHUFFLES(quad, 4)
__GALVAN_GROUP_ARITHMETIC(quad, 4)

}  // namespace metal

// Apple's private builtins, which MLX calls.
__GALVAN_GROUP_SHUFFLES(__metal_simd, 32)
__GALVAN_GROUP_ARITHMETIC(__metal_simd, 32)

inline float __metal_simd_xor(float data) {
  return as_type<float>(metal::simd_xor(as_type<uint>(data)));
}
template <class T>
constexpr T __metal_get_simdgroup_size(T) {
  return 32;
}
template <class T>
T __metal_get_thread_index_in_simdgroup(T) {
  return T(__galvan::lane());
}
