// |a * b| + exp(a)
func.func @main(%a: tensor<37x51xf32>, %b: tensor<37x51xf32>) -> tensor<37x51xf32> {
  %product = arith.mulf %a, %b : tensor<37x51xf32>
  %size = math.absf %product : tensor<37x51xf32>
  %power = math.exp %a : tensor<37x51xf32>
  %result = arith.addf %size, %power : tensor<37x51xf32>
  return %result : tensor<37x51xf32>
}
