// a @ b. With extents that are multiples of 4, IREE fails: it wants dot products.
func.func @main(%a: tensor<24x63xi8>, %b: tensor<63x31xi8>) -> tensor<24x31xi32> {
  %zero = arith.constant 0 : i32
  %start_empty = tensor.empty() : tensor<24x31xi32>
  %start = linalg.fill ins(%zero : i32) outs(%start_empty : tensor<24x31xi32>) -> tensor<24x31xi32>
  %result = linalg.matmul ins(%a, %b : tensor<24x63xi8>, tensor<63x31xi8>)
                          outs(%start : tensor<24x31xi32>) -> tensor<24x31xi32>
  return %result : tensor<24x31xi32>
}
