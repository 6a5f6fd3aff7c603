; Kernels in the form of Apple's AIR.
target triple = "air64_v26-apple-macosx14.0.0"

%Pair = type { float, [2 x i16] }

@step.MTL_FC_INIT_3_i = internal addrspace(2) externally_initialized constant i32 undef, section "air.fc_initializer"
@step = internal addrspace(2) global i32 undef
@_ZZ5countE5total = internal addrspace(3) global i32 undef, align 4
; Linear, in pixels, and clamped to the edge.
@__air_sampler_state = internal addrspace(2) constant i64 -9188470239253722551
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @start, ptr null }]

define internal void @start() section "air.static_init" {
  %given = load i32, ptr addrspace(2) @step.MTL_FC_INIT_3_i
  %least = call i32 @air.max.s.i32(i32 %given, i32 -2)
  store i32 %least, ptr addrspace(2) @step
  ret void
}

; o[i] = sqrt(pair.scale) * (i * max(step, -2) + pair.offsets[1])
define void @ramp(ptr addrspace(1) %o, ptr addrspace(2) %pair, i32 %i) !dbg !53 {
  %step = load i32, ptr addrspace(2) @step
  %at = getelementptr %Pair, ptr addrspace(2) %pair, i64 0, i32 1, i64 1
  %short = load i16, ptr addrspace(2) %at
  %offset = sext i16 %short to i32
  %product = mul nsw i32 %i, %step
  %sum = add nsw i32 %product, %offset
  %real = call float @air.convert.f.f32.s.i32(i32 %sum)
  %scale = load float, ptr addrspace(2) %pair
  %root = call float @air.sqrt.f32(float %scale)
  %value = fmul fast float %real, %root
  %to = getelementptr float, ptr addrspace(1) %o, i32 %i
  store float %value, ptr addrspace(1) %to, !dbg !54
  ret void
}

; Adds up the threads' positions, and swaps the sum for the 7 in o[0].
define void @count(ptr addrspace(1) %o, i32 %i) {
  %expected = alloca i32
  call void @air.atomic.local.store.i32(ptr addrspace(3) @_ZZ5countE5total, i32 0, i32 0, i32 1, i1 true)
  call void @air.wg.barrier(i32 2, i32 1)
  %next = call i32 @air.simd_shuffle_xor.u.i32(i32 %i, i16 1)
  %old = call i32 @air.atomic.local.add.u.i32(ptr addrspace(3) @_ZZ5countE5total, i32 %next, i32 0, i32 1, i1 true)
  call void @air.wg.barrier(i32 2, i32 1)
  %total = call i32 @air.atomic.local.load.i32(ptr addrspace(3) @_ZZ5countE5total, i32 0, i32 1, i1 true)
  store i32 7, ptr %expected
  %found = call i32 @air.atomic.global.cmpxchg.weak.i32(ptr addrspace(1) %o, ptr %expected, i32 %total, i32 0, i32 0, i32 2, i1 true)
  ret void
}

; o = o * transposed(o) + 1, for an 8x8 matrix.
define void @square(ptr addrspace(1) %o) {
  %a = call <64 x float> @air.simdgroup_matrix_8x8_load.v64f32.p1f32(ptr addrspace(1) %o, i64 8, <2 x i64> zeroinitializer, i1 false)
  %b = call <64 x float> @air.simdgroup_matrix_8x8_load.v64f32.p1f32(ptr addrspace(1) %o, i64 8, <2 x i64> zeroinitializer, i1 true)
  %ones = call <64 x float> @air.simdgroup_matrix_8x8_init_filled.v64f32.f32(float 1.0)
  %c = call <64 x float> @air.simdgroup_matrix_8x8_multiply_accumulate.v64f32.v64f32.v64f32.v64f32(<64 x float> %a, <64 x float> %b, <64 x float> %ones)
  call void @air.simdgroup_matrix_8x8_store.v64f32.p1f32(<64 x float> %c, ptr addrspace(1) %o, i64 8, <2 x i64> zeroinitializer, i1 false)
  ret void
}

; The texel, plus the mean of it and the next by a constant sampler, plus the same place by a given
; sampler, plus the width.
define void @filter(ptr addrspace(1) %source, ptr addrspace(1) %target, ptr addrspace(2) %given, <2 x i32> %at) {
  %reader = call ptr addrspace(2) @air.get_read_sampler()
  %read = call { <4 x float>, i8 } @air.read_texture_2d.v4f32(ptr addrspace(1) %source, ptr addrspace(2) %reader, <2 x i32> %at, <2 x i32> zeroinitializer, i32 0, i32 0)
  %corner = call <2 x float> @air.convert.f.v2f32.u.v2i32(<2 x i32> %at)
  %edge = fadd <2 x float> %corner, <float 1.0, float 0.5>
  %mean = call { <4 x float>, i8 } @air.sample_texture_2d.v4f32(ptr addrspace(1) %source, ptr addrspace(2) @__air_sampler_state, <2 x float> %edge, i1 true, <2 x i32> zeroinitializer, i1 false, float 0.0, float 0.0, i32 0)
  %other = call { <4 x float>, i8 } @air.sample_texture_2d.v4f32(ptr addrspace(1) %source, ptr addrspace(2) %given, <2 x float> <float 0.875, float 0.5>, i1 true, <2 x i32> zeroinitializer, i1 false, float 0.0, float 0.0, i32 0)
  %width = call i32 @air.get_width_texture_2d(ptr addrspace(1) %source, i32 0)
  %real = call float @air.convert.f.f32.s.i32(i32 %width)
  %widths = insertelement <4 x float> zeroinitializer, float %real, i64 0
  %first = extractvalue { <4 x float>, i8 } %read, 0
  %second = extractvalue { <4 x float>, i8 } %mean, 0
  %third = extractvalue { <4 x float>, i8 } %other, 0
  %two = fadd <4 x float> %first, %second
  %three = fadd <4 x float> %two, %third
  %all = fadd <4 x float> %three, %widths
  call void @air.write_texture_2d.v4f32(ptr addrspace(1) %target, <2 x i32> %at, <4 x float> %all, i32 0, i32 2)
  ret void
}

