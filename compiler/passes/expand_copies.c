// expand-copies: turns memcpy, memmove and memset into loads and stores.
//
//   llvm.memcpy(align 4 to, align 4 from, 24)  ->  load and store <4 x i32>, then <2 x i32>
//
// A long or variable length becomes a loop. Later passes then know only one kind of access.
#include "base/memory.h"
#include "ir/build.h"
#include "ir/loop.h"
#include "passes/passes.h"

enum { PIECE_UNITS = 4, MOST_PIECES = 8, WIDEST_UNIT = 4 };

typedef struct copy_t {
  gv_ir_t* ir;
  LLVMValueRef to, from, length;
  bool is_fill;  // `from` is a byte.
  unsigned unit;
  LLVMTypeRef unit_type;
} copy_t;

static unsigned alignment_of(LLVMValueRef call, unsigned operand) {
  LLVMAttributeRef attribute =
      LLVMGetCallSiteEnumAttribute(call, operand + 1, LLVMGetEnumAttributeKindForName("align", 5));
  return attribute ? (unsigned)LLVMGetEnumAttributeValue(attribute) : 1;
}

static unsigned unit_of(const copy_t* copy, LLVMValueRef call) {
  if (!LLVMIsAConstantInt(copy->length)) return 1;
  uint64_t bits = LLVMConstIntGetZExtValue(copy->length) | WIDEST_UNIT | alignment_of(call, 0);
  if (!copy->is_fill) bits |= alignment_of(call, 1);
  return (unsigned)(bits & -bits);
}

static LLVMValueRef read_piece(const copy_t* copy, LLVMValueRef offset, unsigned units) {
  gv_ir_t* ir = copy->ir;
  LLVMTypeRef type = units == 1 ? copy->unit_type : LLVMVectorType(copy->unit_type, units);
  if (copy->is_fill) {
    LLVMValueRef byte = LLVMBuildZExtOrBitCast(ir->b, copy->from, copy->unit_type, "");
    LLVMValueRef unit = gv_ir_apply(ir, LLVMMul, byte, 0x01010101);
    return units == 1 ? unit : gv_ir_splat(ir, unit, units);
  }
  LLVMValueRef load = LLVMBuildLoad2(ir->b, type, gv_ir_offset(ir, copy->from, offset), "");
  LLVMSetAlignment(load, copy->unit);
  return load;
}

static void write_piece(const copy_t* copy, LLVMValueRef offset, LLVMValueRef piece) {
  LLVMValueRef address = gv_ir_offset(copy->ir, copy->to, offset);
  LLVMSetAlignment(LLVMBuildStore(copy->ir->b, piece, address), copy->unit);
}

// Everything is read first, so the two may overlap.
static void copy_pieces(const copy_t* copy, unsigned units) {
  LLVMValueRef offsets[MOST_PIECES], pieces[MOST_PIECES];
  unsigned count = 0;
  for (unsigned done = 0; done < units; done += PIECE_UNITS, count++) {
    offsets[count] = gv_ir_i64(copy->ir, (int64_t)done * copy->unit);
    pieces[count] = read_piece(copy, offsets[count], GV_MIN(PIECE_UNITS, units - done));
  }
  for (unsigned i = 0; i < count; i++) write_piece(copy, offsets[i], pieces[i]);
}

static void copy_in_loop(const copy_t* copy, LLVMValueRef call) {
  gv_ir_t* ir = copy->ir;
  LLVMValueRef length = LLVMBuildZExtOrBitCast(ir->b, copy->length, ir->i64, "");
  LLVMValueRef offset = gv_ir_loop_before(ir, call, length, copy->unit);
  if (gv_ir_called(call, "llvm.memmove")) {
    LLVMValueRef is_up =
        LLVMBuildICmp(ir->b, LLVMIntUGT, LLVMBuildPtrToInt(ir->b, copy->to, ir->i64, ""),
                      LLVMBuildPtrToInt(ir->b, copy->from, ir->i64, ""), "");
    LLVMValueRef last = gv_ir_apply(ir, LLVMSub, length, copy->unit);
    offset = LLVMBuildSelect(ir->b, is_up, LLVMBuildSub(ir->b, last, offset, ""), offset, "");
  }
  write_piece(copy, offset, read_piece(copy, offset, 1));
}

void gv_pass_expand_copies(gv_ir_kernel_t* kernel) {
  gv_ir_t* ir = gv_ir_open(kernel->module);
  GV_EACH (call, gv_ir_calls(kernel->module, "llvm.mem")) {
    copy_t copy = {ir, LLVMGetOperand(call, 0), LLVMGetOperand(call, 1), LLVMGetOperand(call, 2),
                   gv_ir_called(call, "llvm.memset") != NULL};
    copy.unit = unit_of(&copy, call);
    copy.unit_type = LLVMIntTypeInContext(ir->context, 8 * copy.unit);
    uint64_t units = LLVMIsAConstantInt(copy.length)
                         ? LLVMConstIntGetZExtValue(copy.length) / copy.unit
                         : UINT64_MAX;
    gv_ir_before(ir, call);
    if (units <= (uint64_t)PIECE_UNITS * MOST_PIECES) {
      copy_pieces(&copy, (unsigned)units);
    } else {
      copy_in_loop(&copy, call);
    }
    gv_ir_replace(call, NULL);
  }
}
