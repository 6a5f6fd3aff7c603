; RUN: relax-spins

; CHECK-LABEL: @waits
; CHECK: call void @metal.cpu.yield()
; CHECK-NEXT: br label %spin
define void @waits(ptr %flag) {
  br label %spin
spin:
  %is_set = load atomic i32, ptr %flag monotonic, align 4
  %c = icmp eq i32 %is_set, 0
  br i1 %c, label %spin, label %end
end:
  ret void
}

; CHECK-LABEL: @retries
; CHECK-NOT: yield
define void @retries(ptr %sum) {
start:
  br label %loop
loop:
  %old = phi i32 [0, %start], [%found, %loop]
  %new = mul i32 %old, 3
  %pair = cmpxchg ptr %sum, i32 %old, i32 %new monotonic monotonic
  %found = extractvalue {i32, i1} %pair, 0
  %is_done = extractvalue {i32, i1} %pair, 1
  br i1 %is_done, label %end, label %loop
end:
  ret void
}

; The release is now inside the loop.
; CHECK-LABEL: @locks
; CHECK: atomicrmw xchg
; CHECK: store atomic i32 0
; CHECK: [[RETRIES:%.*]] = phi i1
; CHECK-NEXT: br i1 [[RETRIES]]
; CHECK: br label %spin
; CHECK: store i32 2
define void @locks(ptr %lock, ptr %data) {
  br label %spin
spin:
  %old = atomicrmw xchg ptr %lock, i32 1 monotonic
  %c = icmp ne i32 %old, 0
  br i1 %c, label %spin, label %held
held:
  store i32 1, ptr %data
  store atomic i32 0, ptr %lock monotonic, align 4
  store i32 2, ptr %data
  ret void
}
