; RUN: --processor=sm_90 move-constants

; LLVM's code generator must not see that the generic pointer comes from a `constant` one.
; CHECK: "mov.b64 $0, $1;"
; CHECK-NEXT: [[GENERIC:%.*]] = inttoptr
; CHECK-NEXT: load i32, ptr [[GENERIC]]
define i32 @kernel(ptr addrspace(1) %table) {
  %stored = load ptr addrspace(2), ptr addrspace(1) %table
  %value = load i32, ptr addrspace(2) %stored
  ret i32 %value
}
