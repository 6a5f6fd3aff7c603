// The benchmark's kernels. kernels.cu and kernels.cl have the same algorithms, with the same names,
// parameters and launch shapes; workloads.py has the shapes and the references.
#include <metal_stdlib>
using namespace metal;

constant constexpr uint GROUP = 256;
constant constexpr uint ROW = 4096;  // The length of a row in softmax and rms_norm.

kernel void saxpy(device const float4* x, device const float4* y, device float4* out,
                  constant float& a, constant uint& n, uint i [[thread_position_in_grid]]) {
  if (i < n) out[i] = a * x[i] + y[i];
}

kernel void gelu(device const float* x, device float* out, constant uint& n,
                 uint i [[thread_position_in_grid]]) {
  if (i >= n) return;
  float v = x[i];
  out[i] = v / (1.0f + exp(-1.5957691f * (v + 0.044715f * v * v * v)));
}

kernel void integer_hash(device const uint* x, device uint* out, constant uint& n,
                         uint i [[thread_position_in_grid]]) {
  if (i >= n) return;
  uint h = x[i];
#pragma unroll
  for (uint step = 0; step < 16; step++) {
    h = (h ^ (h >> 16)) * 0x85EBCA6Bu;
    h = (h ^ (h >> 13)) * 0xC2B2AE35u + step;
  }
  out[i] = h;
}

// `x` has a border of one element.
kernel void stencil(device const float* x, device float* out, constant int& n,
                    uint2 position [[thread_position_in_grid]]) {
  int column = position.x, row = position.y, width = n + 2;
  if (column >= n || row >= n) return;
  device const float* at = x + (row + 1) * width + column + 1;
  out[row * n + column] = 0.2f * (at[0] + at[-1] + at[1] + at[-width] + at[width]);
}

kernel void nbody(device const float4* bodies, device float4* out, constant uint& n,
                  uint i [[thread_position_in_grid]]) {
  float3 own = bodies[i].xyz;
  float3 force = 0.0f;
  for (uint j = 0; j < n; j++) {
    float4 other = bodies[j];
    float3 d = other.xyz - own;
    float inverse = rsqrt(dot(d, d) + 0.01f);
    force += d * (other.w * inverse * inverse * inverse);
  }
  out[i] = float4(force, 0.0f);
}

kernel void transpose_tiles(device const float* x, device float* out, constant uint& n,
                            uint2 group [[threadgroup_position_in_grid]],
                            uint2 t [[thread_position_in_threadgroup]]) {
  threadgroup float tile[32][33];
  for (uint j = 0; j < 32; j += 8) {
    tile[t.y + j][t.x] = x[(group.y * 32 + t.y + j) * n + group.x * 32 + t.x];
  }
  threadgroup_barrier(mem_flags::mem_threadgroup);
  for (uint j = 0; j < 32; j += 8) {
    out[(group.x * 32 + t.y + j) * n + group.y * 32 + t.x] = tile[t.x][t.y + j];
  }
}

float group_sum(float value, threadgroup float* partial, uint t) {
  value = simd_sum(value);
  if (t % 32 == 0) partial[t / 32] = value;
  threadgroup_barrier(mem_flags::mem_threadgroup);
  float sum = 0.0f;
  for (uint i = 0; i < GROUP / 32; i++) sum += partial[i];
  return sum;
}

float group_max(float value, threadgroup float* partial, uint t) {
  value = simd_max(value);
  if (t % 32 == 0) partial[t / 32] = value;
  threadgroup_barrier(mem_flags::mem_threadgroup);
  for (uint i = 0; i < GROUP / 32; i++) value = max(value, partial[i]);
  return value;
}

// Sums each ROW elements.
kernel void reduction(device const float4* x, device float* out,
                      uint group [[threadgroup_position_in_grid]],
                      uint t [[thread_index_in_threadgroup]]) {
  threadgroup float partial[GROUP / 32];
  float4 v = 0.0f;
  for (uint j = 0; j < 4; j++) v += x[group * (ROW / 4) + j * GROUP + t];
  float sum = group_sum(v.x + v.y + v.z + v.w, partial, t);
  if (t == 0) out[group] = sum;
}

// The running sums of each 1,024 elements.
kernel void scan(device const uint4* x, device uint4* out, uint i [[thread_position_in_grid]],
                 uint t [[thread_index_in_threadgroup]]) {
  threadgroup uint partial[GROUP / 32];
  uint4 v = x[i];
  v.y += v.x, v.z += v.y, v.w += v.z;
  uint through = simd_prefix_inclusive_sum(v.w);
  if (t % 32 == 31) partial[t / 32] = through;
  threadgroup_barrier(mem_flags::mem_threadgroup);
  uint before = through - v.w;
  for (uint j = 0; j < t / 32; j++) before += partial[j];
  out[i] = v + before;
}

