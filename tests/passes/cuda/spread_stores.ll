; RUN: --processor=sm_90 spread-stores

@tile = internal addrspace(3) global [4096 x half] poison, align 16

; CHECK-LABEL: @one_bank
; CHECK: select
; CHECK-COUNT-4: store half
define void @one_bank(half %x) {
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.laneid()
  %first = getelementptr [64 x half], ptr addrspace(3) @tile, i32 %lane
  store half %x, ptr addrspace(3) %first
  %p1 = getelementptr [8 x half], ptr addrspace(3) %first, i32 1
  store half %x, ptr addrspace(3) %p1
  %p2 = getelementptr [8 x half], ptr addrspace(3) %first, i32 2
  store half %x, ptr addrspace(3) %p2
  %p3 = getelementptr [8 x half], ptr addrspace(3) %first, i32 3
  store half %x, ptr addrspace(3) %p3
  ret void
}

; CHECK-LABEL: @all_banks
; CHECK-NOT: select
; CHECK: ret
define void @all_banks(half %x) {
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.laneid()
  %first = getelementptr i32, ptr addrspace(3) @tile, i32 %lane
  store half %x, ptr addrspace(3) %first
  %p1 = getelementptr [64 x half], ptr addrspace(3) %first, i32 1
  store half %x, ptr addrspace(3) %p1
  %p2 = getelementptr [64 x half], ptr addrspace(3) %first, i32 2
  store half %x, ptr addrspace(3) %p2
  %p3 = getelementptr [64 x half], ptr addrspace(3) %first, i32 3
  store half %x, ptr addrspace(3) %p3
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.laneid()
