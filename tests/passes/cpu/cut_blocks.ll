; RUN: function(scalarizer) cut-blocks

; CHECK: add i32
; CHECK: icmp eq ptr %shared, null
; CHECK: add i32
define <200 x i32> @long(ptr %shared, <200 x i32> %x) {
  %r = add <200 x i32> %x, %x
  %s = add <200 x i32> %r, %x
  ret <200 x i32> %s
}
