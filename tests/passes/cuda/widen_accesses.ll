; RUN: --processor=sm_90 widen-accesses

; CHECK-LABEL: @likely
; CHECK: @aligned ld.global.v4.b32 {{.*}} @!aligned ld.global.b32
; CHECK: @aligned st.global.v4.b32 {{.*}} @!aligned st.global.b32
define void @likely(ptr addrspace(1) %x, ptr addrspace(1) %o) {
  %value = load <4 x float>, ptr addrspace(1) %x, align 4, !cuda.likely_aligned !{}
  store <4 x float> %value, ptr addrspace(1) %o, align 4, !cuda.likely_aligned !{}
  ret void
}

; CHECK-LABEL: @certain
; CHECK-NEXT: load <4 x float>
define <4 x float> @certain(ptr addrspace(1) %x) {
  %value = load <4 x float>, ptr addrspace(1) %x, align 16
  ret <4 x float> %value
}

; CHECK-LABEL: @parted_by_a_store
; CHECK-NOT: asm
; CHECK: ret
define float @parted_by_a_store(ptr addrspace(1) %x, ptr addrspace(1) %o) {
  %a = load float, ptr addrspace(1) %x
  store float %a, ptr addrspace(1) %o
  %next = getelementptr float, ptr addrspace(1) %x, i64 1
  %b = load float, ptr addrspace(1) %next
  ret float %b
}
