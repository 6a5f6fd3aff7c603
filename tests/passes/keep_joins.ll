; RUN: keep-joins describe-operations function(simplifycfg)

; CHECK-NOT: switch
; CHECK: store volatile
; CHECK: call void @metal.rejoin()
; CHECK: load volatile
define void @kernel(ptr addrspace(3) %s, i32 %lane) {
  %is_first = icmp eq i32 %lane, 0
  br i1 %is_first, label %writes, label %between
writes:
  store volatile i32 1, ptr addrspace(3) %s
  br label %between
between:
  %is_second = icmp eq i32 %lane, 1
  br i1 %is_second, label %reads, label %end
reads:
  load volatile i32, ptr addrspace(3) %s
  br label %end
end:
  ret void
}
