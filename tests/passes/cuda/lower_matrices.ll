; RUN: --processor=sm_90 join-products lower-matrices
; RUN OLD: --processor=sm_75 join-products lower-matrices

; CHECK: load <2 x float>, ptr addrspace(1)
; CHECK: mma.sync.aligned.m16n8k8.{{.*}}bf16
; CHECK: store <2 x float>
; CHECK-NOT: call {{.*}}@metal.matrix
; OLD-NOT: mma.sync
; OLD: shfl.sync
; OLD-NOT: mma.sync
define void @kernel(ptr addrspace(1) %x) {
  %m = call <2 x float> @metal.matrix.load.f32.p1(ptr addrspace(1) %x, i64 8, i1 false)
  %square = call <2 x float> @metal.matrix.multiply.f32.f32(<2 x float> %m, <2 x float> %m, <2 x float> %m)
  call void @metal.matrix.store.f32.p1(<2 x float> %square, ptr addrspace(1) %x, i64 8, i1 false)
  ret void
}

declare <2 x float> @metal.matrix.load.f32.p1(ptr addrspace(1), i64, i1)
declare <2 x float> @metal.matrix.multiply.f32.f32(<2 x float>, <2 x float>, <2 x float>)
declare void @metal.matrix.store.f32.p1(<2 x float>, ptr addrspace(1), i64, i1)
