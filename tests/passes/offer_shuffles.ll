; RUN: offer-shuffles

; CHECK-LABEL: @made_before
; CHECK: [[BITS:%.*]] = bitcast float %x
; CHECK-NEXT: [[OFFER:%.*]] = call i32 @metal.offer(i32 [[BITS]])
; CHECK-NEXT: br i1 %c
; CHECK: @metal.shuffle_offered(i32 [[OFFER]], i32 0)
define void @made_before(float %x, i1 %c) {
  br i1 %c, label %some, label %end
some:
  %bits = bitcast float %x to i32
  call i32 @metal.shuffle(i32 %bits, i32 0)
  br label %end
end:
  ret void
}

; CHECK-LABEL: @made_inside
; CHECK-NOT: @metal.offer
; CHECK: @metal.shuffle(
define void @made_inside(i32 %x, i1 %c) {
  br i1 %c, label %some, label %end
some:
  %next = add i32 %x, 1
  call i32 @metal.shuffle(i32 %next, i32 0)
  br label %end
end:
  ret void
}

; CHECK-LABEL: @after_a_return
; CHECK-NOT: {{@metal.offer|@metal.exit}}
; CHECK: @metal.shuffle(
define void @after_a_return(i32 %x, i1 %c) {
  br i1 %c, label %returns, label %rest
returns:
  call void @metal.exit()
  br label %end
rest:
  call i32 @metal.shuffle(i32 %x, i32 0)
  br label %end
end:
  ret void
}

declare i32 @metal.shuffle(i32, i32)
declare void @metal.exit()