kernel void softmax(device const float4* x, device float4* out,
                    uint group [[threadgroup_position_in_grid]],
                    uint t [[thread_index_in_threadgroup]]) {
  threadgroup float maxima[GROUP / 32], sums[GROUP / 32];
  uint first = group * (ROW / 4) + t;
  float4 v[4];
  float top = -INFINITY;
  for (uint j = 0; j < 4; j++) {
    v[j] = x[first + j * GROUP];
    top = max(top, max(max(v[j].x, v[j].y), max(v[j].z, v[j].w)));
  }
  top = group_max(top, maxima, t);
  float sum = 0.0f;
  for (uint j = 0; j < 4; j++) {
    v[j] = exp(v[j] - top);
    sum += v[j].x + v[j].y + v[j].z + v[j].w;
  }
  float scale = 1.0f / group_sum(sum, sums, t);
  for (uint j = 0; j < 4; j++) out[first + j * GROUP] = v[j] * scale;
}

kernel void rms_norm(device const float4* x, device const float4* weight, device float4* out,
                     uint group [[threadgroup_position_in_grid]],
                     uint t [[thread_index_in_threadgroup]]) {
  threadgroup float partial[GROUP / 32];
  uint first = group * (ROW / 4) + t;
  float4 v[4];
  float sum = 0.0f;
  for (uint j = 0; j < 4; j++) {
    v[j] = x[first + j * GROUP];
    sum += dot(v[j], v[j]);
  }
  float scale = rsqrt(group_sum(sum, partial, t) / ROW + 1e-5f);
  for (uint j = 0; j < 4; j++) out[first + j * GROUP] = v[j] * scale * weight[t + j * GROUP];
}

// Counts the bytes of each 4,096 words.
kernel void histogram(device const uint* x, device uint* out,
                      uint group [[threadgroup_position_in_grid]],
                      uint t [[thread_index_in_threadgroup]]) {
  threadgroup atomic_uint bins[256];
  atomic_store_explicit(&bins[t], 0, memory_order_relaxed);
  threadgroup_barrier(mem_flags::mem_threadgroup);
  for (uint j = 0; j < 16; j++) {
    uint word = x[(group * 16 + j) * GROUP + t];
    for (uint shift = 0; shift < 32; shift += 8) {
      atomic_fetch_add_explicit(&bins[(word >> shift) & 255], 1, memory_order_relaxed);
    }
  }
  threadgroup_barrier(mem_flags::mem_threadgroup);
  out[group * 256 + t] = atomic_load_explicit(&bins[t], memory_order_relaxed);
}

// A row is ROW weights of 4 bits, offset by 8, with a half scale for each 32. 32 threads take one.
kernel void matvec_q4(device const uint* weights, device const half* scales, device const float4* x,
                      device float* out, uint i [[thread_position_in_grid]]) {
  uint row = i / 32, lane = i % 32;
  float sum = 0.0f;
  for (uint j = 0; j < ROW / 8; j += 32) {
    uint at = j + lane, word = weights[row * (ROW / 8) + at];
    float4 low = float4((uint4(word) >> uint4(0, 4, 8, 12)) & 15) - 8.0f;
    float4 high = float4((uint4(word) >> uint4(16, 20, 24, 28)) & 15) - 8.0f;
    sum += scales[row * (ROW / 32) + at / 4] * (dot(low, x[2 * at]) + dot(high, x[2 * at + 1]));
  }
  sum = simd_sum(sum);
  if (lane == 0) out[row] = sum;
}

// 64 x 64 tiles of n x n matrices, with 4 x 4 results for each thread.
kernel void matmul(device const float* a, device const float4* b, device float4* out,
                   constant uint& n, uint2 group [[threadgroup_position_in_grid]],
                   uint2 t [[thread_position_in_threadgroup]]) {
  threadgroup float a_tile[64][16];
  threadgroup float4 b_tile[16][16];
  float4 sums[4] = {0.0f, 0.0f, 0.0f, 0.0f};
  uint row = group.y * 64 + t.y * 4, column = group.x * 16 + t.x;
  for (uint k = 0; k < n; k += 16) {
    for (uint i = 0; i < 4; i++) a_tile[t.y * 4 + i][t.x] = a[(row + i) * n + k + t.x];
    b_tile[t.y][t.x] = b[(k + t.y) * (n / 4) + column];
    threadgroup_barrier(mem_flags::mem_threadgroup);
    for (uint j = 0; j < 16; j++) {
      for (uint i = 0; i < 4; i++) sums[i] += a_tile[t.y * 4 + i][j] * b_tile[j][t.x];
    }
    threadgroup_barrier(mem_flags::mem_threadgroup);
  }
  for (uint i = 0; i < 4; i++) out[(row + i) * (n / 4) + column] = sums[i];
}

