; RUN: expand-copies

; CHECK-LABEL: @short
; CHECK: load <4 x i32>
; CHECK: load <2 x i32>
; CHECK: store <4 x i32>
; CHECK: store <2 x i32>
define void @short(ptr %to, ptr %from) {
  call void @llvm.memmove.p0.p0.i64(ptr align 8 %to, ptr align 4 %from, i64 24, i1 false)
  ret void
}

; CHECK-LABEL: @long
; CHECK: [[I:%.*]] = phi i64
; CHECK: icmp ult i64 [[I]], 1000
; CHECK: add i64 [[I]], 2
; CHECK: store i16 257
; CHECK-NOT: call void
define void @long(ptr %to) {
  call void @llvm.memset.p0.i64(ptr align 2 %to, i8 1, i64 1000, i1 false)
  ret void
}
