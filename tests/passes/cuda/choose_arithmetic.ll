; RUN: --processor=sm_90 choose-arithmetic

; CHECK: @llvm.nvvm.ex2.approx.ftz.f32(float %x)
; CHECK-NEXT: @metal.fast.log2(float %x)
; CHECK-NEXT: %fast = fdiv arcp afn float
; CHECK-NEXT: %safe = fdiv float
define void @kernel(float %x) {
  call float @metal.fast.exp2(float %x)
  call float @metal.fast.log2(float %x)
  %fast = fdiv arcp float 1.0, %x
  %safe = fdiv float 1.0, %x
  ret void
}

declare float @metal.fast.exp2(float)
declare float @metal.fast.log2(float)
