; RUN: define-arithmetic function(instsimplify)

; CHECK-LABEL: @converts
; CHECK-NEXT: call <2 x i8> @llvm.fptoui.sat.v2i8.v2f32
define <2 x i8> @converts(<2 x float> %x) {
  %r = fptoui <2 x float> %x to <2 x i8>
  ret <2 x i8> %r
}

; CHECK-LABEL: @shifts
; CHECK-NEXT: ret i32 2
define i32 @shifts() {
  %r = shl i32 1, 33
  ret i32 %r
}

; CHECK-LABEL: @divides
; CHECK-NEXT: ret <4 x i32> <i32 -1, i32 -2147483648, i32 -7, i32 -3>
define <4 x i32> @divides() {
  %r = sdiv <4 x i32> <i32 7, i32 -2147483648, i32 7, i32 7>, <i32 0, i32 -1, i32 -1, i32 -2>
  ret <4 x i32> %r
}

; CHECK-LABEL: @takes_remainders
; CHECK-NEXT: ret <3 x i32> <i32 7, i32 0, i32 1>
define <3 x i32> @takes_remainders() {
  %r = srem <3 x i32> <i32 7, i32 -2147483648, i32 7>, <i32 0, i32 -1, i32 -2>
  ret <3 x i32> %r
}

; CHECK-LABEL: @counts_zeros
; CHECK-NEXT: ret i32 32
define i32 @counts_zeros() {
  %r = call i32 @llvm.ctlz.i32(i32 0, i1 true)
  ret i32 %r
}
