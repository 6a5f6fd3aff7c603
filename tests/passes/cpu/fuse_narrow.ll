; RUN: --processor=x86-64-v3 fuse-narrow

; CHECK-LABEL: @allowed(
; CHECK: [[PRODUCT:%.*]] = fmul float
; CHECK: [[SUM:%.*]] = fsub float {{%.*}}, [[PRODUCT]]
; CHECK: fptrunc float [[SUM]] to half
define half @allowed(half %a, half %b, half %c) {
  %product = fmul contract half %a, %b
  %sum = fsub contract half %c, %product
  ret half %sum
}

; CHECK-LABEL: @forbidden(
; CHECK-NOT: float
define half @forbidden(half %a, half %b, half %c) {
  %product = fmul half %a, %b
  %sum = fadd contract half %c, %product
  ret half %sum
}
