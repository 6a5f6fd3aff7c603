; RUN: read-bools

; CHECK: [[TRUTH:%.*]] = icmp ne i8 %byte, 0
; CHECK: store i8 %byte, ptr %to
; CHECK: ret i1 [[TRUTH]]
define i1 @copy(ptr %from, ptr %to) {
  %byte = load i8, ptr %from
  %bit = trunc i8 %byte to i1
  %copy = zext i1 %bit to i8
  store i8 %copy, ptr %to
  ret i1 %bit
}
