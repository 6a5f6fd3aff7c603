// kernels.metal in OpenCL C 1.2. That has no SIMD-group functions, so reductions and scans go
// through local memory, in as few barriers as suit a CPU.
#define IN(type) global const type* restrict
#define OUT(type) global type* restrict
#define GROUP 256
#define ROW 4096

float total(float4 v) { return v.x + v.y + v.z + v.w; }

kernel void saxpy(IN(float4) x, IN(float4) y, OUT(float4) out, float a, uint n) {
  size_t i = get_global_id(0);
  if (i < n) out[i] = a * x[i] + y[i];
}

kernel void gelu(IN(float) x, OUT(float) out, uint n) {
  size_t i = get_global_id(0);
  if (i >= n) return;
  float v = x[i];
  out[i] = v / (1.0f + exp(-1.5957691f * (v + 0.044715f * v * v * v)));
}

kernel void integer_hash(IN(uint) x, OUT(uint) out, uint n) {
  size_t i = get_global_id(0);
  if (i >= n) return;
  uint h = x[i];
#pragma unroll
  for (uint step = 0; step < 16; step++) {
    h = (h ^ (h >> 16)) * 0x85EBCA6Bu;
    h = (h ^ (h >> 13)) * 0xC2B2AE35u + step;
  }
  out[i] = h;
}

kernel void stencil(IN(float) x, OUT(float) out, int n) {
  int column = get_global_id(0), row = get_global_id(1), width = n + 2;
  if (column >= n || row >= n) return;
  global const float* at = x + (row + 1) * width + column + 1;
  out[row * n + column] = 0.2f * (at[0] + at[-1] + at[1] + at[-width] + at[width]);
}

kernel void nbody(IN(float4) bodies, OUT(float4) out, uint n) {
  size_t i = get_global_id(0);
  float3 own = bodies[i].xyz;
  float3 force = 0.0f;
  for (uint j = 0; j < n; j++) {
    float4 other = bodies[j];
    float3 d = other.xyz - own;
    float inverse = rsqrt(dot(d, d) + 0.01f);
    force += d * (other.w * inverse * inverse * inverse);
  }
  out[i] = (float4)(force, 0.0f);
}

kernel void transpose_tiles(IN(float) x, OUT(float) out, uint n) {
  local float tile[32][33];
  uint tx = get_local_id(0), ty = get_local_id(1), gx = get_group_id(0), gy = get_group_id(1);
  for (uint j = 0; j < 32; j += 8) tile[ty + j][tx] = x[(gy * 32 + ty + j) * n + gx * 32 + tx];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint j = 0; j < 32; j += 8) out[(gx * 32 + ty + j) * n + gy * 32 + tx] = tile[tx][ty + j];
}

