// Loads and stores. None assumes any alignment.
//
// A uniform address needs one scalar access. Any other moves whole spans if it can, and otherwise
// gathers or scatters.
#include "cpu/lanes/access.h"
#include "passes/passes.h"

static LLVMValueRef load_at(gv_program_t* p, LLVMTypeRef type, LLVMValueRef base, uint64_t offset) {
  LLVMValueRef address = gv_ir_offset(p->ir, base, gv_ir_i64(p->ir, (int64_t)offset));
  LLVMValueRef load = LLVMBuildLoad2(p->ir->b, type, address, "");
  LLVMSetAlignment(load, 1);
  return load;
}

static LLVMValueRef store_at(gv_program_t* p, LLVMValueRef value, LLVMValueRef base,
                             uint64_t offset) {
  LLVMValueRef address = gv_ir_offset(p->ir, base, gv_ir_i64(p->ir, (int64_t)offset));
  LLVMValueRef store = LLVMBuildStore(p->ir->b, value, address);
  LLVMSetAlignment(store, 1);
  return store;
}

// Lanes with addresses of their own ---------------------------------------------------------------

// The driver's routine keeps the code small, for what is rare or has no instruction.
static gv_parts_t move_by_call(gv_program_t* p, const gv_lane_access_t* access,
                               LLVMValueRef addresses) {
  gv_ir_t* ir = p->ir;
  uint64_t row = (uint64_t)GV_LANES * access->unit_size;
  LLVMValueRef table = gv_scratch(p, 0, GV_LANES * sizeof(uint64_t));
  LLVMValueRef values = gv_scratch(p, 1, row * access->count);
  store_at(p, addresses, table, 0);
  gv_values_t arguments = GV_VALUES(values, table, gv_mask_bits(p, p->mask),
                                    gv_ir_i32(ir, access->unit_size), gv_ir_i32(ir, access->count));
  gv_parts_t units = {0};
  if (access->stored.count) {
    for (unsigned i = 0; i < access->count; i++)
      store_at(p, access->stored.items[i], values, i * row);
    GV_CALL_HOST(p, scatter, arguments);
  } else {
    GV_CALL_HOST(p, gather, arguments);
    for (unsigned i = 0; i < access->count; i++) {
      gv_values_add(&units, load_at(p, gv_wide_type(access->unit), values, i * row));
    }
  }
  return units;
}

static gv_parts_t move_each(gv_program_t* p, const gv_lane_access_t* access, bool is_rare) {
  gv_ir_t* ir = p->ir;
  LLVMValueRef addresses =
      gv_ir_offset(ir, gv_wide(p, access->address), gv_ir_i64(ir, (int64_t)access->start));
  if (is_rare || !p->has_avx512 || access->unit_size < 4 || access->count > 1) {
    return move_by_call(p, access, addresses);
  }
  if (access->stored.count) {
    gv_ir_intrinsic(ir, "llvm.masked.scatter", ir->none,
                    GV_VALUES(access->stored.items[0], addresses, p->mask));
    return GV_NO_VALUES;
  }
  LLVMTypeRef type = gv_wide_type(access->unit);
  gv_values_t operands = GV_VALUES(addresses, p->mask, LLVMConstNull(type));
  return gv_unpack(p, gv_ir_intrinsic(ir, "llvm.masked.gather", type, operands), 1);
}

static gv_parts_t move(gv_program_t* p, const gv_lane_access_t* access) {
  LLVMBuilderRef b = p->ir->b;
  LLVMValueRef spans_apply = gv_spans_apply(p, access);
  if (!spans_apply || LLVMIsNull(spans_apply)) return move_each(p, access, false);
  if (LLVMIsAConstantInt(spans_apply)) return gv_move_spans(p, access);

  LLVMBasicBlockRef after = gv_new_block(p), slow = gv_new_block(p), fast = gv_new_block(p);
  gv_expect_taken(p, LLVMBuildCondBr(b, spans_apply, fast, slow));
  gv_parts_t units[2];
  LLVMBasicBlockRef ends[2];
  for (int is_slow = 0; is_slow < 2; is_slow++) {
    LLVMPositionBuilderAtEnd(b, is_slow ? slow : fast);
    units[is_slow] = is_slow ? move_each(p, access, true) : gv_move_spans(p, access);
    ends[is_slow] = LLVMGetInsertBlock(b);
    gv_end_if(p, after);
  }
  for (size_t i = 0; i < units[0].count; i++) {
    LLVMValueRef phi = LLVMBuildPhi(b, gv_wide_type(access->unit), "");
    LLVMAddIncoming(phi, (LLVMValueRef[]){units[0].items[i], units[1].items[i]}, ends, 2);
    units[0].items[i] = phi;
  }
  return units[0];
}

// Types -------------------------------------------------------------------------------------------

typedef struct transfer_t {
  gv_program_t* p;
  LLVMValueRef instruction;
  gv_parts_t stored;  // What is left to store.
  gv_parts_t loaded;
} transfer_t;

