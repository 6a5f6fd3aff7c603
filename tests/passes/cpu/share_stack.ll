; RUN: flatten-addresses share-stack function(instcombine<no-verify-fixpoint>)

; A row of 32 floats is 2^7 bytes, and a lane's float is 2^2.
; CHECK-LABEL: @interleaved
; CHECK: alloca [32 x [8 x float]]
; CHECK: {{shl .*, 2$|getelementptr (float|\[4 x i8\])}}
; CHECK: {{shl i64 %i, 7|getelementptr \[128 x i8\]}}
define float @interleaved(i64 %i, i64 %j) {
  %a = alloca [8 x float]
  %p = getelementptr float, ptr %a, i64 %i
  store float 1.0, ptr %p
  %q = getelementptr float, ptr %a, i64 %j
  %r = load float, ptr %q
  ret float %r
}

; CHECK-LABEL: @escapes
; CHECK: alloca [32 x [8 x float]]
; CHECK: {{shl .*, 5$|getelementptr \[32 x i8\]}}
define void @escapes() {
  %a = alloca [8 x float]
  call void @takes(ptr %a)
  ret void
}

declare void @takes(ptr)
