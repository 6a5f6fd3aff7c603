// A kernel's built-in inputs, from the few that a target's thread object provides.
#pragma once

namespace __galvan {

__GALVAN_INLINE unsigned groups_of(unsigned width, size3 threads) {
  return (threads.x * threads.y * threads.z + width - 1) / width;
}

#define __GALVAN_INPUT(name, value)                    \
  template <class Thread>                              \
  __GALVAN_INLINE auto input_##name(Thread&& thread) { \
    return value;                                      \
  }
#define __GALVAN_GIVEN_INPUT(name) __GALVAN_INPUT(name, thread.name())

__GALVAN_GIVEN_INPUT(thread_position_in_grid)
__GALVAN_GIVEN_INPUT(thread_position_in_threadgroup)
__GALVAN_GIVEN_INPUT(threadgroup_position_in_grid)
__GALVAN_GIVEN_INPUT(threads_per_grid)
__GALVAN_GIVEN_INPUT(threads_per_threadgroup)
__GALVAN_GIVEN_INPUT(dispatch_threads_per_threadgroup)
__GALVAN_GIVEN_INPUT(threadgroups_per_grid)
__GALVAN_GIVEN_INPUT(thread_index_in_threadgroup)

__GALVAN_INPUT(threads_per_simdgroup, 32u)
__GALVAN_INPUT(thread_execution_width, 32u)
__GALVAN_INPUT(thread_index_in_simdgroup, thread.thread_index_in_threadgroup() % 32)
__GALVAN_INPUT(simdgroup_index_in_threadgroup, thread.thread_index_in_threadgroup() / 32)
__GALVAN_INPUT(simdgroups_per_threadgroup, groups_of(32, thread.threads_per_threadgroup()))
__GALVAN_INPUT(dispatch_simdgroups_per_threadgroup,
               groups_of(32, thread.dispatch_threads_per_threadgroup()))
__GALVAN_INPUT(thread_index_in_quadgroup, thread.thread_index_in_threadgroup() % 4)
__GALVAN_INPUT(quadgroup_index_in_threadgroup, thread.thread_index_in_threadgroup() / 4)
__GALVAN_INPUT(quadgroups_per_threadgroup, groups_of(4, thread.threads_per_threadgroup()))
__GALVAN_INPUT(dispatch_quadgroups_per_threadgroup,
               groups_of(4, thread.dispatch_threads_per_threadgroup()))
// These two describe a stage-in region, which is always the whole grid.
__GALVAN_INPUT(grid_origin, (size3{0, 0, 0}))
__GALVAN_INPUT(grid_size, thread.threads_per_grid())

template <class T>
__GALVAN_INLINE plain<T> input_as(unsigned value) {
  static_assert(is_in<plain<T>, integer_categories>, "this built-in input is a uint or a ushort");
  return plain<T>(value);
}

template <class T>
__GALVAN_INLINE plain<T> input_as(size3 value) {
  using V = plain<T>;
  if constexpr (!has_swizzles<V>) {
    static_assert(is_in<V, integer_categories>,
                  "this built-in input is a uint or a ushort, or a vector of 2 or 3 of them");
    return V(value.x);
  } else if constexpr (V::__width == 2) {
    return V(value.x, value.y);
  } else {
    static_assert(V::__width == 3, "this built-in input has at most 3 components");
    return V(value.x, value.y, value.z);
  }
}

}  // namespace __galvan
