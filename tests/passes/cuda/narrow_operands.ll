; RUN: --processor=sm_90 narrow-operands

; CHECK: multiply.f16.f32(<2 x half> %a, <2 x float> %b,
; CHECK: [[PAIR:%.*]] = insertelement <2 x bfloat> {{.*}}, bfloat {{.*}}, i32 1
; CHECK: multiply.f32.bf16(<2 x float> %b, <2 x bfloat> [[PAIR]],
define <2 x float> @kernel(<2 x half> %a, <2 x float> %b, bfloat %x, i1 %inside) {
  %wide = fpext <2 x half> %a to <2 x float>
  %first = call <2 x float> @metal.matrix.multiply.f32.f32(<2 x float> %wide, <2 x float> %b, <2 x float> %b)
  %y = fpext bfloat %x to float
  %z = select i1 %inside, float %y, float 0.0
  %half = insertelement <2 x float> poison, float %y, i32 0
  %pair = insertelement <2 x float> %half, float %z, i32 1
  %second = call <2 x float> @metal.matrix.multiply.f32.f32(<2 x float> %b, <2 x float> %pair, <2 x float> %first)
  ret <2 x float> %second
}

declare <2 x float> @metal.matrix.multiply.f32.f32(<2 x float>, <2 x float>, <2 x float>)
