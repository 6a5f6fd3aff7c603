// <metal_compute> and <metal_atomic>: barriers, fences and atomics.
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
constexpr thread mem_flags& operator|=(thread mem_flags& a, mem_flags b) { return a = a | b; }

enum memory_order {
  memory_order_relaxed = 0,
  memory_order_acquire = 2,
  memory_order_release = 3,
  memory_order_acq_rel = 4,
  memory_order_seq_cst = 5,
};

// Apple keeps 3 for the whole system, and MLX casts it to this type.
enum thread_scope {
  thread_scope_thread = 0,
  thread_scope_threadgroup = 1,
  thread_scope_device = 2,
  thread_scope_simdgroup = 4,
};

inline void threadgroup_barrier(mem_flags flags) { __galvan::barrier(uint(flags)); }
inline void simdgroup_barrier(mem_flags flags) { __galvan::simd_barrier(uint(flags)); }

inline void atomic_thread_fence(mem_flags flags, memory_order order,
                                thread_scope scope = thread_scope_device) {
  if (flags != mem_flags::mem_none && order != memory_order_relaxed) {
    __galvan::fence(uint(flags), scope);
  }
}

// A barrier orders the memory of the threads that meet at it. A wider scope needs a fence too.
inline void threadgroup_barrier(mem_flags flags, memory_order order,
                                thread_scope scope = thread_scope_threadgroup) {
  if (scope == thread_scope_device) atomic_thread_fence(flags, order);
  threadgroup_barrier(order == memory_order_relaxed ? mem_flags::mem_none : flags);
  if (scope == thread_scope_device) atomic_thread_fence(flags, order);
}
inline void simdgroup_barrier(mem_flags flags, memory_order order,
                              thread_scope scope = thread_scope_simdgroup) {
  if (scope != thread_scope_simdgroup) atomic_thread_fence(flags, order, scope);
  simdgroup_barrier(order == memory_order_relaxed ? mem_flags::mem_none : flags);
  if (scope != thread_scope_simdgroup) atomic_thread_fence(flags, order, scope);
}

template <class T>
struct atomic {
  T __value;
};
template <class T>
using _atomic = atomic<T>;

typedef atomic<bool> atomic_bool;
typedef atomic<int> atomic_int;
typedef atomic<uint> atomic_uint;
typedef atomic<ulong> atomic_ulong;
typedef atomic<float> atomic_float;

}  // namespace metal

namespace __galvan {

// An atomic function is relaxed, with a fence before it if it releases and after it if it acquires.
inline void release(metal::memory_order order, metal::mem_flags flags) {
  if (order >= metal::memory_order_release) fence(uint(flags), metal::thread_scope_device);
}
template <class T>
T acquire(T result, metal::memory_order order, metal::mem_flags flags) {
  if (order != metal::memory_order_relaxed && order != metal::memory_order_release) {
    fence(uint(flags), metal::thread_scope_device);
  }
  return result;
}

}  // namespace __galvan

#define __GALVAN_CHECK_ORDER(order)                                                          \
  __attribute__((diagnose_if(order == memory_order_seq_cst,                                  \
                             "an atomic function takes only memory_order_relaxed, and from " \
                             "metal4.1 on the orders that acquire and release",              \
                             "error")))

#define __GALVAN_ATOMIC(condition) template <class T, __galvan::require<(condition)> = 0>
#define __GALVAN_IS_WORD (__is_same(T, int) || __is_same(T, uint))

