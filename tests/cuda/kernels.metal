// Kernels that lead the cuda driver down each of its paths.
#include <metal_logging>
#include <metal_stdlib>
using namespace metal;

kernel void weigh(device uint* out, constant uint* table, constant uint& count) {
  uint sum = 0;
  for (uint i = 0; i < count; i++) sum += (i + 1) * table[i];
  *out = sum;
}

// Each thread writes its index in its threadgroup, and the size and place of its SIMD-group.
kernel void locate(device uint* out, uint3 position [[thread_position_in_grid]],
                   uint3 grid [[threads_per_grid]], uint index [[thread_index_in_threadgroup]]) {
  out[position.x + grid.x * (position.y + grid.y * position.z)] +=
      index | simd_sum(1u) << 10 | simd_min(index) << 16;
}

// Needs more than the 64 registers that a threadgroup of 1,024 leaves each thread.
kernel void hoard(device uint* out, constant uint& rounds, uint id [[thread_position_in_grid]]) {
  uint held[100];
#pragma unroll
  for (uint i = 0; i < 100; i++) held[i] = id + i;
#pragma nounroll
  for (uint round = 0; round < rounds; round++) {
#pragma unroll
    for (uint i = 0; i < 100; i++) held[i] = held[i] * held[(i + 1) % 100] + 1;
  }
  out[id] = held[0];
}

kernel void mirror(device uint* out, uint id [[thread_position_in_grid]],
                   uint local [[thread_index_in_threadgroup]],
                   uint groups [[threadgroups_per_grid]]) {
  threadgroup uint ids[40];
  if (local >= 40) return;
  ids[local] = id;
  threadgroup_barrier(mem_flags::mem_threadgroup);
  out[id] = ids[39 - local] + groups;
}

kernel void mirror_by_lanes(device uint* out, uint id [[thread_position_in_grid]],
                            uint local [[thread_index_in_threadgroup]],
                            uint groups [[threadgroups_per_grid]]) {
  if (local >= 40) return;
  out[id] = simd_broadcast_first(id) - local / 32 * 32 + 39 - local + groups;
}

kernel void mirror_by_both(device uint* out, uint id [[thread_position_in_grid]],
                           uint local [[thread_index_in_threadgroup]],
                           uint groups [[threadgroups_per_grid]]) {
  threadgroup uint ids[40];
  if (local >= 40) return;
  ids[local] = id;
  threadgroup_barrier(mem_flags::mem_threadgroup);
  out[id] = ids[39 - local] + simd_max(groups);
}

// Reads at once and writes late, so that a kernel which starts too early sees the old values.
kernel void advance(device uint* to, device const uint* from, constant uint& delay,
                    uint id [[thread_position_in_grid]], uint count [[threads_per_grid]]) {
  uint value = from[count - 1 - id];
  volatile uint idle = 0;
  for (uint i = 0; i < delay; i++) idle = idle * idle + value;
  to[id] = value * 3 + 1;
}

kernel void insist(device uint* out, constant uint& limit, uint id [[thread_position_in_grid]]) {
  os_log_default.log("thread %u", id);
  assert(id < limit);
  out[id] = 1;
}

kernel void stray(device uint* out, constant ulong& distance) { out[distance] = 1; }