// Leaves the sum of each 32 threads' values at the place of the first of them.
void sum_by_32(float value, local float* values, uint t) {
  values[t] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (t % 32 == 0) {
    for (uint i = 1; i < 32; i++) value += values[t + i];
    values[t] = value;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}

float group_sum(float value, local float* values, uint t) {
  sum_by_32(value, values, t);
  float sum = 0.0f;
  for (uint i = 0; i < GROUP; i += 32) sum += values[i];
  return sum;
}

float group_max(float value, local float* values, uint t) {
  values[t] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (t % 32 == 0) {
    for (uint i = 1; i < 32; i++) value = max(value, values[t + i]);
    values[t] = value;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = 0; i < GROUP; i += 32) value = max(value, values[i]);
  return value;
}

kernel void reduction(IN(float4) x, OUT(float) out) {
  local float values[GROUP];
  uint group = get_group_id(0), t = get_local_id(0);
  float4 v = 0.0f;
  for (uint j = 0; j < 4; j++) v += x[group * (ROW / 4) + j * GROUP + t];
  float sum = group_sum(total(v), values, t);
  if (t == 0) out[group] = sum;
}

kernel void scan(IN(uint4) x, OUT(uint4) out) {
  local uint through[GROUP];
  uint t = get_local_id(0);
  uint4 v = x[get_global_id(0)];
  v.y += v.x, v.z += v.y, v.w += v.z;
  through[t] = v.w;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (t % 32 == 0) {
    for (uint i = 1; i < 32; i++) through[t + i] += through[t + i - 1];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  uint before = through[t] - v.w;
  for (uint j = 0; j < t / 32; j++) before += through[j * 32 + 31];
  out[get_global_id(0)] = v + before;
}

kernel void softmax(IN(float4) x, OUT(float4) out) {
  local float maxima[GROUP], sums[GROUP];
  uint t = get_local_id(0), first = get_group_id(0) * (ROW / 4) + t;
  float4 v[4];
  float top = -FLT_MAX;
  for (uint j = 0; j < 4; j++) {
    v[j] = x[first + j * GROUP];
    top = max(top, max(max(v[j].x, v[j].y), max(v[j].z, v[j].w)));
  }
  top = group_max(top, maxima, t);
  float sum = 0.0f;
  for (uint j = 0; j < 4; j++) {
    v[j] = exp(v[j] - top);
    sum += total(v[j]);
  }
  float scale = 1.0f / group_sum(sum, sums, t);
  for (uint j = 0; j < 4; j++) out[first + j * GROUP] = v[j] * scale;
}

kernel void rms_norm(IN(float4) x, IN(float4) weight, OUT(float4) out) {
  local float values[GROUP];
  uint t = get_local_id(0), first = get_group_id(0) * (ROW / 4) + t;
  float4 v[4];
  float sum = 0.0f;
  for (uint j = 0; j < 4; j++) {
    v[j] = x[first + j * GROUP];
    sum += dot(v[j], v[j]);
  }
  float scale = rsqrt(group_sum(sum, values, t) / ROW + 1e-5f);
  for (uint j = 0; j < 4; j++) out[first + j * GROUP] = v[j] * scale * weight[t + j * GROUP];
}

kernel void histogram(IN(uint) x, OUT(uint) out) {
  local uint bins[256];
  uint group = get_group_id(0), t = get_local_id(0);
  bins[t] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint j = 0; j < 16; j++) {
    uint word = x[(group * 16 + j) * GROUP + t];
    for (uint shift = 0; shift < 32; shift += 8) atomic_inc(&bins[(word >> shift) & 255]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  out[group * 256 + t] = bins[t];
}

kernel void matvec_q4(IN(uint) weights, IN(half) scales, IN(float4) x, OUT(float) out) {
  local float values[GROUP];
  uint t = get_local_id(0), row = get_global_id(0) / 32, lane = t % 32;
  float sum = 0.0f;
  for (uint j = 0; j < ROW / 8; j += 32) {
    uint at = j + lane, word = weights[row * (ROW / 8) + at];
    float4 low = convert_float4(((uint4)word >> (uint4)(0, 4, 8, 12)) & 15) - 8.0f;
    float4 high = convert_float4(((uint4)word >> (uint4)(16, 20, 24, 28)) & 15) - 8.0f;
    sum += vload_half(row * (ROW / 32) + at / 4, scales) *
           (dot(low, x[2 * at]) + dot(high, x[2 * at + 1]));
  }
  sum_by_32(sum, values, t);
  if (lane == 0) out[row] = values[t];
}

kernel void matmul(IN(float) a, IN(float4) b, OUT(float4) out, uint n) {
  local float a_tile[64][16];
  local float4 b_tile[16][16];
  uint tx = get_local_id(0), ty = get_local_id(1);
  float4 sums[4] = {0.0f, 0.0f, 0.0f, 0.0f};
  uint row = get_group_id(1) * 64 + ty * 4, column = get_global_id(0);
  for (uint k = 0; k < n; k += 16) {
    for (uint i = 0; i < 4; i++) a_tile[ty * 4 + i][tx] = a[(row + i) * n + k + tx];
    b_tile[ty][tx] = b[(k + ty) * (n / 4) + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint j = 0; j < 16; j++) {
      for (uint i = 0; i < 4; i++) sums[i] += a_tile[ty * 4 + i][j] * b_tile[j][tx];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (uint i = 0; i < 4; i++) out[(row + i) * (n / 4) + column] = sums[i];
}

kernel void attention(IN(float4) q, IN(float4) k, IN(float4) v, OUT(float4) out, uint n) {
  local float4 keys[GROUP], values[GROUP];
  uint i = get_global_id(0), t = get_local_id(0), head = i / n * n * 8;
  float4 query[8], result[8];
  for (uint d = 0; d < 8; d++) query[d] = q[i * 8 + d], result[d] = 0.0f;
  float top = -60.0f, sum = 0.0f;  // Intel's fast exp is wrong for much lower numbers.
  for (uint tile = 0; tile < n * 8; tile += GROUP) {
    keys[t] = k[head + tile + t];
    values[t] = v[head + tile + t];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint j = 0; j < GROUP; j += 8) {
      float4 products = 0.0f;
      for (uint d = 0; d < 8; d++) products += query[d] * keys[j + d];
      float score = total(products);
      float next = max(top, score), keep = exp(top - next), weight = exp(score - next);
      for (uint d = 0; d < 8; d++) result[d] = result[d] * keep + values[j + d] * weight;
      sum = sum * keep + weight;
      top = next;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (uint d = 0; d < 8; d++) out[i * 8 + d] = result[d] * (1.0f / sum);
}
