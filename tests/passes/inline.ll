; One function of a cycle stays.
; RUN: inline globaldce

; CHECK-LABEL: define i32 @kernel
; CHECK-NEXT: add i32
; CHECK-NEXT: call i32 @even
define i32 @kernel(i32 %x) {
  %a = call i32 @next(i32 %x)
  %b = call i32 @even(i32 %a)
  ret i32 %b
}

; CHECK-NOT: define {{.*}} @next
define i32 @next(i32 %x) noinline {
  %r = add i32 %x, 1
  ret i32 %r
}

; CHECK-LABEL: define internal i32 @even
; CHECK-NEXT: call i32 @even
define i32 @even(i32 %x) {
  %r = call i32 @odd(i32 %x)
  ret i32 %r
}

; CHECK-NOT: @odd
define i32 @odd(i32 %x) {
  %r = call i32 @even(i32 %x)
  ret i32 %r
}
