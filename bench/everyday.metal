// Kernels as people write them. everyday.py has their launch shapes and references, and opencl.py
// gives the peers this same source.
#include <metal_stdlib>
using namespace metal;

// Images --------------------------------------------------------------------------------------------

kernel void sepia(device const uchar4* image, device uchar4* out, constant uint& n,
                  uint2 at [[thread_position_in_grid]]) {
  if (at.x >= n || at.y >= n) return;
  float4 pixel = float4(image[at.y * n + at.x]);
  float grey = dot(pixel.xyz, float3(0.25f, 0.5f, 0.25f));
  out[at.y * n + at.x] = uchar4(min(float4(grey * 1.25f, grey, grey * 0.75f, pixel.w), 255.0f));
}

kernel void box_blur(device const float* image, device float* out, constant int& n,
                     uint2 at [[thread_position_in_grid]]) {
  float sum = 0.0f;
  for (int dy = -2; dy <= 2; dy++) {
    for (int dx = -2; dx <= 2; dx++) {
      int x = clamp(int(at.x) + dx, 0, n - 1), y = clamp(int(at.y) + dy, 0, n - 1);
      sum += image[y * n + x];
    }
  }
  out[at.y * n + at.x] = sum / 25.0f;
}

kernel void sobel(device const uchar* image, device uchar* out, constant uint& n,
                  uint2 at [[thread_position_in_grid]]) {
  uint i = at.y * n + at.x;
  if (at.x == 0 || at.y == 0 || at.x >= n - 1 || at.y >= n - 1) {
    out[i] = 0;
    return;
  }
  int across = image[i - n + 1] + 2 * image[i + 1] + image[i + n + 1] - image[i - n - 1] -
               2 * image[i - 1] - image[i + n - 1];
  int down = image[i + n - 1] + 2 * image[i + n] + image[i + n + 1] - image[i - n - 1] -
             2 * image[i - n] - image[i - n + 1];
  out[i] = uchar(min(int(abs(across) + abs(down)), 255));
}

kernel void life(device const uchar* cells, device uchar* out, constant uint& n,
                 uint2 at [[thread_position_in_grid]]) {
  uint alive = 0;
  for (uint dy = 0; dy < 3; dy++) {
    for (uint dx = 0; dx < 3; dx++) {
      alive += cells[(at.y + n + dy - 1) % n * n + (at.x + n + dx - 1) % n];
    }
  }
  out[at.y * n + at.x] = alive == 3 || (alive == 4 && cells[at.y * n + at.x]);
}

// From (n + 1) x (n + 1) pixels, of which it uses the first 5/8.
kernel void enlarge(device const float4* image, device float4* out, constant uint& n,
                    uint2 at [[thread_position_in_grid]]) {
  float2 source = float2(at) * 0.625f, part = source - floor(source);
  uint i = uint(source.y) * (n + 1) + uint(source.x);
  float4 upper = mix(image[i], image[i + 1], part.x);
  float4 lower = mix(image[i + n + 1], image[i + n + 2], part.x);
  out[at.y * n + at.x] = mix(upper, lower, part.y);
}

kernel void transpose_naive(device const float* x, device float* out, constant uint& n,
                            uint2 at [[thread_position_in_grid]]) {
  out[at.x * n + at.y] = x[at.y * n + at.x];
}

kernel void grey_of_rgb(device const uchar* rgb, device uchar* out,
                        uint i [[thread_position_in_grid]]) {
  out[i] = (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) >> 8;
}

kernel void max_pool(device const float* x, device float* out, constant uint& n,
                     uint2 at [[thread_position_in_grid]]) {
  uint i = 2 * at.y * 2 * n + 2 * at.x;
  out[at.y * n + at.x] = max(max(x[i], x[i + 1]), max(x[i + 2 * n], x[i + 2 * n + 1]));
}

// From (n + 2) x (n + 2) pixels.
kernel void median(device const float* image, device float* out, constant uint& n,
                   uint2 at [[thread_position_in_grid]]) {
  float near[9];
  for (uint i = 0; i < 9; i++) near[i] = image[(at.y + i / 3) * (n + 2) + at.x + i % 3];
  for (uint i = 1; i < 9; i++) {
    float value = near[i];
    int j = i - 1;
    for (; j >= 0 && near[j] > value; j--) near[j + 1] = near[j];
    near[j + 1] = value;
  }
  out[at.y * n + at.x] = near[4];
}

