// The operations of kernel IR that only tensors use. docs/kernel-ir.md gives their meaning.
#pragma once

#define __GALVAN_UNROLL _Pragma("clang loop unroll(full)")
#define __GALVAN_KEEP_LOOP _Pragma("clang loop unroll(disable)")

// Without their headers these names are free, so they are declared where only those lead.
namespace metal::__tensors {}

namespace __galvan {

namespace tensors = metal::__tensors;

uint thread_index() __asm("metal.input.thread_index_in_threadgroup");
void check_index(long index, long extent) __asm("metal.check_index");

enum way { by_tiles, by_columns, by_warpgroups };
bool multiplies_by(way) __asm("metal.multiplies_by");

threadgroup uchar* scratch(uint size) __asm("metal.warpgroup.scratch");
void start_copy(threadgroup uchar* to, const device uchar* from,
                uint size) __asm("metal.warpgroup.copy");
void end_copies() __asm("metal.warpgroup.end_copies");
void wait_for_copies(uint pending) __asm("metal.warpgroup.wait_for_copies");
void start_products() __asm("metal.warpgroup.start_products");
void multiply_panels(thread float* sums, uint count, const threadgroup uchar* left,
                     const threadgroup uchar* right, bool left_runs_along_k,
                     bool right_runs_along_k, bool is_bfloat) __asm("metal.warpgroup.multiply");
void end_products() __asm("metal.warpgroup.end_products");
void wait_for_products() __asm("metal.warpgroup.wait_for_products");
void wait_for_sums(thread float* sums, uint count) __asm("metal.warpgroup.wait_for_sums");

}  // namespace __galvan
