// Loads and stores of any type, as units. A uniform address needs one scalar access for each, and
// addresses.c moves the rest.
#include "cpu/lanes/access.h"
#include "passes/passes.h"

LLVMValueRef gv_load_at(gv_program_t* p, LLVMTypeRef type, LLVMValueRef base, int64_t offset) {
  LLVMValueRef address = gv_ir_offset(p->ir, base, gv_ir_i64(p->ir, offset));
  LLVMValueRef load = LLVMBuildLoad2(p->ir->b, type, address, "");
  LLVMSetAlignment(load, 1);
  return load;
}

LLVMValueRef gv_store_at(gv_program_t* p, LLVMValueRef value, LLVMValueRef base, int64_t offset) {
  LLVMValueRef address = gv_ir_offset(p->ir, base, gv_ir_i64(p->ir, offset));
  LLVMValueRef store = LLVMBuildStore(p->ir->b, value, address);
  LLVMSetAlignment(store, 1);
  return store;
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

static gv_parts_t move_once(const transfer_t* transfer, const gv_lane_access_t* access) {
  gv_program_t* p = transfer->p;
  LLVMValueRef address = gv_scalar(p, access->address);
  gv_parts_t units = {0};
  for (unsigned i = 0; i < access->count; i++) {
    int64_t offset = (int64_t)(access->start + (uint64_t)i * access->unit_size);
    if (access->stored.count) {
      keep_volatility(transfer,
                      gv_store_at(p, gv_of_last_lane(p, access->stored.items[i]), address, offset));
    } else {
      gv_values_add(&units, gv_load_at(p, access->unit, address, offset));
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
  access.is_texel = gv_ir_has_flag(transfer->instruction, GV_TEXEL_FLAG);
  if (transfer->stored.count) {
    access.stored = gv_regroup(p, (gv_parts_t){transfer->stored.items, parts.count}, units);
    transfer->stored.items += parts.count;
  }
  gv_parts_t loaded = is_uniform ? move_once(transfer, &access) : gv_move_lanes(p, &access);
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
