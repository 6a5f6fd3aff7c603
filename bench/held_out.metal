// More everyday kernels, written after the compiler was tuned. Whoever tunes it to these must move
// them to everyday.metal, and write others.
#include <metal_stdlib>
using namespace metal;

// Images and signals --------------------------------------------------------------------------------

kernel void mix_audio(device const short* a, device const short* b, device short* out,
                      uint i [[thread_position_in_grid]]) {
  out[i] = clamp((a[i] * 3 + b[i] * 2) / 4, -32768, 32767);
}

kernel void planes_of_pixels(device const uchar4* image, device float* out, constant uint& count,
                             uint i [[thread_position_in_grid]]) {
  float4 pixel = float4(image[i]) / 255.0f;
  out[i] = (pixel.x - 0.485f) / 0.229f;
  out[count + i] = (pixel.y - 0.456f) / 0.224f;
  out[2 * count + i] = (pixel.z - 0.406f) / 0.225f;
}

// Each 4 x 4 patch of the image becomes a row.
kernel void patches(device const float* image, device float* out, constant uint& n,
                    uint i [[thread_position_in_grid]]) {
  uint patch = i / 16, x = patch % (n / 4) * 4 + i % 4, y = patch / (n / 4) * 4 + i / 4 % 4;
  out[i] = image[y * n + x];
}

// Of a cube with sides of n.
kernel void laplacian(device const float* x, device float* out, constant uint& n,
                      uint i [[thread_position_in_grid]]) {
  uint a = i % n, b = i / n % n, c = i / (n * n);
  float sum = -6.0f * x[i];
  if (a > 0) sum += x[i - 1];
  if (a < n - 1) sum += x[i + 1];
  if (b > 0) sum += x[i - n];
  if (b < n - 1) sum += x[i + n];
  if (c > 0) sum += x[i - n * n];
  if (c < n - 1) sum += x[i + n * n];
  out[i] = sum;
}

kernel void cosine_transform(device const float* x, device float* out,
                             uint i [[thread_position_in_grid]]) {
  for (uint k = 0; k < 8; k++) {
    float sum = 0.0f;
    for (uint j = 0; j < 8; j++) sum += x[i * 8 + j] * cos(M_PI_F / 8 * (j + 0.5f) * k);
    out[i * 8 + k] = sum;
  }
}

// One stage of a Fourier transform, whose partners are `span` apart.
kernel void butterflies(device const float2* x, device float2* out, constant uint& span,
                        uint i [[thread_position_in_grid]]) {
  uint k = i & (span - 1), first = 2 * (i - k) + k;
  float angle = -M_PI_F * k / span;
  float2 a = x[first], b = x[first + span];
  b = float2(b.x * cos(angle) - b.y * sin(angle), b.x * sin(angle) + b.y * cos(angle));
  out[first] = a + b;
  out[first + span] = a - b;
}

// Text, trees and bits ------------------------------------------------------------------------------

kernel void matching_letters(device const uchar* text, device const uchar* word, device uchar* out,
                             constant uint& length, uint i [[thread_position_in_grid]]) {
  uint count = 0;
  while (count < length && text[i + count] == word[count]) count++;
  out[i] = count;
}

// Each row has 16 features, and each tree 63 tests and then 64 leaves.
kernel void forest(device const float* rows, device const uint* features,
                   device const float* values, device float* out, constant uint& trees,
                   uint i [[thread_position_in_grid]]) {
  float sum = 0.0f;
  for (uint tree = 0; tree < trees; tree++) {
    uint node = 0;
    while (node < 63) {
      uint at = tree * 127 + node;
      node = 2 * node + (rows[i * 16 + features[at]] < values[at] ? 1 : 2);
    }
    sum += values[tree * 127 + node];
  }
  out[i] = sum;
}

kernel void nearest_bits(device const uint4* codes, device uint* out, constant uint& count,
                         uint i [[thread_position_in_grid]]) {
  uint least = 128;
  for (uint j = 0; j < count; j++) {
    uint4 bits = popcount(codes[count + i] ^ codes[j]);
    least = min(least, bits.x + bits.y + bits.z + bits.w);
  }
  out[i] = least;
}

kernel void interpret(device const uchar* steps, device int* out,
                      uint i [[thread_position_in_grid]]) {
  int value = 1;
  for (uint j = 0; j < 20; j++) {
    switch (steps[i * 20 + j] & 3) {
      case 0: value += 7; break;
      case 1: value *= 2; break;
      case 2: value = -value; break;
      default: value ^= 0x55; break;
    }
  }
  out[i] = value;
}

// Products ------------------------------------------------------------------------------------------

kernel void byte_rows(device const char* matrix, device const char* x, device int* out,
                      constant uint& width, uint row [[thread_position_in_grid]]) {
  int sum = 0;
  for (uint j = 0; j < width; j++) sum += matrix[row * width + j] * x[j];
  out[row] = sum;
}

kernel void pair_distances(device const float* points, device float* out, constant uint& n,
                           constant uint& width, uint2 at [[thread_position_in_grid]]) {
  float sum = 0.0f;
  for (uint k = 0; k < width; k++) {
    float gap = points[at.y * width + k] - points[at.x * width + k];
    sum += gap * gap;
  }
  out[at.y * n + at.x] = sqrt(sum);
}

// Threadgroups --------------------------------------------------------------------------------------

kernel void moving_most(device const float* x, device float* out,
                        uint i [[thread_position_in_grid]],
                        uint t [[thread_position_in_threadgroup]]) {
  threadgroup float near[256 + 8];
  near[t] = x[i];
  if (t < 8) near[256 + t] = x[256 + i];
  threadgroup_barrier(mem_flags::mem_threadgroup);
  float most = near[t];
  for (uint j = 1; j <= 8; j++) most = max(most, near[t + j]);
  out[i] = most;
}

kernel void place_of_least(device const float* x, device uint* out,
                           uint i [[thread_position_in_grid]],
                           uint t [[thread_position_in_threadgroup]]) {
  threadgroup float values[256];
  threadgroup uint places[256];
  values[t] = x[i];
  places[t] = t;
  for (uint step = 128; step > 0; step >>= 1) {
    threadgroup_barrier(mem_flags::mem_threadgroup);
    if (t < step && values[t + step] < values[t]) {
      values[t] = values[t + step];
      places[t] = places[t + step];
    }
  }
  if (t == 0) out[i / 256] = places[0];
}
