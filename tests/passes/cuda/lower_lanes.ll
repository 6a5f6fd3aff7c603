; RUN: --processor=sm_90 lower-lanes
; RUN OLD: --processor=sm_75 lower-lanes

; CHECK-LABEL: @whole
; CHECK-COUNT-5: @llvm.nvvm.shfl.sync.bfly
; CHECK-NOT: br
; CHECK: ret
define float @whole(float %x) {
  %sum = call float @cuda.masked.reduce.add.f32(float %x, i32 32, i32 -1)
  ret float %sum
}

; CHECK-LABEL: @some
; CHECK-NEXT: @llvm.nvvm.redux.sync.add(i32 %x, i32 %mask)
; OLD-LABEL: @some
; OLD: icmp eq i32 %mask, -1
; OLD: @llvm.nvvm.shfl.sync.idx.i32(i32 %mask,
define i32 @some(i32 %x, i32 %mask) {
  %sum = call i32 @cuda.masked.reduce.add.i32(i32 %x, i32 32, i32 %mask)
  ret i32 %sum
}

; CHECK-LABEL: @inactive_lane
; CHECK: [[READ:%.*]] = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 %mask, i32 %x, i32 %lane,
; CHECK: select i1 {{.*}}, i32 [[READ]], i32 0
define i32 @inactive_lane(i32 %x, i32 %lane, i32 %mask) {
  %read = call i32 @cuda.masked.shuffle(i32 %x, i32 %lane, i32 %mask)
  ret i32 %read
}

declare float @cuda.masked.reduce.add.f32(float, i32, i32)
declare i32 @cuda.masked.reduce.add.i32(i32, i32, i32)
declare i32 @cuda.masked.shuffle(i32, i32, i32)
