; RUN: keep-turns

; CHECK: breaks:
; CHECK-NEXT: @metal.ballot
; CHECK-NEXT: [[NEVER:%.*]] = call i1 @metal.never()
; CHECK-NEXT: br i1 [[NEVER]], label %loop
; CHECK: after:
; CHECK-NEXT: @metal.ballot
; CHECK-NEXT: ret void
define void @kernel(i32 %n) {
start:
  br label %loop
loop:
  %i = phi i32 [0, %start], [%next, %latch]
  %c = icmp eq i32 %i, %n
  br i1 %c, label %breaks, label %latch
breaks:
  call i32 @metal.ballot(i1 true)
  br label %after
latch:
  %next = add i32 %i, 1
  br label %loop
after:
  call i32 @metal.ballot(i1 true)
  ret void
}

declare i32 @metal.ballot(i1)
