; RUN: --processor=sm_90 guard-integers
; RUN OLD: --processor=sm_80 guard-integers

; CHECK-LABEL: @negations
; CHECK: sub i32 0, %a
; CHECK-NEXT: prmt.b32 $0, $1, 0, 0x3210
; CHECK: sub i8 0, %b
; CHECK: 0x8880
; CHECK: mul i16 %c, -128
; CHECK-NEXT: 0x9910
define i1 @negations(i32 %a, i8 %b, i16 %c) {
  sub i32 0, %a
  sub i8 0, %b
  %product = mul i16 %c, -128
  %is_less = icmp slt i16 %product, %c
  ret i1 %is_less
}

; CHECK-LABEL: @extreme
; CHECK: prmt
; OLD-LABEL: @extreme
; OLD-NOT: prmt
; OLD: ret
define i32 @extreme(i32 %a, i32 %b) {
  %greater = call i32 @llvm.smax.i32(i32 %a, i32 %b)
  ret i32 %greater
}

; CHECK-LABEL: @harmless
; CHECK-NOT: prmt
; CHECK: ret
define i32 @harmless(i32 %a, i32 %b) {
  %difference = sub i32 %a, %b
  %product = mul i32 %difference, 12
  %least = call i32 @llvm.umin.i32(i32 %product, i32 %b)
  ret i32 %least
}
