; RUN: bind

@tile = internal addrspace(3) global [12 x float] undef, align 32

; CHECK: @galvan_cpu_description = {{.*}} { i32 2, i32 3, i32 2, i32 1, {{.*}} { i32 48, i32 32 }
; CHECK-DAG: [[OUT:%.*]] = load ptr addrspace(1)
; CHECK-DAG: [[TILE:%.*]] = load ptr addrspace(3)
; CHECK: getelementptr i8, ptr addrspace(3) [[TILE]], i64 8
; CHECK: store float %x, ptr addrspace(1) [[OUT]]
define void @kernel(ptr addrspace(1) %unused, ptr addrspace(1) %out) {
  call void @metal.barrier(i32 2)
  %x = load float, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @tile, i64 8)
  store float %x, ptr addrspace(1) %out
  ret void
}

declare void @metal.barrier(i32)
