; RUN: --processor=sm_90 prove-alignment
; RUN CAREFUL: --processor=sm_90 --variant=0x200000000000000 prove-alignment

; The host checks a buffer's address and a `constant` reference's bytes, but not what is in a buffer.
; CHECK: %by_argument = load {{.*}} align 16{{$}}
; CHECK: %by_data = load {{.*}} align 4, !cuda.likely_aligned
; CHECK: [[ROUNDED:%.*]] = call ptr addrspace(1) @llvm.ptrmask{{.*}}%anywhere, i64 -4)
; CHECK-NEXT: atomicrmw add ptr addrspace(1) [[ROUNDED]]
; CAREFUL: %by_argument = load {{.*}} align 1, !cuda.likely_aligned
define void @kernel(ptr addrspace(1) align 4 %x, ptr addrspace(2) align 8 "cuda.capacity"="16" %stride) {
  %bytes = load i64, ptr addrspace(2) %stride
  %row = getelementptr i8, ptr addrspace(1) %x, i64 %bytes
  %by_argument = load <4 x float>, ptr addrspace(1) %row, align 16
  %skip = load i32, ptr addrspace(1) %x
  %shifted = getelementptr float, ptr addrspace(1) %x, i32 %skip
  %by_data = load <4 x float>, ptr addrspace(1) %shifted, align 16
  %anywhere = getelementptr i8, ptr addrspace(1) %x, i32 %skip
  atomicrmw add ptr addrspace(1) %anywhere, i32 1 monotonic
  ret void
}
