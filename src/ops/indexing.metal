// Strided copies, gathers and puts. Each thread takes one position of a space of up to eight
// dimensions, and finds from it what to read and where to write.
#include "numbers.metal"

// These three mirror plan.c. Each Index is an argument of its own, because small arguments reach a
// CUDA kernel by value.
struct Dimension {
  uint size;
  uint magic;  // With `shift`, divides by `size`.
  uint shift;
  uint unused;
  long from_stride;
  long to_stride;
};

struct Index {
  long start;
  long extent;    // Of the dimension that it indexes,
  long stride;    // and that dimension's stride.
  long steps[8];  // Its own strides along the plan's dimensions.
  uint scalar;
  uint number;
};

struct Plan {
  uint count;
  uint rank;
  uint index_count;
  uint indexes_target;
  uint from_scalar;
  uint to_scalar;
  uint row_length;          // If not 0, an item is a part of a contiguous row of this length.
  uint item_count;          // Along the innermost dimension.
  uint has_index_per_item;  // There is one index array, and it moves along that dimension.
  uint unused;
  long from_start;
  long to_start;
  Dimension dimensions[8];  // The innermost first.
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

// Where in the index array the thread's first index is.
inline long index_position(constant Plan& plan, constant Index& array, thread const Place& place) {
  long at = array.start;
#pragma unroll
  for (uint d = 0; d < 8; d++) {
    if (d >= plan.rank) break;
    at += long(place.position[d]) * array.steps[d];
  }
  return at;
}

// Moves one of the offsets by the index `given`. Returns false if that is out of range.
inline bool apply_index(constant Plan& plan, constant Index& array, long given, thread long& from,
                        thread long& to, device atomic_uint* report) {
  long index = given < 0 && array.scalar != kUint64 ? given + array.extent : given;
  if (ulong(index) >= ulong(array.extent)) {
    report_index(report, array.number, given);
    return false;
  }
  from += plan.indexes_target ? 0 : index * array.stride;
  to += plan.indexes_target ? index * array.stride : 0;
  return true;
}

inline bool follow(constant Plan& plan, constant Index& array, device const uint* words,
                   thread Place& place, device atomic_uint* report) {
  long given = load_index(words, index_position(plan, array, place), array.scalar);
  return apply_index(plan, array, given, place.from, place.to, report);
}

// A thread's share of the innermost dimension: up to four items, a whole `size` apart so that
// neighbouring threads stay neighbours. Loading them together keeps a GPU's memory busy.
struct Items {
  long from[4];
  long to[4];
  bool exists[4];
};

inline Items spread(constant Plan& plan, thread const Place& place) {
  Items items;
#pragma unroll
  for (uint k = 0; k < 4; k++) {
    long ahead = long(k) * long(plan.dimensions[0].size);
    items.from[k] = place.from + ahead * plan.dimensions[0].from_stride;
    items.to[k] = place.to + ahead * plan.dimensions[0].to_stride;
    items.exists[k] = long(place.position[0]) + ahead < long(plan.item_count);
  }
  return items;
}

inline void follow_each(constant Plan& plan, constant Index& array, device const uint* words,
                        thread const Place& place, thread Items& items,
                        device atomic_uint* report) {
  long at = index_position(plan, array, place);
  long step = long(plan.dimensions[0].size) * array.steps[0];
  long given[4];
#pragma unroll
  for (uint k = 0; k < 4; k++) {
    given[k] = load_index(words, at + (items.exists[k] ? long(k) * step : 0), array.scalar);
  }
#pragma unroll
  for (uint k = 0; k < 4; k++) {
    items.exists[k] =
        items.exists[k] && apply_index(plan, array, given[k], items.from[k], items.to[k], report);
  }
}

#define INDEX(n) \
  device const uint *words##n [[buffer(4 + 2 * n)]], constant Index &array##n [[buffer(5 + 2 * n)]]
#define INDEXING_PARAMETERS(T)                                                               \
  device const T *from [[buffer(0)]], device T *to [[buffer(1)]],                            \
      constant Plan &plan [[buffer(2)]], device atomic_uint *report [[buffer(3)]], INDEX(0), \
      INDEX(1), INDEX(2), INDEX(3), INDEX(4), INDEX(5), INDEX(6), INDEX(7),                  \
      uint id [[thread_position_in_grid]]

#define FOLLOW(n, rest) \
  (plan.index_count <= n || (follow(plan, array##n, words##n, place, report) && rest))
#define FOLLOW_ALL \
  FOLLOW(0, FOLLOW(1, FOLLOW(2, FOLLOW(3, FOLLOW(4, FOLLOW(5, FOLLOW(6, FOLLOW(7, true))))))))

// Declares `place` and `items`, or returns if the thread has nothing to do.
#define FIND_ITEMS                                     \
  if (id >= plan.count) return;                        \
  Place place = locate(plan, id);                      \
  if (!plan.has_index_per_item && !FOLLOW_ALL) return; \
  Items items = spread(plan, place);                   \
  if (plan.has_index_per_item) follow_each(plan, array0, words0, place, items, report)

// `Unit` is what one item holds, and the offsets count in T.
template <typename Unit, typename T>
inline void move_items(device const T* from, device T* to, thread const Items& items) {
  Unit values[4] = {};
#pragma unroll
  for (uint k = 0; k < 4; k++) {
    if (items.exists[k]) values[k] = *reinterpret_cast<device const Unit*>(from + items.from[k]);
  }
#pragma unroll
  for (uint k = 0; k < 4; k++) {
    if (items.exists[k]) *reinterpret_cast<device Unit*>(to + items.to[k]) = values[k];
  }
}

// Each item is 16 bytes, but for the last of a row. Those that are short or misaligned go element
// by element.
template <typename T>
inline void move_parts_of_row(constant Plan& plan, device const T* from, device T* to, uint first,
                              thread Items& items) {
  const uint lanes = 16 / sizeof(T);
  bool is_aligned =
      ((reinterpret_cast<ulong>(from + items.from[0]) | reinterpret_cast<ulong>(to + items.to[0])) &
       15) == 0;
#pragma unroll
  for (uint k = 0; k < 4; k++) {
    uint left = plan.row_length - (first + k * plan.dimensions[0].size) * lanes;
    if (!items.exists[k] || (is_aligned && left >= lanes)) continue;
    items.exists[k] = false;
#pragma nounroll
    for (uint i = 0; i < min(left, lanes); i++) to[items.to[k] + i] = from[items.from[k] + i];
  }
  move_items<uint4>(from, to, items);
}

template <typename T>
kernel void move_bits(INDEXING_PARAMETERS(T)) {
  FIND_ITEMS;
  if (plan.row_length == 0) {
    move_items<T>(from, to, items);
  } else {
    move_parts_of_row(plan, from, to, place.position[0], items);
  }
}

// For a CPU, which is fastest where a SIMD-group has one address to find. A threadgroup is 32
// threads, and its item is up to `to_stride` elements of a contiguous row.
template <typename T>
kernel void move_runs(INDEXING_PARAMETERS(T), uint run [[threadgroup_position_in_grid]],
                      uint lane [[thread_index_in_simdgroup]]) {
  Place place = locate(plan, run);
  if (!FOLLOW_ALL) return;
  uint most = plan.dimensions[0].to_stride;
  uint count = min(most, plan.row_length - place.position[0] * most), done = 0;
  from += place.from;
  to += place.to;
  for (; done + 32 <= count; done += 32) (to + done)[lane] = (from + done)[lane];
  if (done + lane < count) (to + done)[lane] = (from + done)[lane];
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
  FIND_ITEMS;
  T values[4] = {};
#pragma unroll
  for (uint k = 0; k < 4; k++) {
    if (items.exists[k]) values[k] = from[items.from[k]];
  }
#pragma unroll
  for (uint k = 0; k < 4; k++) {
    if (items.exists[k]) add_to(to + items.to[k], values[k], plan.to_scalar);
  }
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
  INSTANTIATE("move_runs_" #size, move_runs<T>) \
  INSTANTIATE("accumulate_" #size, accumulate<T>)        \
  INSTANTIATE("convert_" #size "_1", convert<T, uchar>)  \
  INSTANTIATE("convert_" #size "_2", convert<T, ushort>) \
  INSTANTIATE("convert_" #size "_4", convert<T, uint>)   \
  INSTANTIATE("convert_" #size "_8", convert<T, ulong>)

INSTANTIATE_FOR(1, uchar)
INSTANTIATE_FOR(2, ushort)
INSTANTIATE_FOR(4, uint)
INSTANTIATE_FOR(8, ulong)
