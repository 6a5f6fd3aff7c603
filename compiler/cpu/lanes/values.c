// What each of the function's values has become.
#include "base/memory.h"
#include "cpu/lanes/program.h"

// How many members a vector, an array or a struct has. 0 for anything else.
static unsigned member_count(LLVMTypeRef type) {
  switch (LLVMGetTypeKind(type)) {
    case LLVMVectorTypeKind: return LLVMGetVectorSize(type);
    case LLVMArrayTypeKind: return (unsigned)LLVMGetArrayLength2(type);
    case LLVMStructTypeKind: return LLVMCountStructElementTypes(type);
    default: return 0;
  }
}

static LLVMTypeRef part_type(const gv_program_t* p, LLVMTypeRef scalar) {
  bool is_soft =
      gv_ir_is(scalar, LLVMBFloatTypeKind) || (gv_ir_is(scalar, LLVMHalfTypeKind) && !p->has_half);
  return is_soft ? p->ir->i16 : scalar;
}

static void add_constant_parts(const gv_program_t* p, LLVMValueRef constant, gv_parts_t* parts) {
  LLVMTypeRef type = LLVMTypeOf(constant);
  if (gv_ir_is(type, LLVMVectorTypeKind) || gv_ir_is(type, LLVMArrayTypeKind) ||
      gv_ir_is(type, LLVMStructTypeKind)) {
    for (unsigned i = 0; i < member_count(type); i++) {
      add_constant_parts(p, LLVMGetAggregateElement(constant, i), parts);
    }
  } else if (LLVMIsPoison(constant)) {
    gv_values_add(parts, LLVMGetUndef(part_type(p, type)));
  } else {
    gv_values_add(parts, LLVMConstBitCast(constant, part_type(p, type)));
  }
}

gv_types_t gv_part_types(const gv_program_t* p, LLVMTypeRef type) {
  gv_parts_t parts = {0};
  if (type != p->ir->none) add_constant_parts(p, LLVMGetUndef(type), &parts);
  gv_types_t types = {gv_ir_allocate(parts.count, sizeof(LLVMTypeRef)), parts.count};
  for (size_t i = 0; i < parts.count; i++) types.items[i] = LLVMTypeOf(parts.items[i]);
  return types;
}

LLVMTypeRef gv_wide_type(LLVMTypeRef type) { return LLVMVectorType(type, GV_LANES); }
bool gv_is_wide(LLVMValueRef part) { return gv_ir_is(LLVMTypeOf(part), LLVMVectorTypeKind); }

bool gv_is_uniform(const gv_program_t* p, LLVMValueRef value) {
  return gv_lane_plan_shape(p->plan, value).kind == GV_UNIFORM;
}

gv_written_t* gv_written(gv_program_t* p, LLVMValueRef value) {
  gv_written_t* written = gv_table_get(&p->values, value);
  if (!written) gv_table_put(&p->values, value, written = gv_ir_allocate(1, sizeof *written));
  return written;
}

void gv_define(gv_program_t* p, LLVMValueRef value, gv_parts_t parts) {
  gv_parts_t kept = {0};
  GV_EACH (part, parts) gv_values_add(&kept, gv_is_uniform(p, value) ? part : gv_widen(p, part));
  gv_written(p, value)->parts = kept;
}

gv_parts_t gv_parts(gv_program_t* p, LLVMValueRef value) {
  gv_parts_t parts = {0};
  if (LLVMIsAConstant(value)) {
    add_constant_parts(p, value, &parts);
  } else if (gv_lane_plan_shape(p->plan, value).kind == GV_LINEAR) {
    gv_values_add(&parts, gv_line_lanes(p, value));
  } else {
    GV_EACH (part, gv_written(p, value)->parts) gv_values_add(&parts, part);
  }
  return parts;
}

LLVMValueRef gv_widen(gv_program_t* p, LLVMValueRef part) {
  return gv_is_wide(part) ? part : gv_ir_splat(p->ir, part, GV_LANES);
}

gv_parts_t gv_wide_parts(gv_program_t* p, LLVMValueRef value) {
  gv_parts_t parts = gv_parts(p, value);
  for (size_t i = 0; i < parts.count; i++) parts.items[i] = gv_widen(p, parts.items[i]);
  return parts;
}

LLVMValueRef gv_scalar(gv_program_t* p, LLVMValueRef value) { return gv_parts(p, value).items[0]; }
LLVMValueRef gv_wide(gv_program_t* p, LLVMValueRef value) {
  // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): every value has a part.
  return gv_wide_parts(p, value).items[0];
}

gv_parts_t gv_unpack(gv_program_t* p, LLVMValueRef packed, size_t count) {
  gv_parts_t parts = {0};
  for (unsigned i = 0; i < count; i++) {
    gv_values_add(&parts, gv_ir_is(LLVMTypeOf(packed), LLVMStructTypeKind)
                              ? LLVMBuildExtractValue(p->ir->b, packed, i, "")
                              : packed);
  }
  return parts;
}

static unsigned bits_of(const gv_program_t* p, LLVMTypeRef type) {
  return (unsigned)LLVMSizeOfTypeInBits(p->ir->layout, gv_ir_scalar_type(type));
}

static LLVMTypeRef integer_like(const gv_program_t* p, LLVMValueRef part, unsigned bits) {
  return gv_ir_type_like(LLVMTypeOf(part), LLVMIntTypeInContext(p->ir->context, bits));
}

static LLVMValueRef reinterpret(gv_program_t* p, LLVMValueRef part, LLVMTypeRef type) {
  if (LLVMTypeOf(part) == type) return part;
  if (gv_ir_is(gv_ir_scalar_type(type), LLVMPointerTypeKind)) {
    return LLVMBuildIntToPtr(p->ir->b, part, type, "");
  }
  if (gv_ir_is(gv_ir_scalar_type(LLVMTypeOf(part)), LLVMPointerTypeKind)) {
    return LLVMBuildPtrToInt(p->ir->b, part, type, "");
  }
  return LLVMBuildBitCast(p->ir->b, part, type, "");
}

// `bits` bits of the parts, from bit `start`.
static LLVMValueRef take_bits(gv_program_t* p, gv_parts_t parts, unsigned start, unsigned bits) {
  gv_ir_t* ir = p->ir;
  LLVMValueRef result = NULL;
  unsigned at = 0;
  GV_EACH (part, parts) {
    unsigned size = bits_of(p, LLVMTypeOf(part)), from = at;
    at += size;
    if (at <= start || from >= start + bits) continue;
    LLVMValueRef piece = reinterpret(p, part, integer_like(p, part, size));
    if (from < start) piece = gv_ir_apply(ir, LLVMLShr, piece, start - from);
    piece = LLVMBuildIntCast2(ir->b, piece, integer_like(p, part, bits), false, "");
    if (from > start) piece = gv_ir_apply(ir, LLVMShl, piece, from - start);
    result = result ? LLVMBuildOr(ir->b, result, piece, "") : piece;
  }
  return result;
}

gv_parts_t gv_regroup(gv_program_t* p, gv_parts_t parts, gv_types_t types) {
  gv_parts_t result = {0};
  unsigned start = 0;
  for (size_t i = 0; i < types.count; i++) {
    LLVMTypeRef type = gv_ir_type_like(LLVMTypeOf(parts.items[0]), types.items[i]);
    bool is_same =
        i < parts.count && types.count == parts.count && LLVMTypeOf(parts.items[i]) == type;
    gv_values_add(&result,
                  is_same ? parts.items[i]
                          : reinterpret(p, take_bits(p, parts, start, bits_of(p, type)), type));
    start += bits_of(p, type);
  }
  return result;
}
