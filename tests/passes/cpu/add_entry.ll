; RUN: add-entry globaldce

; CHECK-NOT: @kernel.lanes
; CHECK: define void @galvan_cpu_run(ptr {{.*}}, i32 {{.*}}, i32 {{.*}})
; CHECK: phi i32
; CHECK: [[LANES:%.*]] = lshr i32 -1,
; CHECK: store i32 [[LANES]]
; CHECK: "probe-stack"="inline-asm"
define void @kernel.lanes(ptr %shared, i32 %simdgroup, i32 %lanes) {
  store i32 %lanes, ptr %shared
  ret void
}
