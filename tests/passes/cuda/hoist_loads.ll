; RUN: --processor=sm_90 hoist-loads

declare void @metal.barrier(i32)

; A load moves with its address. One whose address is read from threadgroup memory stays, as does
; everything after the first write.
; CHECK: %at = getelementptr
; CHECK-NEXT: %early = load
; CHECK-NEXT: call void @metal.barrier
; CHECK: %dependent = load
; CHECK: store
; CHECK-NEXT: %after_write = load
; CHECK: call void @metal.barrier
; CHECK-NEXT: %exchanged = load
define void @kernel(ptr addrspace(1) %x, ptr addrspace(3) %shared, i32 %i) {
  store i32 0, ptr addrspace(3) %shared
  call void @metal.barrier(i32 2)
  %at = getelementptr i32, ptr addrspace(1) %x, i32 %i
  %early = load i32, ptr addrspace(1) %at
  %index = load i32, ptr addrspace(3) %shared
  %other = getelementptr i32, ptr addrspace(1) %x, i32 %index
  %dependent = load i32, ptr addrspace(1) %other
  store i32 %early, ptr addrspace(1) %other
  %after_write = load i32, ptr addrspace(1) %x
  br label %next
next:
  call void @metal.barrier(i32 1)
  %exchanged = load i32, ptr addrspace(1) %x
  ret void
}
