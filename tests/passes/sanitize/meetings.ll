; RUN: check-meetings

; CHECK: @tile = {{.*}} align 16
@tile = addrspace(3) global [6 x half] undef, align 2, !metal.name !{!"tile"}

; CHECK: @metal.input.threadgroup_position_in_grid(i32 2)
; CHECK: call void @metal.check(i32 3, i1 true
; CHECK-NEXT: call void @metal.check(i32 4, i1 true, i64 ptrtoint (ptr addrspace(3) @tile to i64), i64 2)
; CHECK-NEXT: call void @metal.check(i32 0, i1 true, i64 2, i64 0)
; CHECK-NEXT: call void @metal.barrier
; CHECK-NEXT: call void @metal.check(i32 1, i1 true, i64 20, i64 0)
; CHECK-NEXT: @metal.shuffle
; CHECK-NEXT: store atomic i32 1
; CHECK-NEXT: call void @metal.check(i32 2, i1 true, i64 7, i64 2)
; CHECK-NEXT: store atomic i32 2
define void @kernel(ptr addrspace(1) %flag) {
  call void @metal.barrier(i32 2)
  %other = call i32 @metal.shuffle(i32 1, i32 20)
  store atomic i32 1, ptr addrspace(1) %flag monotonic, align 4
  store atomic i32 2, ptr addrspace(1) %flag release, align 4
  ret void
}

declare void @metal.barrier(i32)
declare i32 @metal.shuffle(i32, i32)

; CHECK: i32 8, i32 12, i32 0, i32 0, !"tile"}
