// kernels.metal as a CUDA programmer would write it. Built with --use_fast_math, as Metal's default
// is fast math too.
#include <cuda_fp16.h>

#define KERNEL extern "C" __global__ void
#define IN(type) const type* __restrict__
#define OUT(type) type* __restrict__

using uint = unsigned;
constexpr uint GROUP = 256, ROW = 4096, ALL_LANES = 0xFFFFFFFF;

__device__ float4 operator+(float4 a, float4 b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
}
__device__ float4 operator*(float4 a, float4 b) {
  return {a.x * b.x, a.y * b.y, a.z * b.z, a.w * b.w};
}
__device__ float4 operator*(float4 a, float b) { return {a.x * b, a.y * b, a.z * b, a.w * b}; }
__device__ float total(float4 v) { return v.x + v.y + v.z + v.w; }
__device__ uint global_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

KERNEL saxpy(IN(float4) x, IN(float4) y, OUT(float4) out, float a, uint n) {
  uint i = global_index();
  if (i < n) out[i] = x[i] * a + y[i];
}

KERNEL gelu(IN(float) x, OUT(float) out, uint n) {
  uint i = global_index();
  if (i >= n) return;
  float v = x[i];
  out[i] = v / (1.0f + expf(-1.5957691f * (v + 0.044715f * v * v * v)));
}

KERNEL integer_hash(IN(uint) x, OUT(uint) out, uint n) {
  uint i = global_index();
  if (i >= n) return;
  uint h = x[i];
#pragma unroll
  for (uint step = 0; step < 16; step++) {
    h = (h ^ (h >> 16)) * 0x85EBCA6Bu;
    h = (h ^ (h >> 13)) * 0xC2B2AE35u + step;
  }
  out[i] = h;
}

KERNEL stencil(IN(float) x, OUT(float) out, int n) {
  int column = global_index(), row = blockIdx.y * blockDim.y + threadIdx.y, width = n + 2;
  if (column >= n || row >= n) return;
  const float* at = x + (row + 1) * width + column + 1;
  out[row * n + column] = 0.2f * (at[0] + at[-1] + at[1] + at[-width] + at[width]);
}

KERNEL nbody(IN(float4) bodies, OUT(float4) out, uint n) {
  uint i = global_index();
  float4 own = bodies[i], force = {};
  for (uint j = 0; j < n; j++) {
    float4 other = bodies[j];
    float x = other.x - own.x, y = other.y - own.y, z = other.z - own.z;
    float inverse = rsqrtf(x * x + y * y + z * z + 0.01f);
    float scale = other.w * inverse * inverse * inverse;
    force.x += x * scale, force.y += y * scale, force.z += z * scale;
  }
  out[i] = force;
}

KERNEL transpose_tiles(IN(float) x, OUT(float) out, uint n) {
  __shared__ float tile[32][33];
  uint3 t = threadIdx;
  for (uint j = 0; j < 32; j += 8) {
    tile[t.y + j][t.x] = x[(blockIdx.y * 32 + t.y + j) * n + blockIdx.x * 32 + t.x];
  }
  __syncthreads();
  for (uint j = 0; j < 32; j += 8) {
    out[(blockIdx.x * 32 + t.y + j) * n + blockIdx.y * 32 + t.x] = tile[t.x][t.y + j];
  }
}

__device__ float warp_sum(float value) {
  for (int step = 16; step; step /= 2) value += __shfl_xor_sync(ALL_LANES, value, step);
  return value;
}

__device__ float block_sum(float value, float* partial) {
  value = warp_sum(value);
  if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = value;
  __syncthreads();
  float sum = 0.0f;
  for (uint i = 0; i < GROUP / 32; i++) sum += partial[i];
  return sum;
}

__device__ float block_max(float value, float* partial) {
  for (int step = 16; step; step /= 2)
    value = fmaxf(value, __shfl_xor_sync(ALL_LANES, value, step));
  if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = value;
  __syncthreads();
  for (uint i = 0; i < GROUP / 32; i++) value = fmaxf(value, partial[i]);
  return value;
}

KERNEL reduction(IN(float4) x, OUT(float) out) {
  __shared__ float partial[GROUP / 32];
  float4 v = {};
  for (uint j = 0; j < 4; j++) v = v + x[blockIdx.x * (ROW / 4) + j * GROUP + threadIdx.x];
  float sum = block_sum(total(v), partial);
  if (threadIdx.x == 0) out[blockIdx.x] = sum;
}

KERNEL scan(IN(uint4) x, OUT(uint4) out) {
  __shared__ uint partial[GROUP / 32];
  uint i = global_index(), t = threadIdx.x;
  uint4 v = x[i];
  v.y += v.x, v.z += v.y, v.w += v.z;
  uint through = v.w;
  for (uint step = 1; step < 32; step *= 2) {
    uint below = __shfl_up_sync(ALL_LANES, through, step);
    if (t % 32 >= step) through += below;
  }
  if (t % 32 == 31) partial[t / 32] = through;
  __syncthreads();
  uint before = through - v.w;
  for (uint j = 0; j < t / 32; j++) before += partial[j];
  out[i] = {v.x + before, v.y + before, v.z + before, v.w + before};
}

