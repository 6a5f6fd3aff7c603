// A softmax over each row, compiled by IREE (pip install iree-base-compiler) and run by Galvan:
//
//   iree-compile softmax.mlir --iree-hal-target-device=metal --iree-metal-compile-to-metallib=false
//       --iree-hal-dump-executable-files-to=. -o softmax.vmfb
//   galvan run module_main_dispatch_0_metal_msl_fb.spv
//       main_dispatch_0_softmax_2x3xf32_dispatch_tensor_store
//       binding0=0,1,2,5,5,5 binding1=zeros:6 --groups 1 --print binding1
func.func @main(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %empty = tensor.empty() : tensor<2x3xf32>
  %result = linalg.softmax dimension(1) ins(%x : tensor<2x3xf32>)
                           outs(%empty : tensor<2x3xf32>) -> tensor<2x3xf32>
  return %result : tensor<2x3xf32>
}
