// a @ b
func.func @main(%a: tensor<64x96xf32>, %b: tensor<96x128xf32>) -> tensor<64x128xf32> {
  %zero = arith.constant 0.0 : f32
  %start_empty = tensor.empty() : tensor<64x128xf32>
  %start = linalg.fill ins(%zero : f32) outs(%start_empty : tensor<64x128xf32>) -> tensor<64x128xf32>
  %result = linalg.matmul ins(%a, %b : tensor<64x96xf32>, tensor<96x128xf32>)
                          outs(%start : tensor<64x128xf32>) -> tensor<64x128xf32>
  return %result : tensor<64x128xf32>
}
