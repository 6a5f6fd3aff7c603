; RUN: check-subscripts

%Block = type { [4 x i8], [1 x float] }
@tile = addrspace(3) global [9 x [8 x i32]] undef, !metal.name !{!"tile"}

define void @kernel(ptr addrspace(1) %block) !dbg !3 {
  %local = alloca [4 x i32]
    #dbg_declare(ptr %local, !5, !DIExpression(), !4)
  %i = call i64 @index()

; CHECK: [[BAD:%.*]] = icmp uge i64 %i, 4
; CHECK-NEXT: call void @metal.check(i32 0, i1 [[BAD]], i64 %i, i64 4)
; CHECK-NEXT: store i32 1
  %element = getelementptr [4 x i32], ptr %local, i64 0, i64 %i
  store i32 1, ptr %element

; One past the end may be pointed at, and a constant offset is judged at once.
; CHECK-NOT: @metal.check
; CHECK: store i32 2
; CHECK-NEXT: call void @metal.check(i32 1, i1 true, i64 16, i64 16)
; CHECK-NEXT: store i32 3
  %end = getelementptr [4 x i32], ptr %local, i64 0, i64 4
  %last = getelementptr i32, ptr %end, i64 -1
  %past = getelementptr i32, ptr %local, i64 4
  store i32 2, ptr %last
  store i32 3, ptr %past

; Of a threadgroup array, only the inner index needs a check here.
; CHECK-NOT: @metal.check
; CHECK: call i8 @metal.check.i8(i32 2, i1 {{.*}}, i64 %i, i64 8)
; CHECK: %cell_value = load
; CHECK-NEXT: @metal.tainted
  %row = getelementptr [9 x [8 x i32]], ptr addrspace(3) @tile, i64 0, i64 %i
  %cell = getelementptr [8 x i32], ptr addrspace(3) %row, i64 0, i64 %i
  %cell_value = load i32, ptr addrspace(3) %cell

; The array that ends a buffer's struct can run on.
; CHECK-NOT: @metal.check
; CHECK: %tail_value = load
  %tail = getelementptr %Block, ptr addrspace(1) %block, i32 0, i32 1
  %in_tail = getelementptr [1 x float], ptr addrspace(1) %tail, i64 0, i64 %i
  %tail_value = load float, ptr addrspace(1) %in_tail

; CHECK: call i8 @metal.check.i8(i32 3, i1 {{.*}}, i64 %i, i64 2)
; CHECK: %component = extractelement
  %component = extractelement <2 x i32> <i32 5, i32 6>, i64 %i
  ret void
}

declare i64 @index()

; CHECK: !{i32 9, i32 65, i32 0, {{.*}} !"local"}
; CHECK: !{i32 10, i32 65, i32 4, {{.*}} !"local"}
; CHECK: !{i32 9, i32 0, i32 0, {{.*}} !"tile"}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!1}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !2, emissionKind: FullDebug)
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = !DIFile(filename: "a.metal", directory: "", source: "first\0D\0Asecond\0Athird")
!3 = distinct !DISubprogram(name: "k", file: !2, unit: !0, spFlags: DISPFlagDefinition)
!4 = !DILocation(line: 2, column: 5, scope: !3)
!5 = !DILocalVariable(name: "local", scope: !3, type: !DIBasicType(name: "int", size: 32))
