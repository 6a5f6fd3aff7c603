; RUN: --processor=sm_90 add-cuda-entry
; RUN BOUND: --processor=sm_90 --variant=0x8000000000000 add-cuda-entry

; CHECK: define ptx_kernel void @galvan_kernel(ptr byval(
; CHECK-DAG: sreg.ctaid.x
; CHECK-DAG: sreg.tid.x
; CHECK: br i1
; CHECK-NOT: {{call .*@metal.input|nvvm.maxntid}}
; BOUND: "nvvm.maxntid"="256"
define void @kernel(ptr addrspace(1) %o) {
  %i = call i32 @metal.input.thread_position_in_grid(i32 0)
  store i32 %i, ptr addrspace(1) %o
  ret void
}

declare i32 @metal.input.thread_position_in_grid(i32)
