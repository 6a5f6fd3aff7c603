; RUN: --processor=sm_90 lower-barriers

; CHECK: @llvm.nvvm.barrier.cta.sync.all(i32 0)
; CHECK-NEXT: @llvm.nvvm.membar.gl()
; CHECK-NEXT: bar.warp.sync here
; CHECK-NEXT: atomicrmw add ptr addrspace(1) %far, i32 1 syncscope("device")
; CHECK-NEXT: atomicrmw add ptr addrspace(3) %near, i32 1 syncscope("block")
; CHECK-NEXT: call void @kernel
; CHECK-NEXT: bra again
define void @kernel(ptr addrspace(1) %far, ptr addrspace(3) %near) {
  call void @metal.barrier(i32 0)
  call void @metal.fence(i32 1, i32 2)
  call void @cuda.order()
  atomicrmw add ptr addrspace(1) %far, i32 1 monotonic
  atomicrmw add ptr addrspace(3) %near, i32 1 monotonic
  call void @kernel(ptr addrspace(1) %far, ptr addrspace(3) %near)
  ret void
}

declare void @metal.barrier(i32)
declare void @metal.fence(i32, i32)
declare void @cuda.order()
