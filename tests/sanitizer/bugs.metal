// Faults of the kinds that have shipped in real kernels. With `fixed` set, each kernel is its own
// corrected twin. A comment of the form `finds: KERNEL` marks the lines that must be reported.
#include <metal_stdlib>
using namespace metal;

#define TWIN constant bool& fixed
#define BARRIER threadgroup_barrier(mem_flags::mem_threadgroup)

kernel void missing_barrier(device float* x, TWIN, uint l [[thread_index_in_threadgroup]],
                            uint size [[threads_per_threadgroup]]) {
  threadgroup float sums[256];
  sums[l] = x[l];
  BARRIER;
  for (uint half_size = size / 2; half_size > 0; half_size /= 2) {
    if (l < half_size) sums[l] += sums[l + half_size];
    BARRIER;
  }
  if (l == 0) sums[0] /= size;  // finds: missing_barrier
  if (fixed) BARRIER;
  x[l] -= sums[0];  // finds: missing_barrier
}

float group_sum(float value, threadgroup float* slots, uint l, bool fixed) {
  value = simd_sum(value);
  if (fixed) BARRIER;
  if (l % 32 == 0) slots[l / 32] = value;  // finds: slots_overwritten
  BARRIER;
  return slots[0] + slots[1];  // finds: slots_overwritten
}

kernel void slots_overwritten(device float* x, TWIN, uint l [[thread_index_in_threadgroup]]) {
  threadgroup float slots[2];
  float mean = group_sum(x[l], slots, l, fixed) / 64;
  float variance = group_sum((x[l] - mean) * (x[l] - mean), slots, l, fixed) / 64;
  x[l] = (x[l] - mean) * rsqrt(variance + 1);
}

kernel void block_reused(device half* x, TWIN, threadgroup half* block,
                         uint l [[thread_index_in_threadgroup]]) {
  block[l] = x[l];
  BARRIER;
  half peak = max(block[l], block[63 - l]);  // finds: block_reused
  if (fixed) BARRIER;
  block[l] = exp(x[l] - peak);  // finds: block_reused
  BARRIER;
  x[l] = block[l] + block[63 - l];
}

kernel void across_groups(device float* cache, device float* o, TWIN,
                          uint l [[thread_index_in_threadgroup]],
                          uint g [[threadgroup_position_in_grid]]) {
  device float* row = cache + (fixed ? 32 * g : 0);
  if (g == 0 || fixed) row[l] = l;  // finds: across_groups
  threadgroup_barrier(mem_flags::mem_device);
  o[32 * g + l] = row[31 - l];  // finds: across_groups
}

kernel void early_load(device const volatile float* x, device float* o, constant uint& n, TWIN,
                       uint i [[thread_position_in_grid]]) {
  if (fixed && i >= n) return;
  float value = x[i];  // finds: early_load
  if (i < n) o[i] = value;
}

kernel void rows_past_end(device float* o, constant uint& rows, TWIN,
                          uint g [[threadgroup_position_in_grid]],
                          uint l [[thread_index_in_simdgroup]]) {
  for (uint row = 4 * g; row < 4 * g + 4; row++) {
    float total = simd_sum(float(l + row));
    if (l == 0 && (!fixed || row < rows)) o[row] = total;  // finds: rows_past_end
  }
}

struct Block {
  half scale;
  uchar bytes[16];
};

kernel void wide_load(device const uchar* data, device uint* o, TWIN,
                      uint i [[thread_position_in_grid]]) {
  device const uchar* bytes = ((device const Block*)data)[i].bytes;
  if (fixed) {
    o[i] = as_type<uint>(uchar4(*(device const packed_uchar4*)bytes));
  } else {
    o[i] = *(device const uint*)bytes;  // finds: wide_load
  }
}

kernel void signed_index(device long* o, constant int& stride, TWIN,
                         uint i [[thread_position_in_grid]]) {
  const int slice = i;
  o[i] = fixed ? long(slice) * stride : slice * stride;  // finds: signed_index
}

kernel void unsigned_index(device ulong* o, constant uint& stride, TWIN,
                           uint i [[thread_position_in_grid]]) {
  o[i] = fixed ? ulong(i) * stride : i * stride;  // finds: unsigned_index
}

kernel void short_position(device int* o, constant int& first, TWIN,
                           uint i [[thread_position_in_grid]]) {
  if (fixed) {
    o[i] = first + int(i);
  } else {
    short position = first + int(i);  // finds: short_position
    o[i] = position;
  }
}

kernel void any_size(device float* o, uint i [[thread_position_in_grid]]) { o[i] = i; }

[[max_total_threads_per_threadgroup(64)]] kernel void own_limit(device float* o, uint i
                                                                [[thread_position_in_grid]]) {
  o[i] = i;
}

kernel void fill_shuffle(device uint* o, uint l [[thread_index_in_simdgroup]]) {
  o[l] = simd_shuffle_and_fill_up(l, 0u, 1);
}
