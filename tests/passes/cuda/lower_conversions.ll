; RUN: --processor=sm_90 lower-conversions
; RUN OLD: --processor=sm_80 lower-conversions

; CHECK: @llvm.nvvm.f2i.rz.ftz(float %x)
; CHECK: sext i8 %small to i32
; CHECK-NEXT: cvt.rn.f32.s32
; OLD: sitofp i8
define float @kernel(float %x, i8 %small, ptr %o) {
  %whole = call i32 @llvm.fptosi.sat.i32.f32(float %x)
  store i32 %whole, ptr %o
  %real = sitofp i8 %small to float
  ret float %real
}
