// a @ b
func.func @main(%a: tensor<32x16xf16>, %b: tensor<16x64xf16>) -> tensor<32x64xf16> {
  %zero = arith.constant 0.0 : f16
  %start_empty = tensor.empty() : tensor<32x64xf16>
  %start = linalg.fill ins(%zero : f16) outs(%start_empty : tensor<32x64xf16>) -> tensor<32x64xf16>
  %result = linalg.matmul ins(%a, %b : tensor<32x16xf16>, tensor<16x64xf16>)
                          outs(%start : tensor<32x64xf16>) -> tensor<32x64xf16>
  return %result : tensor<32x64xf16>
}
