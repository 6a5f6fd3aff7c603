; RUN: one-return

; CHECK-NOT: {{unreachable|ret }}
; CHECK: [[RESULT:%.*]] = phi i32
; CHECK-NEXT: ret i32 [[RESULT]]
define i32 @kernel(i1 %c) {
  br i1 %c, label %a, label %b
a:
  ret i32 1
b:
  unreachable
}
