; RUN: narrow-accesses

; CHECK-LABEL: @subscript(
; CHECK-NEXT: [[AT:%.*]] = getelementptr <4 x float>, ptr addrspace(1) %p, i32 0, i32 %i
; CHECK-NEXT: store float %x, ptr addrspace(1) [[AT]], align 4
; CHECK-NEXT: ret void
define void @subscript(ptr addrspace(1) %p, float %x, i32 %i) {
  %old = load <4 x float>, ptr addrspace(1) %p
  %new = insertelement <4 x float> %old, float %x, i32 %i
  store <4 x float> %new, ptr addrspace(1) %p
  ret void
}

; p->zx = {5, 6}
; CHECK-LABEL: @swizzle(
; CHECK-NEXT: [[X:%.*]] = getelementptr <3 x i32>, ptr addrspace(3) %p, i32 0, i32 0
; CHECK-NEXT: store i32 6, ptr addrspace(3) [[X]]
; CHECK-NEXT: [[Z:%.*]] = getelementptr <3 x i32>, ptr addrspace(3) %p, i32 0, i32 2
; CHECK-NEXT: store i32 5, ptr addrspace(3) [[Z]]
; CHECK-NEXT: ret void
define void @swizzle(ptr addrspace(3) %p) {
  %old = load <3 x i32>, ptr addrspace(3) %p
  %new = shufflevector <3 x i32> %old, <3 x i32> <i32 5, i32 6, i32 poison>, <3 x i32> <i32 4, i32 1, i32 3>
  store <3 x i32> %new, ptr addrspace(3) %p
  ret void
}

; *p = p->yx moves both.
; CHECK-LABEL: @exchange(
; CHECK: store <2 x i32> %new
define void @exchange(ptr addrspace(1) %p) {
  %old = load <2 x i32>, ptr addrspace(1) %p
  %new = shufflevector <2 x i32> %old, <2 x i32> poison, <2 x i32> <i32 1, i32 0>
  store <2 x i32> %new, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: @reads_a_component(
; CHECK-NEXT: [[AT:%.*]] = getelementptr <4 x float>, ptr addrspace(1) %p, i32 0, i32 %i
; CHECK-NEXT: load float, ptr addrspace(1) [[AT]], align 4
; CHECK-NEXT: ret float
define float @reads_a_component(ptr addrspace(1) %p, i32 %i) {
  %whole = load <4 x float>, ptr addrspace(1) %p, align 16
  %part = extractelement <4 x float> %whole, i32 %i
  ret float %part
}
