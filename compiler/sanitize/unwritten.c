// mark-unwritten: taints each of the user's variables where it is declared, and each result.
//
//   float x;  ->  float x = metal.unwritten(description);
//
// Padding is left out, since a copy of a struct takes it along.
#include <llvm-c/DebugInfo.h>
#include <string.h>

#include "ir/debug.h"
#include "llvm/bridge.h"
#include "sanitize/taints.h"

enum { MOST_RUNS = 256 };

// Walks over a variable, and joins its members into runs of bytes.
typedef struct marker_t {
  gv_ir_t* ir;
  LLVMValueRef variable;
  LLVMValueRef byte;
  uint64_t start, end;
  unsigned run_count;
} marker_t;

static void end_run(marker_t* marker) {
  gv_ir_t* ir = marker->ir;
  if (marker->start == marker->end) return;
  marker->run_count++;
  LLVMBuildMemSet(ir->b, gv_ir_offset(ir, marker->variable, gv_ir_i64(ir, (int64_t)marker->start)),
                  marker->byte, gv_ir_i64(ir, (int64_t)(marker->end - marker->start)), 1);
}

static void add_bytes(marker_t* marker, uint64_t offset, uint64_t size) {
  if (offset != marker->end) {
    end_run(marker);
    marker->start = offset;
  }
  marker->end = offset + size;
}

// Clang writes out the padding that LLVM would not add. It is shorter than the alignment it gives.
static bool may_be_padding(const gv_ir_t* ir, LLVMTypeRef record, unsigned index) {
  LLVMTypeRef type = LLVMStructGetTypeAtIndex(record, index);
  bool are_bytes = gv_ir_is(type, LLVMArrayTypeKind) ? LLVMGetElementType(type) == ir->i8
                                                     : type == ir->i8 && LLVMIsPackedStruct(record);
  uint64_t size = LLVMABISizeOfType(ir->layout, type);
  uint64_t end = LLVMOffsetOfElement(ir->layout, record, index) + size;
  return are_bytes && (end & -end) > size;
}

static void add_members(marker_t* marker, LLVMTypeRef type, uint64_t offset) {
  const gv_ir_t* ir = marker->ir;
  if (gv_ir_is(type, LLVMArrayTypeKind)) {
    LLVMTypeRef element = LLVMGetElementType(type);
    uint64_t stride = LLVMABISizeOfType(ir->layout, element);
    for (uint64_t i = 0; stride && i < LLVMGetArrayLength2(type); i++) {
      if (marker->run_count > MOST_RUNS || i * stride > GV_LARGEST_EXTENT) return;
      add_members(marker, element, offset + i * stride);
    }
  } else if (!gv_ir_is(type, LLVMStructTypeKind)) {
    add_bytes(marker, offset, gv_ir_size(ir, type));
  } else if (LLVMGetStructName(type) && strncmp(LLVMGetStructName(type), "union.", 6) == 0) {
    add_bytes(marker, offset, 1);  // Its shortest member may have no more.
  } else {
    for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++) {
      if (may_be_padding(ir, type, i)) continue;
      add_members(marker, LLVMStructGetTypeAtIndex(type, i),
                  offset + LLVMOffsetOfElement(ir->layout, type, i));
    }
  }
}

static void mark(gv_ir_t* ir, LLVMValueRef variable, LLVMTypeRef type, gv_check_t check) {
  LLVMValueRef description = gv_check_describe(ir, check);
  if (gv_ir_is(type, LLVMStructTypeKind) || gv_ir_is(type, LLVMArrayTypeKind)) {
    marker_t marker = {ir, variable, gv_taints_unwritten(ir, ir->i8, description)};
    add_members(&marker, type, 0);
    end_run(&marker);
  } else {
    LLVMSetAlignment(LLVMBuildStore(ir->b, gv_taints_unwritten(ir, type, description), variable),
                     1);
  }
}

