; RUN: --processor=sm_90 add-cuda-entry move-constants function(infer-address-spaces,adce)

; CHECK: addrspace(1) constant [2 x i32] [i32 3, i32 4]
@table = internal addrspace(2) constant [2 x i32] [i32 3, i32 4]

; CHECK-NOT: addrspace(2)
; CHECK: load i32, ptr addrspace(1)
; CHECK-NOT: addrspace(2)
define void @kernel(ptr addrspace(2) %x, ptr addrspace(3) %o) {
  %second = getelementptr i32, ptr addrspace(2) %x, i64 1
  %index = load i32, ptr addrspace(2) %second
  %place = getelementptr i32, ptr addrspace(2) @table, i32 %index
  %value = load i32, ptr addrspace(2) %place
  store i32 %value, ptr addrspace(3) %o
  ret void
}
