// The sum of each row.
func.func @main(%a: tensor<6x1024xf32>) -> tensor<6xf32> {
  %zero = arith.constant 0.0 : f32
  %start_empty = tensor.empty() : tensor<6xf32>
  %start = linalg.fill ins(%zero : f32) outs(%start_empty : tensor<6xf32>) -> tensor<6xf32>
  %result = linalg.reduce { arith.addf } ins(%a : tensor<6x1024xf32>) outs(%start : tensor<6xf32>) dimensions = [1]
  return %result : tensor<6xf32>
}
