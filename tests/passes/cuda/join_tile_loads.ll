; RUN: --processor=sm_90 join-tile-loads adce

; CHECK: load <4 x i32>, ptr addrspace(1)
; CHECK-COUNT-4: call i32 @llvm.nvvm.shfl.sync.bfly
; CHECK-NOT: call {{.*}}@metal.matrix.load
define <2 x half> @kernel(ptr addrspace(1) %p0, i64 %stride) {
  %t0 = call <2 x half> @metal.matrix.load.f16.p1(ptr addrspace(1) %p0, i64 %stride, i1 false)
  %p1 = getelementptr half, ptr addrspace(1) %p0, i64 8
  %t1 = call <2 x half> @metal.matrix.load.f16.p1(ptr addrspace(1) %p1, i64 %stride, i1 false)
  %p2 = getelementptr half, ptr addrspace(1) %p0, i64 16
  %t2 = call <2 x half> @metal.matrix.load.f16.p1(ptr addrspace(1) %p2, i64 %stride, i1 false)
  %p3 = getelementptr half, ptr addrspace(1) %p0, i64 24
  %t3 = call <2 x half> @metal.matrix.load.f16.p1(ptr addrspace(1) %p3, i64 %stride, i1 false)
  %a = fadd <2 x half> %t0, %t1
  %b = fadd <2 x half> %t2, %t3
  %sum = fadd <2 x half> %a, %b
  ret <2 x half> %sum
}

declare <2 x half> @metal.matrix.load.f16.p1(ptr addrspace(1), i64, i1) nounwind willreturn memory(read)
