; RUN: --processor=sm_90 find-tiles

; The first pair is in Apple's layout, with rows of 16. The second is in lane order, which is no tile.
; CHECK: [[TILE:%.*]] = call <2 x half> @metal.matrix.load.f16.p3({{.*}}, i64 16, i1 false)
; CHECK: multiply.f16.f16(<2 x half> [[TILE]], <2 x half> %other,
define <2 x float> @kernel(ptr addrspace(3) align 16 %p) {
  %lane = call i32 @metal.input.thread_index_in_simdgroup()
  %b0 = and i32 %lane, 1
  %b12 = and i32 %lane, 6
  %b3 = and i32 %lane, 8
  %b4 = and i32 %lane, 16
  %x0 = shl i32 %b0, 1
  %x12 = shl i32 %b12, 3
  %x3 = lshr i32 %b3, 1
  %x4 = shl i32 %b4, 2
  %row = add i32 %x12, %x4
  %column = add i32 %x0, %x3
  %index = add i32 %row, %column
  %at = getelementptr half, ptr addrspace(3) %p, i32 %index
  %pair = load <2 x half>, ptr addrspace(3) %at
  %elsewhere = getelementptr <2 x half>, ptr addrspace(3) %p, i32 %lane
  %other = load <2 x half>, ptr addrspace(3) %elsewhere
  %sum = call <2 x float> @metal.matrix.multiply.f16.f16(<2 x half> %pair, <2 x half> %other, <2 x float> zeroinitializer)
  ret <2 x float> %sum
}

declare i32 @metal.input.thread_index_in_simdgroup()
declare <2 x float> @metal.matrix.multiply.f16.f16(<2 x half>, <2 x half>, <2 x float>)
