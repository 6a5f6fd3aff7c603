; RUN: sanitize-accesses

; The variable's site is the first. The two writes share one, and the two barriers do not.
; CHECK: @galvan_sites = constant {{.*}} { i32 5, i32 1,
; CHECK-SAME: c"tile\00", [8 x i8] c"a.metal\00", [7 x i8] c"second\00"
; CHECK: call void @metal.check(i32 1,
; CHECK: call void @metal.check(i32 0,
; CHECK-COUNT-2: call void @metal.check(i32 2,
; CHECK: call void @metal.check(i32 3,
; CHECK: call void @metal.check(i32 4,
; CHECK-NOT: call void @metal.check
; CHECK-NOT: load
; CHECK-NOT: !DILocation

@tile = internal addrspace(3) global i32 undef, !metal.name !{!"tile"}

define void @kernel() !dbg !3 {
  store i32 1, ptr addrspace(3) @tile, !dbg !4
  store i32 2, ptr addrspace(3) @tile, !dbg !4
  call void @metal.barrier(i32 2), !dbg !4
  call void @metal.barrier(i32 2), !dbg !4
  %unused = load i32, ptr addrspace(3) @tile, !dbg !4
  ret void
}

declare void @metal.barrier(i32)

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!1}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !2, emissionKind: FullDebug)
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = !DIFile(filename: "a.metal", directory: "", source: "first\0D\0Asecond\0Athird")
!3 = distinct !DISubprogram(name: "k", file: !2, unit: !0, spFlags: DISPFlagDefinition)
!4 = !DILocation(line: 2, column: 5, scope: !3)
