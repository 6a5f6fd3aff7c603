; RUN: --processor=sm_90 join-products
; RUN OLD: --processor=sm_75 join-products

; Four products: two rows of A, by two steps of the sum.
; CHECK: mma.sync.aligned.m16n8k16
; CHECK-NOT: {{mma.sync|call .*@metal.matrix.multiply}}
; OLD-COUNT-2: mma.sync.aligned.m16n8k8
; OLD-NOT: {{mma.sync|call .*@metal.matrix.multiply}}
define <2 x float> @kernel(<2 x half> %a, <2 x half> %b, <2 x half> %c, <2 x half> %d,
                           <2 x half> %x, <2 x half> %y, <2 x float> %zero) {
  %ax = call <2 x float> @metal.matrix.multiply.f16.f16(<2 x half> %a, <2 x half> %x, <2 x float> %zero)
  %cx = call <2 x float> @metal.matrix.multiply.f16.f16(<2 x half> %c, <2 x half> %x, <2 x float> %zero)
  %top = call <2 x float> @metal.matrix.multiply.f16.f16(<2 x half> %b, <2 x half> %y, <2 x float> %ax)
  %low = call <2 x float> @metal.matrix.multiply.f16.f16(<2 x half> %d, <2 x half> %y, <2 x float> %cx)
  %sum = fadd <2 x float> %top, %low
  ret <2 x float> %sum
}

declare <2 x float> @metal.matrix.multiply.f16.f16(<2 x half>, <2 x half>, <2 x float>)
