; RUN: --processor=sm_90 order-lanes

@s = internal addrspace(3) global [64 x i32] poison

; CHECK-LABEL: @kernel
; CHECK: store i32 1
; CHECK-NEXT: %own = load
; CHECK-NEXT: %other_buffer = load
; CHECK-NEXT: call void @cuda.order()
; CHECK-NEXT: %neighbour = load
; CHECK: @metal.barrier
; CHECK: first:
; CHECK-NEXT: store i32 2
; CHECK: end:
; CHECK-NEXT: call void @metal.simd_barrier(i32 0)
; CHECK-NEXT: %after_branch = load
; CHECK-NEXT: store i32 3
; CHECK-NEXT: %maybe_null = select
; CHECK-NEXT: load
define void @kernel(ptr addrspace(1) %x, ptr addrspace(1) %o) {
  %lane = call i32 @metal.input.thread_index_in_simdgroup()
  %mine = getelementptr i32, ptr addrspace(3) @s, i32 %lane
  %next = getelementptr i32, ptr addrspace(3) %mine, i32 1
  store i32 1, ptr addrspace(3) %mine
  %own = load i32, ptr addrspace(3) %mine
  %other_buffer = load i32, ptr addrspace(1) %x
  %neighbour = load i32, ptr addrspace(3) %next
  call void @metal.barrier(i32 2)
  %is_first = icmp eq i32 %lane, 0
  br i1 %is_first, label %first, label %end
first:
  store i32 2, ptr addrspace(3) @s
  br label %end
end:
  %after_branch = load i32, ptr addrspace(3) @s
  store i32 3, ptr addrspace(1) %o
  %maybe_null = select i1 %is_first, ptr addrspace(1) %x, ptr addrspace(1) null
  load i32, ptr addrspace(1) %maybe_null
  ret void
}

declare i32 @metal.input.thread_index_in_simdgroup()
declare void @metal.barrier(i32)
