; Inputs merge, and SIMD functions do not. Only a barrier makes memory be read again.
; RUN: describe-operations function(early-cse<memssa>)

; CHECK-COUNT-1: call i32 @metal.input
; CHECK-NEXT: %before = load
; CHECK-NEXT: call i32 @metal.ballot
; CHECK-NEXT: call i32 @metal.ballot
; CHECK-NEXT: call void @metal.barrier
; CHECK-NEXT: %after = load
define void @kernel(ptr addrspace(3) %p) {
  %a = call i32 @metal.input.thread_index_in_simdgroup()
  %b = call i32 @metal.input.thread_index_in_simdgroup()
  %before = load i32, ptr addrspace(3) %p
  %c = call i32 @metal.ballot(i1 true)
  %d = call i32 @metal.ballot(i1 true)
  %again = load i32, ptr addrspace(3) %p
  call void @metal.barrier(i32 0)
  %after = load i32, ptr addrspace(3) %p
  call void (...) @use(i32 %a, i32 %b, i32 %c, i32 %d, i32 %before, i32 %again, i32 %after)
  ret void
}

declare i32 @metal.input.thread_index_in_simdgroup()
declare i32 @metal.ballot(i1)
declare void @metal.barrier(i32)
declare void @use(...)
