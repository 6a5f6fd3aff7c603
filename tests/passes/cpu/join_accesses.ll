; RUN: join-accesses

; CHECK-LABEL: @side_by_side
; CHECK: load <3 x i32>, ptr addrspace(1) %p
; CHECK-NOT: load
; CHECK: ret
define i32 @side_by_side(ptr addrspace(1) %p) {
  %q = getelementptr i8, ptr addrspace(1) %p, i64 8
  %a = load i32, ptr addrspace(1) %p
  %b = load i32, ptr addrspace(1) %q
  %r = add i32 %a, %b
  ret i32 %r
}

; The store may write what the second load reads.
; CHECK-LABEL: @parted
; CHECK: load i32
; CHECK: store i32
; CHECK: load i32
define i32 @parted(ptr addrspace(1) %p, ptr addrspace(1) %other) {
  %q = getelementptr i8, ptr addrspace(1) %p, i64 4
  %a = load i32, ptr addrspace(1) %p
  store i32 %a, ptr addrspace(1) %other
  %b = load i32, ptr addrspace(1) %q
  ret i32 %b
}
