; RUN: combine-atomics

@counter = addrspace(1) global i32 0

; CHECK-LABEL: @one_address
; CHECK: [[TOTAL:%.*]] = call i32 @metal.reduce.add.i32(i32 %x
; CHECK: atomicrmw add ptr addrspace(1) @counter, i32 [[TOTAL]]
; CHECK: @metal.scan.add.i32(i32 %x
define i32 @one_address(i32 %x) {
  %old = atomicrmw add ptr addrspace(1) @counter, i32 %x monotonic
  ret i32 %old
}

; CHECK-LABEL: @many_addresses
; CHECK-NEXT: atomicrmw add ptr addrspace(1) %p, i32 %x
define i32 @many_addresses(ptr addrspace(1) %p, i32 %x) {
  %old = atomicrmw add ptr addrspace(1) %p, i32 %x monotonic
  ret i32 %old
}
