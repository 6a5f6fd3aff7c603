; RUN: follow-values function(instsimplify)

define void @kernel(ptr addrspace(1) %o) {
  %x = load i32, ptr addrspace(1) %o
  %given = load i64, ptr addrspace(1) %o
  %bad = call i32 @metal.tainted.i32(i32 %x, i64 %given, i32 0, i32 4, i32 1)

; Only the byte that is kept counts.
; CHECK: [[SECOND:%.*]] = lshr i64 %given, 8
; CHECK-NEXT: [[TAINT:%.*]] = trunc i64 [[SECOND]] to i8
; CHECK: zext i8 [[TAINT]]
; CHECK: call void @metal.check
; CHECK-NEXT: br i1 %is_set
  %kept = and i32 %bad, 256
  %is_set = icmp ne i32 %kept, 0
  br i1 %is_set, label %write, label %end

; Nothing is left of the bad value.
; CHECK-LABEL: write:
; CHECK-NOT: %given
; CHECK: store i64 0
write:
  %low = lshr i32 %bad, 16
  %none = and i32 %low, -65536
  %taints = call i64 @metal.taints_of.i32(i32 %none, i32 0)
  store i64 %taints, ptr addrspace(1) %o
  br label %end

end:
  ret void
}

declare i32 @metal.tainted.i32(i32, i64, i32, i32, i32)
declare i64 @metal.taints_of.i32(i32, i32)
