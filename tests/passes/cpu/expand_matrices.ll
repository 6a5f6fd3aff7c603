; RUN: expand-matrices

; CHECK: [[A:%.*]] = call <2 x half> @metal.matrix.load_lines.half.p1(ptr addrspace(1) %p, i64 16, i1 false)
; CHECK: fpext <2 x half> [[A]]
; CHECK: call <2 x float> @metal.matrix.multiply.f32.f32
; CHECK: call void @metal.matrix.store_lines.float.p1(ptr addrspace(1) %p, i64 32, i1 true, <2 x float>
define void @kernel(ptr addrspace(1) %p) {
  %a = call <2 x half> @metal.matrix.load.f16.p1(ptr addrspace(1) %p, i64 8, i1 false)
  %d = call <2 x float> @metal.matrix.multiply.f16.f16(<2 x half> %a, <2 x half> %a, <2 x float> zeroinitializer)
  call void @metal.matrix.store.f32.p1(<2 x float> %d, ptr addrspace(1) %p, i64 8, i1 true)
  ret void
}

declare <2 x half> @metal.matrix.load.f16.p1(ptr addrspace(1), i64, i1)
declare <2 x float> @metal.matrix.multiply.f16.f16(<2 x half>, <2 x half>, <2 x float>)
declare void @metal.matrix.store.f32.p1(<2 x float>, ptr addrspace(1), i64, i1)