kernel void mirror(device const uchar4* image, device uchar4* out, constant uint& n,
                   uint2 at [[thread_position_in_grid]]) {
  out[at.y * n + at.x] = image[at.y * n + n - 1 - at.x].zyxw;
}

kernel void convolve(device const float* planes, device const float* weights, device float* out,
                     constant int& n, constant int& channels, uint2 at [[thread_position_in_grid]]) {
  float sum = 0.0f;
  for (int c = 0; c < channels; c++) {
    for (int ky = 0; ky < 3; ky++) {
      for (int kx = 0; kx < 3; kx++) {
        int x = int(at.x) + kx - 1, y = int(at.y) + ky - 1;
        if (x >= 0 && x < n && y >= 0 && y < n) {
          sum += planes[(c * n + y) * n + x] * weights[c * 9 + ky * 3 + kx];
        }
      }
    }
  }
  out[at.y * n + at.x] = max(sum, 0.0f);
}

kernel void blend(device const uchar4* front, device const uchar4* back, device uchar4* out,
                  uint i [[thread_position_in_grid]]) {
  float4 a = float4(front[i]), b = float4(back[i]);
  out[i] = uchar4(mix(b, a, a.w / 256.0f));
}

// Luma, and then a plane of chroma pairs at half the size.
kernel void red_of_video(device const uchar* planes, device float* out, constant uint& n,
                         uint2 at [[thread_position_in_grid]]) {
  uint chroma = n * n + at.y / 2 * n + at.x / 2 * 2;
  float luma = planes[at.y * n + at.x], v = planes[chroma + 1] - 128.0f;
  out[at.y * n + at.x] = clamp(luma + 1.402f * v, 0.0f, 255.0f);
}

kernel void tone_curve(device const uchar* image, device const float* curve, device float* out,
                       uint i [[thread_position_in_grid]]) {
  out[i] = curve[image[i]];
}

kernel void rotate_image(device const float* image, device float* out, constant int& n,
                         uint2 at [[thread_position_in_grid]]) {
  int dx = int(at.x) - n / 2, dy = int(at.y) - n / 2;
  int x = n / 2 + ((dx * 7 - dy * 4) >> 3), y = n / 2 + ((dx * 4 + dy * 7) >> 3);
  out[at.y * n + at.x] = x >= 0 && x < n && y >= 0 && y < n ? image[y * n + x] : 0.0f;
}

kernel void edge_keeping_blur(device const float* image, device float* out, constant int& n,
                              constant int& radius, uint2 at [[thread_position_in_grid]]) {
  float centre = image[at.y * n + at.x], sum = 0.0f, total = 0.0f;
  for (int y = max(int(at.y) - radius, 0); y <= min(int(at.y) + radius, n - 1); y++) {
    for (int x = max(int(at.x) - radius, 0); x <= min(int(at.x) + radius, n - 1); x++) {
      float value = image[y * n + x], weight = exp(-(value - centre) * (value - centre));
      sum += weight * value;
      total += weight;
    }
  }
  out[at.y * n + at.x] = sum / total;
}

// Geometry and divergent loops ----------------------------------------------------------------------

kernel void particles(device const float3* position, device const float3* velocity,
                      device float3* out, uint i [[thread_position_in_grid]]) {
  float3 p = position[i], pull = -p * rsqrt(dot(p, p) + 0.1f);
  p += (velocity[i] + pull * 0.01f) * 0.01f;
  if (p.y < 0.0f) p.y = -p.y;
  out[i] = p;
}

typedef struct {
  float x, y, z;
} Point;

kernel void normals(device const Point* corners, device Point* out,
                    uint i [[thread_position_in_grid]]) {
  Point a = corners[3 * i], b = corners[3 * i + 1], c = corners[3 * i + 2];
  float3 normal = cross(float3(b.x - a.x, b.y - a.y, b.z - a.z),
                        float3(c.x - a.x, c.y - a.y, c.z - a.z));
  Point result = {normal.x, normal.y, normal.z};
  out[i] = result;
}

kernel void mandelbrot(device float* out, constant uint& n, uint2 at [[thread_position_in_grid]]) {
  float2 c = float2(at) * (2.5f / n) - float2(2.0f, 1.25f), z = float2(0.0f, 0.0f);
  uint steps = 0;
  while (steps < 128 && dot(z, z) < 4.0f) {
    z = float2(z.x * z.x - z.y * z.y, 2.0f * z.x * z.y) + c;
    steps++;
  }
  out[at.y * n + at.x] = steps;
}