// The type of an alloca, or of the struct that an argument has room for. Otherwise NULL.
static LLVMTypeRef type_of_variable(LLVMValueRef function, LLVMValueRef variable) {
  if (LLVMIsAAllocaInst(variable)) return LLVMGetAllocatedType(variable);
  if (!LLVMCountParams(function) || variable != LLVMGetParam(function, 0)) return NULL;
  LLVMAttributeRef result =
      LLVMGetEnumAttributeAtIndex(function, 1, LLVMGetEnumAttributeKindForName("sret", 4));
  return result ? LLVMGetTypeAttributeValue(result) : NULL;
}

// Clang returns from one place, and gives what it finds in a variable of its own.
static void mark_result(gv_ir_t* ir, LLVMValueRef function, LLVMValueRef exit) {
  LLVMValueRef variable = LLVMCountParams(function) ? LLVMGetParam(function, 0) : NULL;
  if (LLVMGetNumOperands(exit)) variable = gv_ir_address(LLVMGetOperand(exit, 0));
  LLVMTypeRef type = variable ? type_of_variable(function, variable) : NULL;
  if (!type || gv_llvm_is_declared(variable)) return;
  gv_ir_after(ir, variable);
  LLVMSetCurrentDebugLocation2(ir->b, LLVMInstructionGetDebugLoc(exit));
  unsigned length;
  LLVMValueRef subprogram = LLVMMetadataAsValue(ir->context, LLVMGetSubprogram(function));
  LLVMValueRef name = LLVMGetOperand(subprogram, GV_FUNCTION_NAME);
  const char* text = name ? LLVMGetMDString(name, &length) : "";
  mark(ir, variable, type,
       (gv_check_t){GV_ON_UNWRITTEN, GV_SITE_RESULT,
                    .subject = gv_ir_format("%.*s", name ? (int)length : 0, text)});
}

// A parameter has been stored by the time that it is declared.
static void mark_declared(gv_ir_t* ir, gv_map_t* used, LLVMValueRef instruction) {
  // Inserting an instruction moves the records, all together.
  for (LLVMDbgRecordRef record = LLVMGetFirstDbgRecord(instruction); record;
       record = LLVMGetNextDbgRecord(record)) {
    LLVMValueRef variable =
        gv_ir_declares(record) ? LLVMDbgVariableRecordGetValue(record, 0) : NULL;
    LLVMTypeRef type = variable ? type_of_variable(gv_ir_function_of(instruction), variable) : NULL;
    if (!type || !gv_table_mark(used, variable)) continue;
    if (LLVMIsAStoreInst(instruction) && gv_ir_address(instruction) == variable) continue;
    gv_ir_before(ir, instruction);
    LLVMSetCurrentDebugLocation2(ir->b, LLVMDbgRecordGetDebugLoc(record));
    const char* name = gv_names_of_variable(ir->context, LLVMDbgVariableRecordGetVariable(record));
    mark(ir, variable, type, (gv_check_t){GV_ON_UNWRITTEN, .subject = name});
  }
}

//   store ((load p) & mask) | field, p
static void flag_bit_field(LLVMValueRef store) {
  LLVMValueRef value = LLVMGetOperand(store, 0);
  if (gv_ir_opcode(value) == LLVMOr) value = LLVMGetOperand(value, 0);
  if (gv_ir_opcode(value) == LLVMAnd && LLVMIsAConstantInt(LLVMGetOperand(value, 1)) &&
      gv_ir_address(LLVMGetOperand(value, 0)) == gv_ir_address(store)) {
    gv_ir_set_flag(value, GV_BIT_FIELD_FLAG);
  }
}

void gv_sanitize_unwritten(gv_ir_kernel_t* kernel) {
  gv_ir_t* ir = gv_ir_open(kernel->module);
  GV_EACH (function, gv_ir_functions(kernel->module)) {
    if (!LLVMGetSubprogram(function)) continue;
    gv_map_t used = {0};
    GV_EACH (instruction, gv_ir_instructions(function)) {
      mark_declared(ir, &used, instruction);
      GV_EACH (operand, gv_ir_operands(instruction)) gv_table_mark(&used, operand);
      if (LLVMIsAStoreInst(instruction)) flag_bit_field(instruction);
      if (LLVMIsAReturnInst(instruction)) mark_result(ir, function, instruction);
    }
  }
}
