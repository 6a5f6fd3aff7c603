// A 3 x 3 convolution without padding, from 4 channels to 8.
func.func @main(%image: tensor<1x10x10x4xf32>, %filter: tensor<3x3x4x8xf32>) -> tensor<1x8x8x8xf32> {
  %zero = arith.constant 0.0 : f32
  %start_empty = tensor.empty() : tensor<1x8x8x8xf32>
  %start = linalg.fill ins(%zero : f32) outs(%start_empty : tensor<1x8x8x8xf32>) -> tensor<1x8x8x8xf32>
  %result = linalg.conv_2d_nhwc_hwcf ins(%image, %filter : tensor<1x10x10x4xf32>, tensor<3x3x4x8xf32>)
                                     outs(%start : tensor<1x8x8x8xf32>) -> tensor<1x8x8x8xf32>
  return %result : tensor<1x8x8x8xf32>
}