kernel void ray_spheres(device const float4* spheres, device float* out, constant uint& n,
                        constant uint& count, uint2 at [[thread_position_in_grid]]) {
  float3 ray = normalize(float3(float2(at) / float(n) - 0.5f, 1.0f));
  float nearest = 100.0f;
  for (uint i = 0; i < count; i++) {
    float4 sphere = spheres[i];
    float along = dot(sphere.xyz, ray);
    float gap = along * along - dot(sphere.xyz, sphere.xyz) + sphere.w * sphere.w;
    if (gap < 0.0f) continue;
    float hit = along - sqrt(gap);
    if (hit > 0.0f && hit < nearest) nearest = hit;
  }
  out[at.y * n + at.x] = nearest;
}

kernel void binary_search(device const uint* sorted, device const uint* keys, device uint* out,
                          constant uint& count, uint i [[thread_position_in_grid]]) {
  uint low = 0, high = count, key = keys[i];
  while (low < high) {
    uint middle = (low + high) / 2;
    if (sorted[middle] < key) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  out[i] = low;
}

// Hashes and big numbers ----------------------------------------------------------------------------

uint turn(uint x, uint bits) { return x >> bits | x << (32 - bits); }

// One block of 16 words for each thread. `k` has the 64 round constants, and then the first state.
kernel void sha256(device const uint* blocks, device const uint* k, device uint* out,
                   uint i [[thread_position_in_grid]]) {
  uint w[64], s[8];
  for (uint j = 0; j < 16; j++) w[j] = blocks[i * 16 + j];
  for (uint j = 16; j < 64; j++) {
    uint a = w[j - 15], b = w[j - 2];
    w[j] = w[j - 16] + (turn(a, 7) ^ turn(a, 18) ^ a >> 3) + w[j - 7] +
           (turn(b, 17) ^ turn(b, 19) ^ b >> 10);
  }
  for (uint j = 0; j < 8; j++) s[j] = k[64 + j];
  for (uint j = 0; j < 64; j++) {
    uint first = s[7] + (turn(s[4], 6) ^ turn(s[4], 11) ^ turn(s[4], 25)) +
                 ((s[4] & s[5]) ^ (~s[4] & s[6])) + k[j] + w[j];
    uint second = (turn(s[0], 2) ^ turn(s[0], 13) ^ turn(s[0], 22)) +
                  ((s[0] & s[1]) ^ (s[0] & s[2]) ^ (s[1] & s[2]));
    for (uint r = 7; r > 0; r--) s[r] = s[r - 1];
    s[4] += first;
    s[0] = first + second;
  }
  for (uint j = 0; j < 8; j++) out[i * 8 + j] = s[j] + k[64 + j];
}

kernel void monte_carlo(device uint* out, constant uint& samples,
                        uint i [[thread_position_in_grid]]) {
  uint state = i, inside = 0;
  for (uint j = 0; j < samples; j++) {
    state = state * 747796405u + 2891336453u;
    uint word = (state >> ((state >> 28) + 4) ^ state) * 277803737u;
    uint x = word >> 17, y = word & 0x7fff;
    if (x * x + y * y < 1u << 30) inside++;
  }
  out[i] = inside;
}

// Squares a number of 256 bits again and again, modulo 2^256.
kernel void big_squares(device const uint* numbers, device uint* out, constant uint& rounds,
                        uint i [[thread_position_in_grid]]) {
  uint a[8];
  for (uint j = 0; j < 8; j++) a[j] = numbers[i * 8 + j];
  for (uint round = 0; round < rounds; round++) {
    uint product[8] = {0};
    for (uint j = 0; j < 8; j++) {
      ulong carry = 0;
      for (uint k = 0; j + k < 8; k++) {
        carry += ulong(a[j]) * a[k] + product[j + k];
        product[j + k] = uint(carry);
        carry >>= 32;
      }
    }
    for (uint j = 0; j < 8; j++) a[j] = product[j];
  }
  for (uint j = 0; j < 8; j++) out[i * 8 + j] = a[j];
}

// Of 64 bytes for each thread.
kernel void crc32(device const uchar* bytes, device const uint* table, device uint* out,
                  uint i [[thread_position_in_grid]]) {
  uint crc = 0xffffffffu;
  for (uint j = 0; j < 64; j++) crc = table[(crc ^ bytes[i * 64 + j]) & 0xff] ^ (crc >> 8);
  out[i] = ~crc;
}

kernel void collatz(device uint* out, uint i [[thread_position_in_grid]]) {
  uint steps = 0;
  for (ulong x = i + 1; x != 1; steps++) x = x % 2 == 0 ? x / 2 : 3 * x + 1;
  out[i] = steps;
}

kernel void power_mod(device const uint* bases, device uint* out, constant uint& modulus,
                      uint i [[thread_position_in_grid]]) {
  ulong result = 1, base = bases[i] % modulus;
  for (uint exponent = i; exponent > 0; exponent >>= 1) {
    if (exponent & 1) result = result * base % modulus;
    base = base * base % modulus;
  }
  out[i] = uint(result);
}

kernel void common_divisor(device const uint* pairs, device uint* out,
                           uint i [[thread_position_in_grid]]) {
  uint a = pairs[2 * i], b = pairs[2 * i + 1];
  while (b != 0) {
    uint rest = a % b;
    a = b;
    b = rest;
  }
  out[i] = a;
}

kernel void mix_64(device const ulong* x, device ulong* out, uint i [[thread_position_in_grid]]) {
  ulong z = x[i];
  for (uint round = 0; round < 4; round++) {
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9ul;
    z = (z ^ z >> 27) * 0x94d049bb133111ebul;
  }
  out[i] = z;
}

kernel void polynomial(device const float* x, device const float* terms, device float* out,
                       constant uint& count, uint i [[thread_position_in_grid]]) {
  float sum = 0.0f;
  for (uint j = 0; j < count; j++) sum = sum * x[i] + terms[j];
  out[i] = sum;
}

kernel void transform_points(device const float4* points, device const float4* rows,
                             device float4* out, uint i [[thread_position_in_grid]]) {
  float4 p = points[i];
  out[i] = float4(dot(rows[0], p), dot(rows[1], p), dot(rows[2], p), dot(rows[3], p));
}

// Rows, signals and halves --------------------------------------------------------------------------

kernel void sparse_rows(device const uint* starts, device const uint* columns,
                        device const float* values, device const float* x, device float* out,
                        uint row [[thread_position_in_grid]]) {
  float sum = 0.0f;
  for (uint j = starts[row]; j < starts[row + 1]; j++) sum += values[j] * x[columns[j]];
  out[row] = sum;
}

kernel void row_dot(device const float* matrix, device const float* x, device float* out,
                    constant uint& width, uint row [[thread_position_in_grid]]) {
  float sum = 0.0f;
  for (uint j = 0; j < width; j++) sum += matrix[row * width + j] * x[j];
  out[row] = sum;
}

kernel void filter(device const float* signal, device const float* taps, device float* out,
                   constant uint& count, uint i [[thread_position_in_grid]]) {
  float sum = 0.0f;
  for (uint j = 0; j < count; j++) sum += signal[i + j] * taps[j];
  out[i] = sum;
}

kernel void half_swiglu(device const half* gate, device const half* up, device half* out,
                        uint i [[thread_position_in_grid]]) {
  float g = gate[i];
  out[i] = half(g / (1.0f + exp(-g)) * up[i]);
}

kernel void waves(device const float* x, device float* out, uint i [[thread_position_in_grid]]) {
  float v = x[i];
  out[i] = sin(6.0f * v) * cos(3.0f * v) + log(2.0f + v) * pow(1.5f + v, 0.3f);
}

kernel void embed(device const float* table, device const uint* tokens, device float* out,
                  constant uint& width, uint i [[thread_position_in_grid]]) {
  out[i] = table[tokens[i / width] * width + i % width];
}

kernel void rotate_pairs(device const float* x, device float* out, constant uint& pairs,
                         uint i [[thread_position_in_grid]]) {
  float angle = (i / pairs % 16) * pow(10000.0f, -float(i % pairs) / pairs);
  float a = x[2 * i], b = x[2 * i + 1];
  out[2 * i] = a * cos(angle) - b * sin(angle);
  out[2 * i + 1] = a * sin(angle) + b * cos(angle);
}

kernel void arg_max(device const float* rows, device uint* out, constant uint& width,
                    uint row [[thread_position_in_grid]]) {
  uint best = 0;
  for (uint j = 1; j < width; j++) {
    if (rows[row * width + j] > rows[row * width + best]) best = j;
  }
  out[row] = best;
}

// Each point and each centre has 8 coordinates.
kernel void nearest_centre(device const float* points, device const float* centres,
                           device uint* out, constant uint& count,
                           uint i [[thread_position_in_grid]]) {
  float least = 1e30f;
  uint best = 0;
  for (uint c = 0; c < count; c++) {
    float sum = 0.0f;
    for (uint d = 0; d < 8; d++) {
      float gap = points[i * 8 + d] - centres[c * 8 + d];
      sum += gap * gap;
    }
    if (sum < least) {
      least = sum;
      best = c;
    }
  }
  out[i] = best;
}

kernel void unpack_nibbles(device const uchar* packed, device const half* scales, device half* out,
                           uint i [[thread_position_in_grid]]) {
  int nibble = (packed[i / 2] >> (i % 2 * 4)) & 15;
  out[i] = half(float(scales[i / 32]) * (nibble - 8));
}

kernel void column_means(device const float* matrix, device float* out, constant uint& width,
                         constant uint& height, uint column [[thread_position_in_grid]]) {
  float sum = 0.0f;
  for (uint row = 0; row < height; row++) sum += matrix[row * width + column];
  out[column] = sum / height;
}

kernel void row_softmax(device const float* x, device float* out, constant uint& width,
                        uint row [[thread_position_in_grid]]) {
  float most = -1e30f, total = 0.0f;
  for (uint j = 0; j < width; j++) most = max(most, x[row * width + j]);
  for (uint j = 0; j < width; j++) total += exp(x[row * width + j] - most);
  for (uint j = 0; j < width; j++) out[row * width + j] = exp(x[row * width + j] - most) / total;
}

// The fewest edits that turn each word of 12 letters into the first.
kernel void edit_distance(device const uchar* words, device uint* out,
                          uint i [[thread_position_in_grid]]) {
  uint costs[13];
  for (uint j = 0; j <= 12; j++) costs[j] = j;
  for (uint a = 0; a < 12; a++) {
    uint diagonal = costs[0]++;
    for (uint b = 0; b < 12; b++) {
      uint changed = diagonal + (words[i * 12 + a] != words[b] ? 1 : 0);
      diagonal = costs[b + 1];
      costs[b + 1] = min(changed, min(costs[b], diagonal) + 1);
    }
  }
  out[i] = costs[12];
}

// Threadgroups --------------------------------------------------------------------------------------

kernel void rank_sort(device const uint* x, device uint* out, uint i [[thread_position_in_grid]],
                      uint t [[thread_position_in_threadgroup]]) {
  threadgroup uint keys[256];
  uint own = keys[t] = x[i], rank = 0;
  threadgroup_barrier(mem_flags::mem_threadgroup);
  for (uint j = 0; j < 256; j++) {
    if (keys[j] < own || (keys[j] == own && j < t)) rank++;
  }
  out[i - t + rank] = own;
}

kernel void standardize(device const float* x, device float* out, uint i [[thread_position_in_grid]],
                        uint t [[thread_position_in_threadgroup]]) {
  threadgroup float2 sums[256];
  sums[t] = float2(x[i], x[i] * x[i]);
  for (uint step = 1; step < 256; step *= 2) {
    threadgroup_barrier(mem_flags::mem_threadgroup);
    if (t % (2 * step) == 0) sums[t] += sums[t + step];
  }
  threadgroup_barrier(mem_flags::mem_threadgroup);
  float2 means = sums[0] / 256.0f;
  out[i] = (x[i] - means.x) * rsqrt(means.y - means.x * means.x);
}

kernel void running_sum(device const uint* x, device uint* out, uint i [[thread_position_in_grid]],
                        uint t [[thread_position_in_threadgroup]]) {
  threadgroup uint sums[256];
  sums[t] = x[i];
  for (uint step = 1; step < 256; step *= 2) {
    threadgroup_barrier(mem_flags::mem_threadgroup);
    uint earlier = t >= step ? sums[t - step] : 0;
    threadgroup_barrier(mem_flags::mem_threadgroup);
    sums[t] += earlier;
  }
  out[i] = sums[t];
}

// The Walsh-Hadamard transform of each 256 numbers.
kernel void hadamard(device const float* x, device float* out, uint i [[thread_position_in_grid]],
                     uint t [[thread_position_in_threadgroup]]) {
  threadgroup float values[256];
  float own = x[i];
  for (uint step = 1; step < 256; step *= 2) {
    values[t] = own;
    threadgroup_barrier(mem_flags::mem_threadgroup);
    own = t & step ? values[t ^ step] - own : values[t ^ step] + own;
    threadgroup_barrier(mem_flags::mem_threadgroup);
  }
  out[i] = own;
}

// From (n + 2) x (n + 2) cells.
kernel void heat_tiles(device const float* x, device float* out, constant uint& n,
                       uint2 at [[thread_position_in_grid]],
                       uint2 t [[thread_position_in_threadgroup]]) {
  threadgroup float tile[18][18];
  for (uint i = t.y * 16 + t.x; i < 18 * 18; i += 256) {
    tile[i / 18][i % 18] = x[(at.y - t.y + i / 18) * (n + 2) + at.x - t.x + i % 18];
  }
  threadgroup_barrier(mem_flags::mem_threadgroup);
  out[at.y * n + at.x] = 0.25f * (tile[t.y][t.x + 1] + tile[t.y + 2][t.x + 1] + tile[t.y + 1][t.x] +
                                  tile[t.y + 1][t.x + 2]);
}

kernel void bitonic_sort(device const uint* x, device uint* out, uint i [[thread_position_in_grid]],
                         uint t [[thread_position_in_threadgroup]]) {
  threadgroup uint keys[256];
  keys[t] = x[i];
  threadgroup_barrier(mem_flags::mem_threadgroup);
  for (uint size = 2; size <= 256; size *= 2) {
    for (uint step = size / 2; step > 0; step /= 2) {
      uint other = t ^ step;
      if (other > t) {
        uint a = keys[t], b = keys[other];
        if ((a > b) == ((t & size) == 0)) {
          keys[t] = b;
          keys[other] = a;
        }
      }
      threadgroup_barrier(mem_flags::mem_threadgroup);
    }
  }
  out[i] = keys[t];
}

kernel void tree_sum(device const float* x, device float* out, uint i [[thread_position_in_grid]],
                     uint t [[thread_position_in_threadgroup]],
                     uint group [[threadgroup_position_in_grid]],
                     uint size [[threads_per_threadgroup]]) {
  threadgroup float sums[256];
  sums[t] = x[i];
  threadgroup_barrier(mem_flags::mem_threadgroup);
  for (uint step = size / 2; step > 0; step /= 2) {
    if (t < step) sums[t] += sums[t + step];
    threadgroup_barrier(mem_flags::mem_threadgroup);
  }
  if (t == 0) out[group] = sums[0];
}

kernel void matmul_naive(device const float* a, device const float* b, device float* out,
                         constant uint& n, uint2 at [[thread_position_in_grid]]) {
  float sum = 0.0f;
  for (uint k = 0; k < n; k++) sum += a[at.y * n + k] * b[k * n + at.x];
  out[at.y * n + at.x] = sum;
}

kernel void matmul_tiles(device const float* a, device const float* b, device float* out,
                         constant uint& n, uint2 at [[thread_position_in_grid]],
                         uint2 t [[thread_position_in_threadgroup]]) {
  threadgroup float a_tile[16][16], b_tile[16][16];
  float sum = 0.0f;
  for (uint start = 0; start < n; start += 16) {
    a_tile[t.y][t.x] = a[at.y * n + start + t.x];
    b_tile[t.y][t.x] = b[(start + t.y) * n + at.x];
    threadgroup_barrier(mem_flags::mem_threadgroup);
    for (uint k = 0; k < 16; k++) sum += a_tile[t.y][k] * b_tile[k][t.x];
    threadgroup_barrier(mem_flags::mem_threadgroup);
  }
  out[at.y * n + at.x] = sum;
}

// OpenCL has no matrices, so the peers run matmul_tiles in its place.
#ifdef __METAL_VERSION__
kernel void matmul_simdgroup(device const float* a, device const float* b, device float* out,
                             constant uint& n, uint2 group [[threadgroup_position_in_grid]]) {
  simdgroup_float8x8 sums[2][2], left[2], right[2];
  for (uint i = 0; i < 4; i++) sums[i / 2][i % 2] = simdgroup_float8x8(0.0f);
  for (uint k = 0; k < n; k += 8) {
    for (uint i = 0; i < 2; i++) {
      simdgroup_load(left[i], a + (group.y * 16 + i * 8) * n + k, n);
      simdgroup_load(right[i], b + k * n + group.x * 16 + i * 8, n);
    }
    for (uint i = 0; i < 2; i++) {
      for (uint j = 0; j < 2; j++) {
        simdgroup_multiply_accumulate(sums[i][j], left[i], right[j], sums[i][j]);
      }
    }
  }
  for (uint i = 0; i < 4; i++) {
    uint row = group.y * 16 + i / 2 * 8, column = group.x * 16 + i % 2 * 8;
    simdgroup_store(sums[i / 2][i % 2], out + row * n + column, n);
  }
}
#endif
