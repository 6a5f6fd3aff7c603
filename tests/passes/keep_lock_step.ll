; RUN: keep-lock-step

@s = addrspace(3) global [64 x i32] undef

; CHECK: %read_only = load i32
; CHECK: %in_place = load i32
; CHECK-NEXT: store i32 %read_only
; CHECK: %neighbour = load volatile i32{{.*}} !metal.lock_step
; CHECK-NEXT: store volatile i32 %in_place{{.*}} !metal.lock_step
define void @kernel(ptr addrspace(1) %x, ptr addrspace(1) %y, i64 %i) {
  %own = getelementptr i32, ptr addrspace(3) @s, i64 %i
  %next = getelementptr i32, ptr addrspace(3) %own, i64 1
  %read_only = load i32, ptr addrspace(1) %x
  %in_place = load i32, ptr addrspace(1) %y
  store i32 %read_only, ptr addrspace(1) %y
  %neighbour = load i32, ptr addrspace(3) %next
  store i32 %in_place, ptr addrspace(3) %own
  ret void
}
