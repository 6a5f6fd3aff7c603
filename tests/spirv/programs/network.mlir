// softmax(relu(relu(x @ w1) @ w2)). The layers share one executable, told apart by push constants.
func.func @main(%x: tensor<8x32xf32>, %w1: tensor<32x32xf32>, %w2: tensor<32x32xf32>) -> tensor<8x32xf32> {
  %zero = arith.constant 0.0 : f32
  %zeros_empty = tensor.empty() : tensor<8x32xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%zeros_empty : tensor<8x32xf32>) -> tensor<8x32xf32>
  %first_sum = linalg.matmul ins(%x, %w1 : tensor<8x32xf32>, tensor<32x32xf32>)
                              outs(%zeros : tensor<8x32xf32>) -> tensor<8x32xf32>
  %first = arith.maximumf %first_sum, %zeros : tensor<8x32xf32>
  %second_sum = linalg.matmul ins(%first, %w2 : tensor<8x32xf32>, tensor<32x32xf32>)
                              outs(%zeros : tensor<8x32xf32>) -> tensor<8x32xf32>
  %second = arith.maximumf %second_sum, %zeros : tensor<8x32xf32>
  %result = linalg.softmax dimension(1) ins(%second : tensor<8x32xf32>)
                           outs(%zeros_empty : tensor<8x32xf32>) -> tensor<8x32xf32>
  return %result : tensor<8x32xf32>
}