#define __GALVAN_ATOMIC_UPDATE(space, Result, name, builtin, condition)                         \
  __GALVAN_ATOMIC(condition)                                                                    \
  Result name(volatile space atomic<T>* object, __galvan::not_deduced<T> operand,               \
              memory_order order, mem_flags flags = mem_flags::mem_##space)                     \
      __GALVAN_CHECK_ORDER(order) {                                                             \
    __galvan::release(order, flags);                                                            \
    return Result(                                                                              \
        __galvan::acquire(builtin((space T*)object, operand, __ATOMIC_RELAXED), order, flags)); \
  }
#define __GALVAN_ATOMIC_FETCH(space, key, condition) \
  __GALVAN_ATOMIC_UPDATE(space, T, atomic_fetch_##key##_explicit, __atomic_fetch_##key, condition)

// These move bits, whatever the type.
#define __GALVAN_BITS __galvan::unsigned_of_size<sizeof(T)>
#define __GALVAN_ATOMIC_MOVES(space, condition)                                                    \
  __GALVAN_ATOMIC(condition)                                                                       \
  T atomic_load_explicit(const volatile space atomic<T>* object, memory_order order,               \
                         mem_flags flags = mem_flags::mem_##space) __GALVAN_CHECK_ORDER(order) {   \
    return __galvan::acquire(                                                                      \
        as_type<T>(__atomic_load_n((const space __GALVAN_BITS*)object, __ATOMIC_RELAXED)), order,  \
        flags);                                                                                    \
  }                                                                                                \
  __GALVAN_ATOMIC(condition)                                                                       \
  void atomic_store_explicit(volatile space atomic<T>* object, __galvan::not_deduced<T> desired,   \
                             memory_order order, mem_flags flags = mem_flags::mem_##space)         \
      __GALVAN_CHECK_ORDER(order) {                                                                \
    __galvan::release(order, flags);                                                               \
    __atomic_store_n((space __GALVAN_BITS*)object, as_type<__GALVAN_BITS>(desired),                \
                     __ATOMIC_RELAXED);                                                            \
  }                                                                                                \
  __GALVAN_ATOMIC(condition)                                                                       \
  T atomic_exchange_explicit(volatile space atomic<T>* object, __galvan::not_deduced<T> desired,   \
                             memory_order order, mem_flags flags = mem_flags::mem_##space)         \
      __GALVAN_CHECK_ORDER(order) {                                                                \
    __galvan::release(order, flags);                                                               \
    return __galvan::acquire(                                                                      \
        as_type<T>(__atomic_exchange_n((space __GALVAN_BITS*)object,                               \
                                       as_type<__GALVAN_BITS>(desired), __ATOMIC_RELAXED)),        \
        order, flags);                                                                             \
  }                                                                                                \
  __GALVAN_ATOMIC(condition)                                                                       \
  bool atomic_compare_exchange_weak_explicit(                                                      \
      volatile space atomic<T>* object, thread T* expected, __galvan::not_deduced<T> desired,      \
      memory_order success, memory_order failure, mem_flags flags = mem_flags::mem_##space)        \
      __GALVAN_CHECK_ORDER(success) __GALVAN_CHECK_ORDER(failure) {                                \
    __galvan::release(success, flags);                                                             \
    const bool is_done = __atomic_compare_exchange_n(                                              \
        (space __GALVAN_BITS*)object, (thread __GALVAN_BITS*)expected,                             \
        as_type<__GALVAN_BITS>(desired), false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);               \
    return __galvan::acquire(is_done, failure == memory_order_relaxed ? success : failure, flags); \
  }

#define __GALVAN_ATOMICS(space, has_float)                                                  \
  __GALVAN_ATOMIC_MOVES(                                                                    \
      space, __GALVAN_IS_WORD || __is_same(T, bool) || (has_float && __is_same(T, float)))  \
  __GALVAN_ATOMIC_FETCH(space, add, __GALVAN_IS_WORD || (has_float && __is_same(T, float))) \
  __GALVAN_ATOMIC_FETCH(space, sub, __GALVAN_IS_WORD || (has_float && __is_same(T, float))) \
  __GALVAN_ATOMIC_FETCH(space, and, __GALVAN_IS_WORD)                                       \
  __GALVAN_ATOMIC_FETCH(space, or, __GALVAN_IS_WORD)                                        \
  __GALVAN_ATOMIC_FETCH(space, xor, __GALVAN_IS_WORD)                                       \
  __GALVAN_ATOMIC_FETCH(space, min, __GALVAN_IS_WORD)                                       \
  __GALVAN_ATOMIC_FETCH(space, max, __GALVAN_IS_WORD)

namespace metal {

__GALVAN_ATOMICS(device, true)
__GALVAN_ATOMICS(threadgroup, false)
__GALVAN_ATOMIC_UPDATE(device, void, atomic_min_explicit, __atomic_fetch_min, __is_same(T, ulong))
__GALVAN_ATOMIC_UPDATE(device, void, atomic_max_explicit, __atomic_fetch_max, __is_same(T, ulong))

}  // namespace metal