KERNEL softmax(IN(float4) x, OUT(float4) out) {
  __shared__ float maxima[GROUP / 32], sums[GROUP / 32];
  uint first = blockIdx.x * (ROW / 4) + threadIdx.x;
  float4 v[4];
  float top = __int_as_float(0xFF800000);
  for (uint j = 0; j < 4; j++) {
    v[j] = x[first + j * GROUP];
    top = fmaxf(top, fmaxf(fmaxf(v[j].x, v[j].y), fmaxf(v[j].z, v[j].w)));
  }
  top = block_max(top, maxima);
  float sum = 0.0f;
  for (uint j = 0; j < 4; j++) {
    v[j] = {expf(v[j].x - top), expf(v[j].y - top), expf(v[j].z - top), expf(v[j].w - top)};
    sum += total(v[j]);
  }
  float scale = 1.0f / block_sum(sum, sums);
  for (uint j = 0; j < 4; j++) out[first + j * GROUP] = v[j] * scale;
}

KERNEL rms_norm(IN(float4) x, IN(float4) weight, OUT(float4) out) {
  __shared__ float partial[GROUP / 32];
  uint t = threadIdx.x, first = blockIdx.x * (ROW / 4) + t;
  float4 v[4];
  float sum = 0.0f;
  for (uint j = 0; j < 4; j++) {
    v[j] = x[first + j * GROUP];
    sum += total(v[j] * v[j]);
  }
  float scale = rsqrtf(block_sum(sum, partial) / ROW + 1e-5f);
  for (uint j = 0; j < 4; j++) out[first + j * GROUP] = v[j] * scale * weight[t + j * GROUP];
}

KERNEL histogram(IN(uint) x, OUT(uint) out) {
  __shared__ uint bins[256];
  uint t = threadIdx.x;
  bins[t] = 0;
  __syncthreads();
  for (uint j = 0; j < 16; j++) {
    uint word = x[(blockIdx.x * 16 + j) * GROUP + t];
    for (uint shift = 0; shift < 32; shift += 8) atomicAdd(&bins[(word >> shift) & 255], 1);
  }
  __syncthreads();
  out[blockIdx.x * 256 + t] = bins[t];
}

__device__ float4 unpack(uint bits) {
  return {(bits & 15) - 8.0f, (bits >> 4 & 15) - 8.0f, (bits >> 8 & 15) - 8.0f,
          (bits >> 12 & 15) - 8.0f};
}

KERNEL matvec_q4(IN(uint) weights, IN(__half) scales, IN(float4) x, OUT(float) out) {
  uint row = global_index() / 32, lane = threadIdx.x % 32;
  float sum = 0.0f;
  for (uint j = 0; j < ROW / 8; j += 32) {
    uint at = j + lane, word = weights[row * (ROW / 8) + at];
    sum += __half2float(scales[row * (ROW / 32) + at / 4]) *
           (total(unpack(word) * x[2 * at]) + total(unpack(word >> 16) * x[2 * at + 1]));
  }
  sum = warp_sum(sum);
  if (lane == 0) out[row] = sum;
}

KERNEL matmul(IN(float) a, IN(float4) b, OUT(float4) out, uint n) {
  __shared__ float a_tile[64][16];
  __shared__ float4 b_tile[16][16];
  uint3 t = threadIdx;
  float4 sums[4] = {};
  uint row = blockIdx.y * 64 + t.y * 4, column = blockIdx.x * 16 + t.x;
  for (uint k = 0; k < n; k += 16) {
    for (uint i = 0; i < 4; i++) a_tile[t.y * 4 + i][t.x] = a[(row + i) * n + k + t.x];
    b_tile[t.y][t.x] = b[(k + t.y) * (n / 4) + column];
    __syncthreads();
    for (uint j = 0; j < 16; j++) {
      for (uint i = 0; i < 4; i++) sums[i] = sums[i] + b_tile[j][t.x] * a_tile[t.y * 4 + i][j];
    }
    __syncthreads();
  }
  for (uint i = 0; i < 4; i++) out[(row + i) * (n / 4) + column] = sums[i];
}

KERNEL attention(IN(float4) q, IN(float4) k, IN(float4) v, OUT(float4) out, uint n) {
  __shared__ float4 keys[GROUP], values[GROUP];
  uint i = global_index(), t = threadIdx.x, head = i / n * n * 8;
  float4 query[8], result[8] = {};
  for (uint d = 0; d < 8; d++) query[d] = q[i * 8 + d];
  float top = __int_as_float(0xFF800000), sum = 0.0f;
  for (uint tile = 0; tile < n * 8; tile += GROUP) {
    keys[t] = k[head + tile + t];
    values[t] = v[head + tile + t];
    __syncthreads();
    for (uint j = 0; j < GROUP; j += 8) {
      float4 products = {};
      for (uint d = 0; d < 8; d++) products = products + query[d] * keys[j + d];
      float score = total(products);
      float next = fmaxf(top, score), keep = expf(top - next), weight = expf(score - next);
      for (uint d = 0; d < 8; d++) result[d] = result[d] * keep + values[j + d] * weight;
      sum = sum * keep + weight;
      top = next;
    }
    __syncthreads();
  }
  for (uint d = 0; d < 8; d++) out[i * 8 + d] = result[d] * (1.0f / sum);
}
