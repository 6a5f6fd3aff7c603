; Only the first SIMD function after a barrier and a shared read waits.
; RUN: keep-pace

; CHECK: call void @metal.barrier
; CHECK-NEXT: %a =
; CHECK-NEXT: %x =
; CHECK-NEXT: call void @metal.cpu.pace()
; CHECK-NEXT: %b =
; CHECK-NEXT: %c =
define void @kernel(ptr addrspace(3) %p) {
  call void @metal.barrier(i32 2)
  %a = call i32 @metal.ballot(i1 true)
  %x = load i1, ptr addrspace(3) %p
  %b = call i32 @metal.ballot(i1 %x)
  %c = call i32 @metal.ballot(i1 %x)
  ret void
}

declare void @metal.barrier(i32)
declare i32 @metal.ballot(i1)
