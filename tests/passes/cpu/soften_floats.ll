; RUN SOFT: --processor=x86-64 soften-floats
; RUN NATIVE: --processor=x86-64-v3 soften-floats

; Ties go to even: 1 + 2^-11, 1 + 3 * 2^-11, 65520 and 3 * 2^-25.
; SOFT-LABEL: @narrows
; SOFT-NEXT: ret <4 x half> <half 0xH3C00, half 0xH3C02, half 0xHFC00, half 0xH0002>
; NATIVE-LABEL: @narrows
; NATIVE-NEXT: fptrunc
define <4 x half> @narrows() {
  %r = fptrunc <4 x float> <float 1.00048828125, float 1.00146484375, float -65520.0, float 0x3E78000000000000> to <4 x half>
  ret <4 x half> %r
}

; SOFT-LABEL: @widens
; SOFT-NEXT: ret <3 x float> <float 0x3E70000000000000, float -2.0{{.*}}, float 0x7FF0000000000000>
define <3 x float> @widens() {
  %r = fpext <3 x half> <half 0xH0001, half 0xHC000, half 0xH7C00> to <3 x float>
  ret <3 x float> %r
}

; NATIVE-LABEL: @adds
; NATIVE: fadd float
; NATIVE-NOT: fptrunc
define bfloat @adds(bfloat %a, bfloat %b) {
  %r = fadd bfloat %a, %b
  ret bfloat %r
}

; NATIVE-LABEL: @copies
; NATIVE-NEXT: load volatile <2 x i16>
; NATIVE: store <2 x i16>
define void @copies(ptr %from, ptr %to) {
  %r = load volatile <2 x bfloat>, ptr %from
  store <2 x bfloat> %r, ptr %to
  ret void
}
