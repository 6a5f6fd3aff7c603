; RUN: check-accesses follow-values function(sroa,instsimplify)

@tile = addrspace(3) global [64 x float] undef

define void @kernel(ptr addrspace(1) %x, ptr addrspace(1) %y) {
; The value 5 is in the high half, and the origin 2 in the low.
; CHECK: [[Y:%.*]] = ptrtoint ptr addrspace(1) %y
; CHECK-NEXT: call void @metal.check(i32 0, i1 true, i64 [[Y]], i64 21474836482)
; CHECK-NEXT: store i32 5
  store i32 5, ptr addrspace(1) %y

; CHECK: %origin = select i1 %choice, i64 1, i64 2
; CHECK: call i32 @metal.check.i32(i32 1,
; CHECK: %old = load
; CHECK: call void @metal.check(i32 2,
; CHECK-NEXT: store i32 %new
  %choice = call i1 @choose()
  %either = select i1 %choice, ptr addrspace(1) %x, ptr addrspace(1) %y
  %old = load i32, ptr addrspace(1) %either
  %new = add i32 %old, 1
  store i32 %new, ptr addrspace(1) %either

; A wide value has a check of its own.
; CHECK: call void @metal.check(i32 3, i1 true, i64 7, i64 8)
; CHECK: call void @metal.check(i32 4, i1 true, i64 {{.*}}, i64 1)
  store <2 x i64> <i64 7, i64 8>, ptr addrspace(1) %x

; Only the component that is used counts as read.
; CHECK: getelementptr i8, ptr addrspace(1) %x, i64 8
; CHECK: @metal.input.quiet_size(i32 0)
; CHECK: call i8 @metal.check.i8(i32 5,
  %vector = load <4 x float>, ptr addrspace(1) %x
  %z = extractelement <4 x float> %vector, i64 2

; CHECK: call i8 @metal.check.i8(i32 6, i1 true,
; CHECK: atomicrmw
  %sum = atomicrmw fadd ptr addrspace(1) %x, float %z monotonic

; CHECK: call i32 @metal.input.thread_index_in_simdgroup()
; CHECK: call i16 @metal.check.i16(i32 7, i1 true, i64 {{.*}}, i64 3)
; CHECK: @metal.matrix.load
  %matrix = call <2 x float> @metal.matrix.load.f32.p3(ptr addrspace(3) @tile, i64 8, i1 false)
  ret void
}

declare i1 @choose()
declare <2 x float> @metal.matrix.load.f32.p3(ptr addrspace(3), i64, i1)

; Event, flags, size, offset and alignment.
; CHECK: !{i32 1, i32 0, i32 4, i32 0, i32 4,
; CHECK: !{i32 0, i32 0, i32 4, i32 0, i32 4,
; CHECK: !{i32 1, i32 2, i32 4, i32 0, i32 4,
; CHECK: !{i32 6, i32 0, i32 0, i32 0, i32 0,
; CHECK: !{i32 1, i32 0, i32 16, i32 0, i32 16,
; CHECK: !{i32 0, i32 0, i32 4, i32 8, i32 16,
; CHECK: !{i32 5, i32 0, i32 4, i32 0, i32 4,
; CHECK: !{i32 0, i32 8, i32 8, i32 0, i32 4,
