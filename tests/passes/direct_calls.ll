; RUN: direct-calls

@table = constant [2 x ptr] [ptr @taken, ptr @of_another_type]

; CHECK-LABEL: @kernel
; CHECK: icmp eq ptr %f, @taken
; CHECK: call i32 @taken(i32 1)
; CHECK-NOT: {{@only_called|@of_another_type|call i32 %f}}
; CHECK: call void @metal.trap()
define i32 @kernel(ptr %f) {
  %r = call i32 %f(i32 1)
  ret i32 %r
}

define i32 @taken(i32 %x) {
  %r = call i32 @only_called(i32 %x)
  ret i32 %r
}

define i32 @only_called(i32 %x) {
  ret i32 %x
}

define void @of_another_type() {
  ret void
}
