// Barriers, fences and atomics.
#pragma once

namespace metal {

enum class mem_flags {
  mem_none = 0,
  mem_device = 1,
  mem_threadgroup = 2,
  mem_texture = 4,
  mem_threadgroup_imageblock = 8,
  mem_object_data = 16,
};
constexpr mem_flags operator|(mem_flags a, mem_flags b) { return mem_flags(int(a) | int(b)); }
constexpr mem_flags operator&(mem_flags a, mem_flags b) { return mem_flags(int(a) & int(b)); }
constexpr mem_flags& operator|=(mem_flags& a, mem_flags b) { return a = a | b; }

enum memory_order { memory_order_relaxed = 0, memory_order_seq_cst = 5 };

// Apple keeps 3 for the whole system, and MLX casts it to this type.
enum thread_scope {
  thread_scope_thread = 0,
  thread_scope_threadgroup = 1,
  thread_scope_device = 2,
  thread_scope_simdgroup = 4,
};

// Kernels guard shared data even with mem_none, so every barrier orders all memory.
__GALVAN_INLINE void threadgroup_barrier(mem_flags flags) {
  __GALVAN_NOTE(BARRIER, unsigned(flags));
  __galvan::barrier();
}
__GALVAN_INLINE void simdgroup_barrier(mem_flags flags) {
  __GALVAN_NOTE(LANE_BARRIER, unsigned(flags));
  __galvan::lane_barrier();
}

__GALVAN_INLINE void atomic_thread_fence(mem_flags flags, memory_order order,
                                         thread_scope scope = thread_scope_device) {
  if (flags != mem_flags::mem_none && order != memory_order_relaxed) __galvan::memory_fence(scope);
}

template <class T>
struct atomic {
  T __value;
};
template <class T>
using _atomic = atomic<T>;

typedef atomic<bool> atomic_bool;
typedef atomic<int> atomic_int;
typedef atomic<unsigned> atomic_uint;
typedef atomic<unsigned long> atomic_ulong;
typedef atomic<float> atomic_float;

}  // namespace metal

namespace __galvan {

template <class T>
using not_deduced = require<true, T>;

// An atomic's storage, with fences on both sides of the full expression unless it is relaxed.
template <class T>
struct ordered_access {
  T* address;
  metal::memory_order order;

  __GALVAN_ALWAYS ordered_access(const volatile metal::atomic<T>* object, metal::memory_order order)
      : address(const_cast<T*>(&object->__value)), order(order) {
    if (order != metal::memory_order_relaxed) memory_fence(metal::thread_scope_device);
  }
  __GALVAN_ALWAYS ~ordered_access() {
    if (order != metal::memory_order_relaxed) memory_fence(metal::thread_scope_device);
  }
};

}  // namespace __galvan

#define __GALVAN_ATOMIC_UPDATE(name, Result, categories, operand, op)                         \
  template <class T, __galvan::require<__galvan::is_in<T, categories>> = 0>                   \
  __GALVAN_INLINE Result name(volatile atomic<T>* object, __galvan::not_deduced<T> value,     \
                              memory_order order) {                                           \
    return Result(__galvan::atomic_update(__galvan::ordered_access<T>(object, order).address, \
                                          operand, __galvan::op()));                          \
  }

namespace metal {

template <class T>
__GALVAN_INLINE T atomic_load_explicit(const volatile atomic<T>* object, memory_order order) {
  return __galvan::atomic_read(__galvan::ordered_access<T>(object, order).address);
}
template <class T>
__GALVAN_INLINE void atomic_store_explicit(volatile atomic<T>* object,
                                           __galvan::not_deduced<T> value, memory_order order) {
  __galvan::atomic_write(__galvan::ordered_access<T>(object, order).address, value);
}
template <class T>
__GALVAN_INLINE T atomic_exchange_explicit(volatile atomic<T>* object,
                                           __galvan::not_deduced<T> value, memory_order order) {
  return __galvan::atomic_swap(__galvan::ordered_access<T>(object, order).address, value);
}
template <class T>
__GALVAN_INLINE bool atomic_compare_exchange_weak_explicit(volatile atomic<T>* object, T* expected,
                                                           __galvan::not_deduced<T> desired,
                                                           memory_order success, memory_order) {
  return __galvan::atomic_swap_if(__galvan::ordered_access<T>(object, success).address, *expected,
                                  desired);
}

#define __GALVAN_SUMMABLE __galvan::integer_categories | __galvan::category_float
__GALVAN_ATOMIC_UPDATE(atomic_fetch_add_explicit, T, __GALVAN_SUMMABLE, value, op_add)
__GALVAN_ATOMIC_UPDATE(atomic_fetch_sub_explicit, T, __GALVAN_SUMMABLE, T(-value), op_add)
__GALVAN_ATOMIC_UPDATE(atomic_fetch_and_explicit, T, __galvan::integer_categories, value, op_and)
__GALVAN_ATOMIC_UPDATE(atomic_fetch_or_explicit, T, __galvan::integer_categories, value, op_or)
__GALVAN_ATOMIC_UPDATE(atomic_fetch_xor_explicit, T, __galvan::integer_categories, value, op_xor)
__GALVAN_ATOMIC_UPDATE(atomic_fetch_min_explicit, T, __galvan::integer_categories, value, op_min)
__GALVAN_ATOMIC_UPDATE(atomic_fetch_max_explicit, T, __galvan::integer_categories, value, op_max)
__GALVAN_ATOMIC_UPDATE(atomic_min_explicit, void, __galvan::category_unsigned, value, op_min)
__GALVAN_ATOMIC_UPDATE(atomic_max_explicit, void, __galvan::category_unsigned, value, op_max)

}  // namespace metal