static void keep_volatility(const transfer_t* transfer, LLVMValueRef access) {
  LLVMValueRef source = transfer->instruction;
  LLVMSetVolatile(access, LLVMGetVolatile(source) && !gv_ir_has_flag(source, GV_LOCK_STEP_FLAG));
  if (gv_ir_has_flag(source, "invariant.load")) gv_ir_set_flag(access, "invariant.load");
}

static LLVMValueRef of_last_lane(gv_program_t* p, LLVMValueRef part) {
  gv_ir_t* ir = p->ir;
  if (!gv_is_wide(part)) return part;
  LLVMValueRef zeros = gv_ir_intrinsic(
      ir, "llvm.ctlz", ir->i32, GV_VALUES(gv_mask_bits(p, p->mask), gv_ir_constant(ir->i1, 1)));
  return LLVMBuildExtractElement(ir->b, part, gv_ir_apply(ir, LLVMXor, zeros, GV_LANES - 1), "");
}

static gv_parts_t move_once(const transfer_t* transfer, const gv_lane_access_t* access) {
  gv_program_t* p = transfer->p;
  LLVMValueRef address = gv_scalar(p, access->address);
  gv_parts_t units = {0};
  for (unsigned i = 0; i < access->count; i++) {
    uint64_t offset = access->start + (uint64_t)i * access->unit_size;
    if (access->stored.count) {
      keep_volatility(transfer,
                      store_at(p, of_last_lane(p, access->stored.items[i]), address, offset));
    } else {
      gv_values_add(&units, load_at(p, access->unit, address, offset));
      keep_volatility(transfer, units.items[i]);
    }
  }
  return units;
}

// Narrow parts move as words, which shuffle and gather better.
static gv_types_t units_for(gv_program_t* p, LLVMTypeRef type, gv_types_t parts, bool is_uniform) {
  uint64_t size = gv_ir_size(p->ir, type);
  uint64_t bits = LLVMSizeOfTypeInBits(p->ir->layout, parts.items[0]);
  bool is_whole = bits >= 8 && bits <= 64 && !(bits & (bits - 1));
  if (is_whole && (is_uniform || bits >= 32 || size % 4)) return parts;
  uint64_t unit_size = (size | 4) & -(size | 4);
  gv_types_t units = {gv_ir_allocate(size / unit_size, sizeof(LLVMTypeRef)), size / unit_size};
  for (size_t i = 0; i < units.count; i++) {
    units.items[i] = LLVMIntTypeInContext(p->ir->context, 8 * unit_size);
  }
  return units;
}

static void transfer_leaf(transfer_t* transfer, LLVMTypeRef type, uint64_t start) {
  gv_program_t* p = transfer->p;
  gv_lane_access_t access = {gv_ir_address(transfer->instruction), start};
  bool is_uniform = gv_is_uniform(p, access.address);
  gv_types_t parts = gv_part_types(p, type), units = units_for(p, type, parts, is_uniform);
  access.unit = units.items[0];
  access.unit_size = (unsigned)gv_ir_size(p->ir, access.unit);
  access.count = units.count;
  if (transfer->stored.count) {
    access.stored = gv_regroup(p, (gv_parts_t){transfer->stored.items, parts.count}, units);
    transfer->stored.items += parts.count;
  }
  gv_parts_t loaded = is_uniform ? move_once(transfer, &access) : move(p, &access);
  if (!loaded.count) return;
  GV_EACH (part, gv_regroup(p, loaded, parts)) gv_values_add(&transfer->loaded, part);
}

static void transfer_all(transfer_t* transfer, LLVMTypeRef type, uint64_t start) {
  LLVMTargetDataRef layout = transfer->p->ir->layout;
  if (gv_ir_is(type, LLVMStructTypeKind)) {
    for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++) {
      transfer_all(transfer, LLVMStructGetTypeAtIndex(type, i),
                   start + LLVMOffsetOfElement(layout, type, i));
    }
  } else if (gv_ir_is(type, LLVMArrayTypeKind)) {
    LLVMTypeRef element = LLVMGetElementType(type);
    for (uint64_t i = 0; i < LLVMGetArrayLength2(type); i++) {
      transfer_all(transfer, element, start + i * LLVMABISizeOfType(layout, element));
    }
  } else {
    transfer_leaf(transfer, type, start);
  }
}

gv_parts_t gv_write_load(gv_program_t* p, LLVMValueRef load) {
  transfer_t transfer = {p, load};
  transfer_all(&transfer, LLVMTypeOf(load), 0);
  return transfer.loaded;
}

void gv_write_store(gv_program_t* p, LLVMValueRef store) {
  LLVMValueRef value = LLVMGetOperand(store, 0);
  bool is_uniform = gv_is_uniform(p, gv_ir_address(store));
  transfer_t transfer = {p, store, is_uniform ? gv_parts(p, value) : gv_wide_parts(p, value)};
  transfer_all(&transfer, LLVMTypeOf(value), 0);
}
