; RUN: check-arithmetic
; RUN WRAP: --wrap check-arithmetic
; RUN FOLDED: --wrap check-arithmetic function(instsimplify)

; CHECK-LABEL: @signed(
; CHECK: [[LIMITED:%.*]] = call i32 @llvm.sadd.sat.i32(i32 %a, i32 %b)
; CHECK: [[OVER:%.*]] = icmp ne i32 [[LIMITED]]
; CHECK: call void @metal.check(i32 0, i1 [[OVER]], i64 0, i64 0)
; CHECK: %sum = add nsw
; CHECK: [[ZERO:%.*]] = icmp eq i32 %b, 0
; CHECK: call void @metal.check(i32 1, i1 [[ZERO]]
; CHECK: icmp eq i32 %a, -2147483648
; CHECK: call void @metal.check(i32 2,
; CHECK: %ratio = sdiv
; CHECK-NOT: @metal.check(
; CHECK: ret void
; WRAP: %ratio = sdiv
; WRAP-NEXT: @llvm.usub.sat.i32(i32 %a, i32 1)
; WRAP: %less = add
define void @signed(i32 %a, i32 %b) !dbg !3 {
  %sum = add nsw i32 %a, %b, !dbg !4
  %ratio = sdiv i32 %a, %b, !dbg !4
  %less = add i32 %a, -1, !dbg !4
  %half = sdiv i32 %a, 2, !dbg !4
  ret void
}

; Products on either side of each limit.
; FOLDED-LABEL: @products(
; FOLDED-COUNT-3: call void @metal.check(i32 {{[0-9]+}}, i1 false
; FOLDED-COUNT-3: call void @metal.check(i32 {{[0-9]+}}, i1 true
define void @products() !dbg !5 {
  %a = mul nsw i32 -65536, 32768, !dbg !6
  %b = mul nsw i64 3037000499, 3037000499, !dbg !6
  %c = mul i32 65535, 65537, !dbg !6
  %d = mul nsw i32 65536, 32768, !dbg !6
  %e = mul nsw i64 3037000500, 3037000500, !dbg !6
  %f = mul i32 65536, 65536, !dbg !6
  ret void
}

; CHECK-LABEL: @library(
; CHECK-NEXT: add nsw
define i32 @library(i32 %a) {
  %sum = add nsw i32 %a, %a
  ret i32 %sum
}

; CHECK: !"'int' in an addition"
; CHECK: !"'int' in a division"
; WRAP: !"'uint' in a subtraction"

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!1}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !2, emissionKind: FullDebug)
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = !DIFile(filename: "a.metal", directory: "", source: "first\0D\0Asecond\0Athird")
!3 = distinct !DISubprogram(name: "k", file: !2, unit: !0, spFlags: DISPFlagDefinition)
!4 = !DILocation(line: 2, column: 5, scope: !3)
!5 = distinct !DISubprogram(name: "products", file: !2, unit: !0, spFlags: DISPFlagDefinition)
!6 = !DILocation(line: 3, scope: !5)
