; RUN: --processor=sm_90 find-masks lower-offers

; CHECK: [[ALL:%.*]] = call i32 @cuda.all_lanes()
; CHECK: [[LANE:%.*]] = freeze i32 7
; CHECK: [[READ:%.*]] = call i32 @cuda.masked.shuffle(i32 %x, i32 [[LANE]], i32 [[ALL]])
; CHECK: some:
; CHECK-NEXT: store i32 [[READ]]
; CHECK-NOT: call {{.*}}offer
define void @kernel(ptr addrspace(1) %o) {
  %x = call i32 @metal.input.thread_index_in_simdgroup()
  %offer = call i32 @metal.offer(i32 %x)
  %is_low = icmp ult i32 %x, 5
  br i1 %is_low, label %some, label %end
some:
  %read = call i32 @metal.shuffle_offered(i32 %offer, i32 7)
  store i32 %read, ptr addrspace(1) %o
  br label %end
end:
  ret void
}

declare i32 @metal.input.thread_index_in_simdgroup()
declare i32 @metal.offer(i32)
declare i32 @metal.shuffle_offered(i32, i32)
