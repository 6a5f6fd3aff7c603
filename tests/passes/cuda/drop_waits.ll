; RUN: --processor=sm_90 drop-waits

; CHECK: call void @metal.barrier
; CHECK-NEXT: load
; CHECK-NEXT: load
; CHECK-NEXT: simd_barrier
; CHECK-NEXT: store
; CHECK-NEXT: simd_barrier
define void @kernel(ptr addrspace(3) %p, ptr addrspace(3) %q) {
  %all = call i32 @cuda.all_lanes()
  call void @metal.barrier(i32 2)
  %a = load i32, ptr addrspace(3) %p
  call void @cuda.masked.simd_barrier(i32 0, i32 %all)
  %b = load i32, ptr addrspace(3) %q
  call void @cuda.masked.simd_barrier(i32 0, i32 %all)
  store i32 %a, ptr addrspace(3) %q
  call void @cuda.masked.simd_barrier(i32 0, i32 %all)
  ret void
}

declare i32 @cuda.all_lanes()
declare void @metal.barrier(i32)
declare void @cuda.masked.simd_barrier(i32, i32)
