; RUN: flatten-addresses

; CHECK: [[ROW:%.*]] = mul i64 %i, 40
; CHECK: [[MEMBER:%.*]] = add i64 [[ROW]], 8
; CHECK: [[COLUMN:%.*]] = mul i64 %j, 4
; CHECK: [[BYTES:%.*]] = add i64 [[MEMBER]], [[COLUMN]]
; CHECK: getelementptr i8, ptr %p, i64 [[BYTES]]
define ptr @kernel(ptr %p, i64 %i, i64 %j) {
  %r = getelementptr {i64, [8 x float]}, ptr %p, i64 %i, i32 1, i64 %j
  ret ptr %r
}
