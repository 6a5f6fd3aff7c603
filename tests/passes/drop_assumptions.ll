; RUN: drop-assumptions

; CHECK: define i32 @kernel(ptr %p, i32 %i)
; CHECK-NEXT: [[COPY:%.*]] = alloca [4 x i32]
; CHECK-NEXT: add i32 %i, 1
; CHECK-NEXT: getelementptr i32, ptr %p
; CHECK-NEXT: load i32, ptr %address, align 4{{$}}
; CHECK-NEXT: call void @llvm.memcpy{{.*}} [[COPY]], {{.*}} %p, i64 16
; CHECK-NEXT: call void @takes(ptr [[COPY]])
; CHECK-NEXT: call void @metal.trap()
; CHECK-NEXT: ret i32 0
; CHECK-NOT: mustprogress
define i32 @kernel(ptr noundef nonnull %p, i32 %i) mustprogress {
  %next = add nsw i32 %i, 1
  %address = getelementptr inbounds i32, ptr %p, i32 %next
  %value = load i32, ptr %address, !range !{i32 0, i32 2}
  call void @llvm.assume(i1 true)
  call void @takes(ptr byval([4 x i32]) %p)
  unreachable
}

declare void @takes(ptr byval([4 x i32]))
