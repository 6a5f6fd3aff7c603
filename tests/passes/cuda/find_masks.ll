; RUN: --processor=sm_90 find-masks

; CHECK-LABEL: @kernel
; CHECK: [[ALL:%.*]] = call i32 @cuda.all_lanes()
; CHECK: [[SOME:%.*]] = call i32 @cuda.vote(i32 [[ALL]], i1 %is_low)
; CHECK: low:
; CHECK-NEXT: @cuda.masked.ballot(i1 true, i32 [[SOME]])
; CHECK: loop:
; CHECK-NEXT: [[LEFT:%.*]] = phi i32 [ [[ALL]], %joined ], [ [[NEXT:%.*]], %loop ]
; CHECK: @cuda.masked.ballot(i1 true, i32 [[LEFT]])
; CHECK: [[NEXT]] = call i32 @cuda.vote(i32 [[LEFT]], i1 %goes_on)
; CHECK: end:
; CHECK-NEXT: @cuda.masked.ballot(i1 true, i32 [[ALL]])
define void @kernel() {
  %lane = call i32 @metal.input.thread_index_in_simdgroup()
  %is_low = icmp ult i32 %lane, 5
  br i1 %is_low, label %low, label %joined
low:
  call i32 @metal.ballot(i1 true)
  br label %joined
joined:
  br label %loop
loop:
  %turn = phi i32 [0, %joined], [%next, %loop]
  call i32 @metal.ballot(i1 true)
  %next = add i32 %turn, 1
  %goes_on = icmp ult i32 %turn, %lane
  br i1 %goes_on, label %loop, label %end
end:
  call i32 @metal.ballot(i1 true)
  ret void
}

; The block `otherwise` is reached in three ways, so the function is nested. Its arms keep their values.
; CHECK-LABEL: @free_arms
; CHECK: otherwise:
; CHECK-NEXT: %small = trunc
; CHECK: call void @cuda.masked.simd_barrier
; CHECK-NEXT: ret
define internal i16 @free_arms(i1 %a, i1 %b, i1 %c, i32 %x, <4 x i16> %v) {
  br i1 %a, label %second, label %otherwise
second:
  br i1 %b, label %third, label %otherwise
third:
  br i1 %c, label %otherwise, label %then
then:
  %part = extractelement <4 x i16> %v, i64 0
  br label %end
otherwise:
  %small = trunc i32 %x to i16
  call i32 @metal.ballot(i1 true)
  br label %end
end:
  %result = phi i16 [%part, %then], [%small, %otherwise]
  ret i16 %result
}

declare i32 @metal.input.thread_index_in_simdgroup()
declare i32 @metal.ballot(i1)
