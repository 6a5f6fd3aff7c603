; RUN: lower-inputs

; CHECK: [[ORIGIN:%.*]] = load i32, {{.*}} !invariant.load
; CHECK-NEXT: [[Y:%.*]] = call range(i32 0, 1024) i32 @metal.input.cpu.position(i32 1)
; CHECK-NEXT: add i32 [[ORIGIN]], [[Y]]
; CHECK-NEXT: [[GROUP:%.*]] = call range(i32 0, 32) i32 @metal.input.cpu.simdgroup()
; CHECK-DAG: mul i32 [[GROUP]], 32
; CHECK-DAG: call range(i32 0, 32) i32 @metal.input.thread_index_in_simdgroup()
define i32 @kernel() {
  %y = call i32 @metal.input.thread_position_in_grid(i32 1)
  %i = call i32 @metal.input.thread_index_in_threadgroup()
  %r = xor i32 %y, %i
  ret i32 %r
}

declare i32 @metal.input.thread_position_in_grid(i32)
declare i32 @metal.input.thread_index_in_threadgroup()
