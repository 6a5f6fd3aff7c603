// Matrix products for what neither a vendor library nor blocks.metal takes.
// `tiles` and `dots` use no optional feature, so they run on every device. Sums are kept in float.
#include "numbers.metal"
#include "product.metal"

// A ushort is a bfloat here.
inline float widen(float value) { return value; }
inline float widen(half value) { return float(value); }
inline float widen(ushort value) { return widen_bfloat(value); }

inline void store(device float* to, float value) { *to = value; }
inline void store(device half* to, float value) { *to = half(value); }
inline void store(device ushort* to, float value) { *to = round_to_bfloat(value); }

template <typename T>
inline void finish(device T* element, float sum, constant Product& product) {
  float old = product.beta == 0.0f ? 0.0f : product.beta * widen(*element);
  store(element, product.alpha * sum + old);
}

// Each thread makes 4 rows by 8 columns. Past an edge it repeats the last row or column.
template <typename T>
kernel void tiles(device const T* a [[buffer(0)]], device const T* b [[buffer(1)]],
                  device T* c [[buffer(2)]], constant Product& product [[buffer(3)]],
                  uint3 at [[thread_position_in_grid]]) {
  uint top = 4 * at.y;
  uint left = 8 * at.x;
  if (top >= product.m || left >= product.n) return;
  long rows[4];
  long columns[8];
  for (uint i = 0; i < 4; i++) rows[i] = offset_of(product.a, at.z, min(top + i, product.m - 1), 0);
  for (uint j = 0; j < 8; j++) {
    columns[j] = offset_of(product.b, at.z, 0, min(left + j, product.n - 1));
  }
  float sums[4][8] = {};
  for (uint k = 0; k < product.k; k++) {
    float across[8];
    for (uint j = 0; j < 8; j++) across[j] = widen(b[columns[j] + long(k) * product.b.row_stride]);
    for (uint i = 0; i < 4; i++) {
      float down = widen(a[rows[i] + long(k) * product.a.column_stride]);
      for (uint j = 0; j < 8; j++) sums[i][j] += down * across[j];
    }
  }
  for (uint i = 0; i < 4; i++) {
    for (uint j = 0; j < 8; j++) {
      if (top + i >= product.m || left + j >= product.n) continue;
      finish(c + offset_of(product.c, at.z, top + i, left + j), sums[i][j], product);
    }
  }
}

// Each thread makes one element, from a row of `a` and a column of `b` that are both contiguous.
template <typename T>
kernel void dots(device const T* a [[buffer(0)]], device const T* b [[buffer(1)]],
                 device T* c [[buffer(2)]], constant Product& product [[buffer(3)]],
                 uint3 at [[thread_position_in_grid]]) {
  if (at.y >= product.m || at.x >= product.n) return;
  device const T* row = a + offset_of(product.a, at.z, at.y, 0);
  device const T* column = b + offset_of(product.b, at.z, 0, at.x);
  float sums[16] = {};
  uint left = product.k;
  for (; left >= 16; left -= 16, row += 16, column += 16) {
    for (uint i = 0; i < 16; i++) sums[i] += widen(row[i]) * widen(column[i]);
  }
  float sum = 0.0f;
  for (uint i = 0; i < 16; i++) sum += sums[i];
  for (uint i = 0; i < left; i++) sum += widen(row[i]) * widen(column[i]);
  finish(c + offset_of(product.c, at.z, at.y, at.x), sum, product);
}

// As `dots`, but the 32 threads of a threadgroup share one element.
template <typename T>
kernel void long_dots(device const T* a [[buffer(0)]], device const T* b [[buffer(1)]],
                      device T* c [[buffer(2)]], constant Product& product [[buffer(3)]],
                      uint3 at [[threadgroup_position_in_grid]],
                      uint lane [[thread_index_in_simdgroup]]) {
  device const T* row = a + offset_of(product.a, at.z, at.y, 0);
  device const T* column = b + offset_of(product.b, at.z, 0, at.x);
  float sums[2] = {};
  for (uint left = product.k; left; left -= metal::min(left, 64u), row += 64, column += 64) {
    for (uint i = 0; i < 2; i++) {
      if (32 * i + lane < left) sums[i] += widen((row + 32 * i)[lane]) * widen((column + 32 * i)[lane]);
    }
  }
  float sum = metal::simd_sum(sums[0] + sums[1]);
  if (lane == 0) finish(c + offset_of(product.c, at.z, at.y, at.x), sum, product);
}

// The 32 threads of a threadgroup make 256 elements of one row, from contiguous rows of `b`.
template <typename T>
kernel void strips(device const T* a [[buffer(0)]], device const T* b [[buffer(1)]],
                   device T* c [[buffer(2)]], constant Product& product [[buffer(3)]],
                   uint3 at [[threadgroup_position_in_grid]],
                   uint lane [[thread_index_in_simdgroup]]) {
  uint first = 256 * at.x, width = product.n - first;
  float sums[8] = {};
  for (uint k = 0; k < product.k; k++) {
    float factor = widen(a[offset_of(product.a, at.z, at.y, k)]);
    device const T* row = b + offset_of(product.b, at.z, k, first);
#pragma unroll
    for (uint i = 0; i < 8; i++) {
      if (32 * i + lane < width) sums[i] += factor * widen((row + 32 * i)[lane]);
    }
  }
#pragma unroll
  for (uint i = 0; i < 8; i++) {
    if (32 * i + lane >= width) continue;
    finish(c + offset_of(product.c, at.z, at.y, first + 32 * i + lane), sums[i], product);
  }
}

#define INSTANTIATE(name, T)                                                              \
  template [[host_name("tiles_" name)]] kernel decltype(tiles<T>) tiles<T>; \
  template [[host_name("long_dots_" name)]] kernel decltype(long_dots<T>) long_dots<T>; \
  template [[host_name("strips_" name)]] kernel decltype(strips<T>) strips<T>; \
  template [[host_name("dots_" name)]] kernel decltype(dots<T>) dots<T>;

INSTANTIATE("float", float)
INSTANTIATE("half", half)
INSTANTIATE("bfloat", ushort)
