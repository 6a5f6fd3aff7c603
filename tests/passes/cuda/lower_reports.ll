; RUN: --processor=sm_90 lower-reports

; CHECK: call i64 @cuda.reports()
; CHECK: atomicrmw add
; CHECK: call i64 @cuda.command()
; CHECK: "exit;"
; CHECK-NOT: call {{.*}}{{@metal.report|trap}}
define void @kernel(ptr %record) {
  call void @metal.report(ptr %record, i32 24)
  call void @metal.trap()
  ret void
}

declare void @metal.report(ptr, i32)
declare void @metal.trap()
