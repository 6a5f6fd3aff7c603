// Apple's private asynchronous copies between device and threadgroup memory. A source declares
// them itself, under these symbols. The active lanes share a copy and finish it at once.
#pragma once

namespace __galvan {

// Calls `step(i)` for each i below `count`, each on one active lane.
template <class F>
void share_among_lanes(uint count, F step) {
  const uint active = ballot(true);
  const uint rank = metal::popcount(active & ((1u << lane()) - 1));
  for (uint i = rank; i < count; i += metal::popcount(active)) step(i);
}

// Copies an element, or clears it, in the widest units that its alignment allows. To and From are
// bytes in some address space.
template <class To, class From>
void copy_element(To* to, From* from, ulong size, ulong alignment, bool is_inside) {
  const auto copy_as = [&](auto unit) {
    for (uint at = 0; at < size; at += sizeof(unit)) {
      if (is_inside) __builtin_memcpy(&unit, from + at, sizeof(unit));
      __builtin_memcpy(to + at, &unit, sizeof(unit));
    }
  };
  if (alignment >= 4) return copy_as(uint());
  if (alignment == 2) return copy_as(ushort());
  copy_as(uchar());
}

// A rectangle in memory. The strides count elements.
template <class Byte>
struct tile {
  Byte* corner;
  ulong row_stride, element_stride;
  ulong2 extent;

  Byte* at(long2 position, ulong size) const {
    return corner + (position.y * row_stride + position.x * element_stride) * size;
  }
};

// Fills all of `to` from `from`, starting at `offset` there. Positions outside `from` give zeros,
// or with `clamps` the nearest element.
template <class To, class From>
void copy_tile(ulong size, ulong alignment, tile<To> to, tile<From> from, long2 offset,
               bool clamps) {
  const uint width = to.extent.x;
  share_among_lanes(width * to.extent.y, [&](uint i) {
    const long2 position = {i % width, i / width}, wanted = position + offset;
    const long2 source = clamps ? metal::clamp(wanted, 0, long2(from.extent) - 1) : wanted;
    copy_element(to.at(position, size), from.at(source, size), size, alignment,
                 metal::all(ulong2(source) < from.extent));
  });
}

// Nothing reads the event that a copy returns.
#define __GALVAN_ASYNC_COPIES(target, source, spaces)                                              \
  inline thread void* copy_1d(ulong, ulong, target uchar*, const source uchar*,                    \
                              ulong) __asm("air.simdgroup_async_copy_1d." spaces);                 \
  inline thread void* copy_1d(ulong size, ulong alignment, target uchar* to,                       \
                              const source uchar* from, ulong count) {                             \
    share_among_lanes(count, [&](uint i) {                                                         \
      copy_element(to + i * size, from + i * size, size, alignment, true);                         \
    });                                                                                            \
    return nullptr;                                                                                \
  }                                                                                                \
  inline thread void* copy_2d(ulong, ulong, target uchar*, ulong, ulong, ulong2,                   \
                              const source uchar*, ulong, ulong, ulong2, long2,                    \
                              int) __asm("air.simdgroup_async_copy_2d." spaces);                   \
  inline thread void* copy_2d(ulong size, ulong alignment, target uchar* to, ulong to_row,         \
                              ulong to_step, ulong2 to_extent, const source uchar* from,           \
                              ulong from_row, ulong from_step, ulong2 from_extent, long2 offset,   \
                              int clamps) {                                                        \
    copy_tile<target uchar, const source uchar>(size, alignment, {to, to_row, to_step, to_extent}, \
                                                {from, from_row, from_step, from_extent}, offset,  \
                                                clamps);                                           \
    return nullptr;                                                                                \
  }
__GALVAN_ASYNC_COPIES(threadgroup, device, "p3i8.p1i8")
__GALVAN_ASYNC_COPIES(device, threadgroup, "p1i8.p3i8")

inline void wait_for_copies(int, thread void*) __asm("air.wait_simdgroup_events");
inline void wait_for_copies(int, thread void*) {
  metal::simdgroup_barrier(metal::mem_flags::mem_device | metal::mem_flags::mem_threadgroup);
}

}  // namespace __galvan
