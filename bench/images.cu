// images.metal, on CUDA's texture objects. TEXEL is the output's type, and IS_SURFACE says whether
// the output is a surface or plain rows.
#include <cuda_fp16.h>

#if IS_SURFACE
typedef cudaSurfaceObject_t Output;
#else
typedef TEXEL* Output;
#endif

#define FILTER(name)                                                                         \
  extern "C" __global__ void name(cudaTextureObject_t nearest, cudaTextureObject_t bilinear, \
                                  Output out, const float4* __restrict__ numbers, int width, \
                                  int height)
#define X int(blockIdx.x * blockDim.x + threadIdx.x)
#define Y int(blockIdx.y * blockDim.y + threadIdx.y)

__device__ unsigned char byte_of(float x) { return __float2uint_rn(__saturatef(x) * 255); }
__device__ unsigned short half_of(float x) { return __half_as_ushort(__float2half_rn(x)); }

__device__ void convert(float4 c, float4& texel) { texel = c; }
__device__ void convert(float4 c, uchar4& texel) {
  texel = {byte_of(c.x), byte_of(c.y), byte_of(c.z), byte_of(c.w)};
}
__device__ void convert(float4 c, ushort4& texel) {
  texel = {half_of(c.x), half_of(c.y), half_of(c.z), half_of(c.w)};
}

__device__ void store(Output out, int width, int height, float4 color) {
  TEXEL texel;
  convert(color, texel);
#if IS_SURFACE
  surf2Dwrite(texel, out, X * sizeof texel, Y, cudaBoundaryModeZero);
#else
  if (X < width && Y < height) out[Y * width + X] = texel;
#endif
}

__device__ float4 mad(float4 a, float b, float4 c) {
  return {a.x * b + c.x, a.y * b + c.y, a.z * b + c.z, a.w * b + c.w};
}

FILTER(color_matrix) {
  const float4 c = tex2D<float4>(nearest, X, Y);
  store(out, width, height,
        mad(numbers[3], c.w, mad(numbers[2], c.z, mad(numbers[1], c.y, mad(numbers[0], c.x, {})))));
}

FILTER(resize) {
  store(out, width, height, tex2D<float4>(bilinear, (X + 0.5f) / width, (Y + 0.5f) / height));
}

FILTER(turn) {
  const float x = X + 0.5f, y = Y + 0.5f;
  const float4 m = numbers[0], shift = numbers[1];
  store(out, width, height,
        tex2D<float4>(bilinear, m.x * x + m.z * y + shift.x, m.y * x + m.w * y + shift.y));
}

__device__ float4 blur(cudaTextureObject_t in, const float4* weights, int dx, int dy) {
  float4 sum = {};
  for (int i = -4; i <= 4; i++)
    sum = mad(tex2D<float4>(in, X + dx * i, Y + dy * i), weights[i + 4].x, sum);
  return sum;
}

FILTER(blur_rows) { store(out, width, height, blur(nearest, numbers, 1, 0)); }

FILTER(blur_columns) { store(out, width, height, blur(nearest, numbers, 0, 1)); }
