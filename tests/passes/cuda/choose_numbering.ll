; RUN: --processor=sm_90 choose-numbering lower-lanes
; RUN FILLED: --processor=sm_90 function(dce) choose-numbering lower-lanes

; Reading an element shows the layout, so lane 8, Apple's fifth column, is the hardware's lane 2.
; CHECK: @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %x, i32 2,
; FILLED: @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %x, i32 8,
define i32 @kernel(ptr addrspace(3) %tile, i32 %x) {
  %m = call <2 x half> @metal.matrix.load.f16.p3(ptr addrspace(3) %tile, i64 8, i1 false)
  %element = extractelement <2 x half> %m, i64 0
  %read = call i32 @cuda.masked.shuffle(i32 %x, i32 8, i32 -1)
  ret i32 %read
}

declare <2 x half> @metal.matrix.load.f16.p3(ptr addrspace(3), i64, i1)
declare i32 @cuda.masked.shuffle(i32, i32, i32)
