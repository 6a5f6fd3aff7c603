; RUN: check-locals function(instsimplify)

; A pointer that walks along an array.
; CHECK-LABEL: loop:
; CHECK: [[OFFSET:%.*]] = sub i64
; CHECK: [[BAD:%.*]] = icmp ugt i64 [[OFFSET]], 12
; CHECK: call void @metal.check(i32 0, i1 [[BAD]], i64 [[OFFSET]], i64 16)
; CHECK-NEXT: store i32 1
; CHECK-NOT: call void @metal.check
define void @kernel() {
entry:
  %array = alloca [4 x i32]
  br label %loop
loop:
  %at = phi ptr [ %array, %entry ], [ %next, %loop ]
  store i32 1, ptr %at
  store i32 2, ptr %at, !metal.in_bounds !{}
  %next = getelementptr i32, ptr %at, i64 1
  br label %loop
}