define void @novel(ptr addrspace(1) %o) {
  %value = call float @air.frobnicate.f32(float 1.0)
  store float %value, ptr addrspace(1) %o
  ret void
}

define <4 x float> @paint() {
  ret <4 x float> zeroinitializer
}

declare i32 @air.max.s.i32(i32, i32)
declare float @air.sqrt.f32(float)
declare float @air.frobnicate.f32(float)
declare float @air.convert.f.f32.s.i32(i32)
declare <2 x float> @air.convert.f.v2f32.u.v2i32(<2 x i32>)
declare void @air.wg.barrier(i32, i32)
declare i32 @air.simd_shuffle_xor.u.i32(i32, i16)
declare void @air.atomic.local.store.i32(ptr addrspace(3), i32, i32, i32, i1)
declare i32 @air.atomic.local.load.i32(ptr addrspace(3), i32, i32, i1)
declare i32 @air.atomic.local.add.u.i32(ptr addrspace(3), i32, i32, i32, i1)
declare i32 @air.atomic.global.cmpxchg.weak.i32(ptr addrspace(1), ptr, i32, i32, i32, i32, i1)
declare <64 x float> @air.simdgroup_matrix_8x8_load.v64f32.p1f32(ptr addrspace(1), i64, <2 x i64>, i1)
declare <64 x float> @air.simdgroup_matrix_8x8_init_filled.v64f32.f32(float)
declare <64 x float> @air.simdgroup_matrix_8x8_multiply_accumulate.v64f32.v64f32.v64f32.v64f32(<64 x float>, <64 x float>, <64 x float>)
declare void @air.simdgroup_matrix_8x8_store.v64f32.p1f32(<64 x float>, ptr addrspace(1), i64, <2 x i64>, i1)
declare ptr addrspace(2) @air.get_read_sampler()
declare i32 @air.get_width_texture_2d(ptr addrspace(1), i32)
declare { <4 x float>, i8 } @air.read_texture_2d.v4f32(ptr addrspace(1), ptr addrspace(2), <2 x i32>, <2 x i32>, i32, i32)
declare { <4 x float>, i8 } @air.sample_texture_2d.v4f32(ptr addrspace(1), ptr addrspace(2), <2 x float>, i1, <2 x i32>, i1, float, float, i32)
declare void @air.write_texture_2d.v4f32(ptr addrspace(1), <2 x i32>, <4 x float>, i32, i32)

!air.version = !{!0}
!air.kernel = !{!1, !2, !3, !4, !5}
!air.fragment = !{!6}
!air.function_constants = !{!7}
!llvm.dbg.cu = !{!50}
!llvm.module.flags = !{!52}

!0 = !{i32 2, i32 6, i32 0}
!1 = !{ptr @ramp, !{}, !{!10, !11, !12}}
!2 = !{ptr @count, !{}, !{!13, !12}}
!3 = !{ptr @square, !{}, !{!10}, !{!"air.max_work_group_size", i32 32}}
!4 = !{ptr @filter, !{}, !{!14, !15, !16, !12}}
!5 = !{ptr @novel, !{}, !{!10}}
!6 = !{ptr @paint, !{}, !{}}
!7 = !{ptr addrspace(2) @step.MTL_FC_INIT_3_i, !"int", !"step", i32 3, i1 true}

!10 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.arg_type_size", i32 4, !"air.arg_type_name", !"float", !"air.arg_name", !"o"}
!11 = !{i32 1, !"air.buffer", !"air.buffer_size", i32 8, !"air.location_index", i32 4, i32 1, !"air.read", !"air.struct_type_info", !20, !"air.arg_type_size", i32 8, !"air.arg_type_align_size", i32 4, !"air.arg_type_name", !"Pair", !"air.arg_name", !"pair"}
!12 = !{i32 2, !"air.thread_position_in_grid"}
!13 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.arg_type_size", i32 4, !"air.arg_type_name", !"uint", !"air.arg_name", !"o"}
!14 = !{i32 0, !"air.texture", !"air.location_index", i32 0, i32 1, !"air.sample", !"air.arg_type_name", !"texture2d<float, sample>", !"air.arg_name", !"source"}
!15 = !{i32 1, !"air.texture", !"air.location_index", i32 1, i32 1, !"air.write", !"air.arg_type_name", !"texture2d<float, write>", !"air.arg_name", !"target"}
!16 = !{i32 2, !"air.sampler", !"air.location_index", i32 0, i32 1, !"air.arg_type_name", !"sampler", !"air.arg_name", !"given"}
!20 = !{i32 0, i32 4, i32 0, !"float", !"scale", i32 4, i32 2, i32 2, !"short", !"offsets"}

!50 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !51, emissionKind: LineTablesOnly)
!51 = !DIFile(filename: "ramp.metal", directory: "")
!52 = !{i32 2, !"Debug Info Version", i32 3}
!53 = distinct !DISubprogram(name: "ramp", file: !51, line: 3, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !50)
!54 = !DILocation(line: 5, column: 8, scope: !53)
