; RUN: check-meetings

; CHECK: @tile = {{.*}} align 16
@tile = addrspace(3) global [6 x half] undef, align 2, !metal.name !{!"tile"}

; CHECK: @metal.input.threadgroup_position_in_grid(i32 2)
; CHECK: call void @metal.check(i32 2, i1 [[FIRST:%[0-9]+]]
; CHECK-NEXT: call void @metal.check(i32 3, i1 [[FIRST]], i64 ptrtoint (ptr addrspace(3) @tile to i64), i64 2)
; CHECK-NEXT: call void @metal.check(i32 0, i1 true, i64 2, i64 0)
; CHECK-NEXT: call void @metal.barrier
; CHECK-NEXT: call i32 @metal.check.i32(i32 1, i1 true, i64 20, i64 0)
; CHECK: @metal.shuffle
; CHECK-NEXT: @metal.tainted
define void @kernel(ptr addrspace(1) %flag) {
  call void @metal.barrier(i32 2)
  %other = call i32 @metal.shuffle(i32 1, i32 20)
  ret void
}

declare void @metal.barrier(i32)
declare i32 @metal.shuffle(i32, i32)

; CHECK: i32 8, i32 12, {{.*}} !"tile"}
