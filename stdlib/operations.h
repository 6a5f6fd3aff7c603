// The operations of kernel IR that the library is written over. docs/kernel-ir.md gives their
// meaning.
#pragma once

namespace __galvan {

uint lane() __asm("metal.input.thread_index_in_simdgroup");
uint thread_position(uint axis) __asm("metal.input.thread_position_in_grid");
void barrier(uint flags) __asm("metal.barrier");
void simd_barrier(uint flags) __asm("metal.simd_barrier");
void fence(uint flags, uint scope) __asm("metal.fence");
uint ballot(bool predicate) __asm("metal.ballot");
uint shuffle(uint value, uint lane) __asm("metal.shuffle");
void check_lane(uint lane, uint width, bool must_agree) __asm("metal.check_lane");
void report(const thread uchar* record, uint size) __asm("metal.report");
void trap() __asm("metal.trap");

#define __GALVAN_REDUCE(name, T, label) \
  T reduce_##name(T value, uint width) __asm("metal.reduce." label);
#define __GALVAN_SCAN(name, T, label) \
  __GALVAN_REDUCE(name, T, label)     \
  T scan_##name(T value, uint width, bool inclusive) __asm("metal.scan." label);

__GALVAN_SCAN(add, int, "add.i32")
__GALVAN_SCAN(add, float, "add.f32")
__GALVAN_SCAN(multiply, int, "mul.i32")
__GALVAN_SCAN(multiply, float, "mul.f32")
__GALVAN_REDUCE(min, int, "min.i32")
__GALVAN_REDUCE(min, uint, "umin.i32")
__GALVAN_REDUCE(min, float, "min.f32")
__GALVAN_REDUCE(max, int, "max.i32")
__GALVAN_REDUCE(max, uint, "umax.i32")
__GALVAN_REDUCE(max, float, "max.f32")
__GALVAN_REDUCE(bit_and, int, "and.i32")
__GALVAN_REDUCE(bit_or, int, "or.i32")
__GALVAN_REDUCE(bit_xor, int, "xor.i32")

#define __GALVAN_MATRIX_MEMORY(T, element, space, number)                             \
  T##2 matrix_load(const space T* corner, ulong stride,                               \
                   bool transposed) __asm("metal.matrix.load." element ".p" #number); \
  void matrix_store(T##2 elements, space T* corner, ulong stride,                     \
                    bool transposed) __asm("metal.matrix.store." element ".p" #number);
#define __GALVAN_MATRIX_MULTIPLY(A, a, B, b) \
  float2 matrix_multiply(A##2, B##2, float2) __asm("metal.matrix.multiply." a "." b);
#define __GALVAN_MATRIX_OPERATIONS(T, element)         \
  __GALVAN_MATRIX_MEMORY(T, element, device, 1)        \
  __GALVAN_MATRIX_MEMORY(T, element, threadgroup, 3)   \
  __GALVAN_MATRIX_MULTIPLY(T, element, half, "f16")    \
  __GALVAN_MATRIX_MULTIPLY(T, element, bfloat, "bf16") \
  __GALVAN_MATRIX_MULTIPLY(T, element, float, "f32")

__GALVAN_MATRIX_OPERATIONS(half, "f16")
__GALVAN_MATRIX_OPERATIONS(bfloat, "bf16")
__GALVAN_MATRIX_OPERATIONS(float, "f32")

}  // namespace __galvan
