; RUN: expand-intrinsics

; CHECK-LABEL: @saturates
; CHECK-NEXT: ret <5 x i8> <i8 127, i8 -128, i8 0, i8 -3, i8 127>
define <5 x i8> @saturates() {
  %r = call <5 x i8> @llvm.fptosi.sat.v5i8.v5f32(<5 x float> <float 128.0, float -1.0e9, float 0x7FF8000000000000, float -3.75, float 127.5>)
  ret <5 x i8> %r
}

; CHECK-LABEL: @reduces
; CHECK-NEXT: ret float 7.0
define float @reduces() {
  %r = call float @llvm.vector.reduce.fadd.v2f32(float 1.0, <2 x float> <float 2.0, float 4.0>)
  ret float %r
}
