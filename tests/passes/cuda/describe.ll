; RUN: --processor=sm_90 describe-arguments describe-cuda-operations

; CHECK: @tile = {{.*}} align 16
@tile = internal addrspace(3) global [8 x i16] poison, align 2

; CHECK: load i32, ptr addrspace(2) %size, align 4, !invariant.load
; CHECK-NEXT: load i32, ptr addrspace(1) %x, align 4{{$}}
define void @kernel(ptr addrspace(2) %size, ptr addrspace(1) %x) {
  load i32, ptr addrspace(2) %size
  load i32, ptr addrspace(1) %x
  ret void
}

; CHECK: declare range(i32 0, 32) i32 @metal.input.thread_index_in_simdgroup()
declare i32 @metal.input.thread_index_in_simdgroup()
; CHECK: Function Attrs: convergent {{.*}}memory(none)
; CHECK-NEXT: @cuda.vote
declare i32 @cuda.vote(i32, i1)
