; RUN: contain-stores

; CHECK-LABEL: @kernel
; CHECK: [[LARGER:%.*]] = alloca [32 x i8], align 4
; CHECK: %fixed = alloca [3 x i32]
; CHECK: [[OFFSET:%.*]] = call i64 @llvm.umin.i64(i64 %{{.*}}, i64 16)
; CHECK: [[PLACE:%.*]] = getelementptr i8, ptr [[LARGER]], i64 [[OFFSET]]
; CHECK: store i32 1, ptr [[PLACE]]
; CHECK: store i32 2, ptr %last
define void @kernel(i64 %i) {
  %indexed = alloca [3 x i32]
  %fixed = alloca [3 x i32]
  %any = getelementptr i32, ptr %indexed, i64 %i
  store i32 1, ptr %any
  %last = getelementptr i32, ptr %fixed, i64 2
  store i32 2, ptr %last
  ret void
}
