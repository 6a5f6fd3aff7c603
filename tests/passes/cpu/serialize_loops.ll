; RUN: --processor=x86-64-v4 serialize-loops
; RUN BACK: --processor=x86-64-v4 serialize-loops inline-serial

; Each lane walks a row of its own. Back in its place, the loop is vector code along that row.
; CHECK-LABEL: @own_row
; CHECK: call { i32 } @metal.cpu.serial
; BACK-LABEL: @own_row
; BACK: load <{{[0-9]+}} x i32>
; BACK-NOT: @metal.cpu.serial
define i32 @own_row(ptr %row, i64 %size) {
start:
  br label %loop
loop:
  %at = phi i64 [0, %start], [%next, %loop]
  %sum = phi i32 [0, %start], [%more, %loop]
  %bytes = shl nuw nsw i64 %at, 2
  %p = getelementptr inbounds i8, ptr %row, i64 %bytes
  %x = load i32, ptr %p
  %more = add i32 %sum, %x
  %next = add nuw nsw i64 %at, 1
  %c = icmp ult i64 %next, %size
  br i1 %c, label %loop, label %end
end:
  %r = phi i32 [%more, %loop]
  ret i32 %r
}

; CHECK-LABEL: @arithmetic
; CHECK-NOT: call
; CHECK: ret
define i32 @arithmetic(i32 %seed) {
start:
  br label %loop
loop:
  %i = phi i32 [0, %start], [%next, %loop]
  %x = phi i32 [%seed, %start], [%square, %loop]
  %square = mul i32 %x, %x
  %next = add i32 %i, 1
  %c = icmp ult i32 %next, 100
  br i1 %c, label %loop, label %end
end:
  %r = phi i32 [%square, %loop]
  ret i32 %r
}
