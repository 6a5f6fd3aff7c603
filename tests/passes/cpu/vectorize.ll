; RUN: --processor=x86-64-v4 vectorize function(mem2reg,instsimplify,adce)

@data = global [4096 x i32] zeroinitializer
@tile = addrspace(3) global [256 x i32] undef

; A loop that all lanes take alike keeps a scalar counter and has no mask of its own.
; CHECK-LABEL: @uniform_loop.lanes
; CHECK-NOT: phi <32 x i1>
; CHECK: phi i32
; CHECK-NOT: phi <32 x i1>
; CHECK: ret
define void @uniform_loop() {
start:
  br label %loop
loop:
  %i = phi i32 [0, %start], [%next, %loop]
  store i32 %i, ptr @data
  %next = add i32 %i, 1
  %c = icmp ult i32 %next, 10
  br i1 %c, label %loop, label %end
end:
  ret void
}

; A branch that lanes take differently is skipped if none takes it, and its phi is a select.
; CHECK-LABEL: @branch.lanes
; CHECK: [[TAKEN:%.*]] = and <32 x i1>
; CHECK: [[BITS:%.*]] = bitcast <32 x i1> [[TAKEN]] to i32
; CHECK-NEXT: icmp eq i32 [[BITS]], 0
; CHECK: [[X:%.*]] = load i32, ptr @data
; CHECK: select <32 x i1> [[TAKEN]]
define i32 @branch(i1 %c, i32 %y) {
start:
  br i1 %c, label %some, label %end
some:
  %x = load i32, ptr @data
  br label %end
end:
  %r = phi i32 [%y, %start], [%x, %some]
  ret i32 %r
}

; CHECK-LABEL: @neighbours.lanes
; CHECK-COUNT-2: @llvm.masked.load.v16i32
; CHECK-NOT: {{gather|call void %}}
; CHECK: ret
define i32 @neighbours() {
  %lane = call i32 @metal.input.thread_index_in_simdgroup()
  %index = zext i32 %lane to i64
  %bytes = mul i64 %index, 4
  %p = getelementptr i8, ptr @data, i64 %bytes
  %r = load i32, ptr %p
  ret i32 %r
}

; An index that may wrap round is checked, and the driver gathers if it does.
; CHECK-LABEL: @may_wrap.lanes
; CHECK: icmp ule i32 %{{.*}}, -32
; CHECK: @llvm.masked.load.v16i32
; CHECK: call void %{{.*}}, i32 4, i32 1)
define i32 @may_wrap() {
  %lane = call i32 @metal.input.thread_index_in_simdgroup()
  %first = load i32, ptr @data
  %sum = add i32 %first, %lane
  %index = zext i32 %sum to i64
  %bytes = mul i64 %index, 4
  %p = getelementptr i8, ptr @data, i64 %bytes
  %r = load i32, ptr %p
  ret i32 %r
}

; CHECK-LABEL: @anywhere.lanes
; CHECK-COUNT-32: load i32, ptr
define i32 @anywhere(ptr %p) {
  %r = load i32, ptr %p
  ret i32 %r
}

; CHECK-LABEL: @short_vectors.lanes
; CHECK-COUNT-16: load <16 x i32>
; CHECK-NOT: load <16 x i32>
; CHECK: ret
define <4 x i32> @short_vectors() {
  %lane = call i32 @metal.input.thread_index_in_simdgroup()
  %index = zext i32 %lane to i64
  %bytes = mul i64 %index, 16
  %p = getelementptr i8, ptr @data, i64 %bytes
  %r = load <4 x i32>, ptr %p
  ret <4 x i32> %r
}

; CHECK-LABEL: @nearby.lanes
; CHECK-COUNT-2: @llvm.x86.avx512.vpermi2var.d.512
define i32 @nearby(i64 %bytes) {
  %p = getelementptr i8, ptr addrspace(3) @tile, i64 %bytes
  %r = load i32, ptr addrspace(3) %p
  ret i32 %r
}

; CHECK-LABEL: @fixed_shuffle.lanes
; CHECK: select <32 x i1> {{.*}} zeroinitializer
; CHECK-NEXT: shufflevector {{.*}} <i32 1, i32 0, i32 3, i32 2,
define i32 @fixed_shuffle(i32 %x) {
  %lane = call i32 @metal.input.thread_index_in_simdgroup()
  %other = xor i32 %lane, 1
  %r = call i32 @metal.shuffle(i32 %x, i32 %other)
  ret i32 %r
}

declare i32 @metal.input.thread_index_in_simdgroup()
declare i32 @metal.shuffle(i32, i32)