// Heads of 32 numbers over n keys, with one query for each thread and a running softmax.
kernel void attention(device const float4* q, device const float4* k, device const float4* v,
                      device float4* out, constant uint& n, uint i [[thread_position_in_grid]],
                      uint t [[thread_index_in_threadgroup]]) {
  threadgroup float4 keys[GROUP], values[GROUP];
  float4 query[8], result[8];
  for (uint d = 0; d < 8; d++) query[d] = q[i * 8 + d], result[d] = 0.0f;
  float top = -INFINITY, total = 0.0f;
  uint head = i / n * n * 8;
  for (uint tile = 0; tile < n * 8; tile += GROUP) {
    keys[t] = k[head + tile + t];
    values[t] = v[head + tile + t];
    threadgroup_barrier(mem_flags::mem_threadgroup);
    for (uint j = 0; j < GROUP; j += 8) {
      float4 products = 0.0f;
      for (uint d = 0; d < 8; d++) products += query[d] * keys[j + d];
      float score = products.x + products.y + products.z + products.w;
      float next = max(top, score), keep = exp(top - next), weight = exp(score - next);
      for (uint d = 0; d < 8; d++) result[d] = result[d] * keep + values[j + d] * weight;
      total = total * keep + weight;
      top = next;
    }
    threadgroup_barrier(mem_flags::mem_threadgroup);
  }
  for (uint d = 0; d < 8; d++) out[i * 8 + d] = result[d] * (1.0f / total);
}

// 128 x 128 tiles of n x n matrices. Each of 4 SIMD-groups makes 64 x 64. Its peer is cuBLAS.
kernel void matmul_half(device const half* a, device const half* b, device float* out,
                        constant uint& n, uint2 group [[threadgroup_position_in_grid]],
                        uint t [[thread_index_in_threadgroup]],
                        uint s [[simdgroup_index_in_threadgroup]]) {
  constexpr uint DEPTH = 32;
  threadgroup uint4 a_words[128 * DEPTH / 8], b_words[DEPTH * 128 / 8];
  threadgroup const half* a_tile = (threadgroup const half*)a_words + s / 2 * 64 * DEPTH;
  threadgroup const half* b_tile = (threadgroup const half*)b_words + s % 2 * 64;
  a += (group.y * 128 + t / 4) * n + t % 4 * 8;
  b += t / 16 * n + group.x * 128 + t % 16 * 8;
  simdgroup_float8x8 sums[8][8];
#pragma unroll
  for (uint i = 0; i < 64; i++) sums[i / 8][i % 8] = make_filled_simdgroup_matrix<float, 8>(0.0f);

  for (uint k = 0; k < n; k += DEPTH, a += DEPTH, b += DEPTH * n) {
    threadgroup_barrier(mem_flags::mem_threadgroup);
    for (uint i = 0; i < 4; i++) a_words[t + i * 128] = *(device const uint4*)(a + i * 32 * n);
    for (uint i = 0; i < 4; i++) b_words[t + i * 128] = *(device const uint4*)(b + i * 8 * n);
    threadgroup_barrier(mem_flags::mem_threadgroup);
#pragma unroll
    for (uint step = 0; step < DEPTH; step += 8) {
      simdgroup_half8x8 left[8], right[8];
#pragma unroll
      for (uint i = 0; i < 8; i++) {
        simdgroup_load(left[i], a_tile + i * 8 * DEPTH + step, DEPTH);
        simdgroup_load(right[i], b_tile + step * 128 + i * 8, 128);
      }
#pragma unroll
      for (uint i = 0; i < 64; i++) {
        simdgroup_multiply_accumulate(sums[i / 8][i % 8], left[i / 8], right[i % 8],
                                      sums[i / 8][i % 8]);
      }
    }
  }
  out += (group.y * 128 + s / 2 * 64) * n + group.x * 128 + s % 2 * 64;
#pragma unroll
  for (uint i = 0; i < 64; i++)
    simdgroup_store(sums[i / 8][i % 8], out + i / 8 * 8 * n + i % 8 * 8, n);
}
