; The value reaches its use in a register, even through a reference, and a copy stays in memory.
; RUN: --debug keep-variables

; CHECK: [[SHOWN:%.*]] = alloca i32
; CHECK: #dbg_declare(ptr [[SHOWN]]
; CHECK: store i32 %x, ptr [[SHOWN]]
; CHECK: ret i32 %x
define i32 @kernel(i32 %x) !dbg !3 {
  %v = alloca i32
  %reference = alloca ptr
    #dbg_declare(ptr %v, !4, !DIExpression(), !DILocation(line: 1, scope: !3))
  store ptr %v, ptr %reference
  %p = load ptr, ptr %reference
  store i32 %x, ptr %p
  %r = load i32, ptr %v
  ret i32 %r
}

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "k.metal", directory: "")
!3 = distinct !DISubprogram(name: "k", file: !2, unit: !1, spFlags: DISPFlagDefinition)
!4 = !DILocalVariable(name: "v", scope: !3, type: !DIBasicType(name: "int", size: 32))
