; RUN: --processor=sm_90 keep-prefetches

; CHECK: %value = phi float [ 0.000000e+00, %start ], [ [[KEPT:%.*]], %loop ]
; CHECK: %next = load
; CHECK-NEXT: [[KEPT]] = freeze float %next
; CHECK-NEXT: %used_now = load
; CHECK-NEXT: fcmp
define void @kernel(ptr addrspace(1) %x) {
start:
  br label %loop
loop:
  %value = phi float [0.0, %start], [%next, %loop]
  %next = load float, ptr addrspace(1) %x
  %used_now = load float, ptr addrspace(1) %x
  %goes_on = fcmp olt float %value, %used_now
  br i1 %goes_on, label %loop, label %end
end:
  ret void
}
