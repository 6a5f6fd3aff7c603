// images.metal, on OpenCL's images.
#define FILTER(name) kernel void name(read_only image2d_t in, write_only image2d_t out, constant float4* numbers)
#define AT (int2)(get_global_id(0), get_global_id(1))

constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
constant sampler_t bilinear = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

FILTER(color_matrix) {
  const float4 c = read_imagef(in, AT);
  write_imagef(out, AT, numbers[0] * c.x + numbers[1] * c.y + numbers[2] * c.z + numbers[3] * c.w);
}

FILTER(resize) {
  const float2 p = (convert_float2(AT) + 0.5f) / convert_float2(get_image_dim(out));
  write_imagef(out, AT, read_imagef(in, bilinear, p));
}

FILTER(turn) {
  const float2 p = convert_float2(AT) + 0.5f;
  write_imagef(out, AT, read_imagef(in, bilinear, numbers[0].xy * p.x + numbers[0].zw * p.y + numbers[1].xy));
}

static float4 blur(read_only image2d_t in, constant float4* weights, int2 step) {
  float4 sum = 0;
  for (int i = -4; i <= 4; i++) sum += weights[i + 4].x * read_imagef(in, nearest, AT + step * i);
  return sum;
}

FILTER(blur_rows) { write_imagef(out, AT, blur(in, numbers, (int2)(1, 0))); }

FILTER(blur_columns) { write_imagef(out, AT, blur(in, numbers, (int2)(0, 1))); }
