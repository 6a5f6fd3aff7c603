// Short ways to write IR.
#ifndef GALVAN_COMPILER_IR_BUILD_H
#define GALVAN_COMPILER_IR_BUILD_H

#include <llvm-c/Target.h>

#include "ir/kernel.h"
#include "ir/walk.h"

// A builder, with what nearly every use of one needs.
typedef struct gv_ir_t {
  LLVMBuilderRef b;
  LLVMModuleRef module;
  LLVMContextRef context;
  LLVMTargetDataRef layout;
  LLVMTypeRef none, i1, i8, i16, i32, i64, f32, pointer;
} gv_ir_t;

gv_ir_t* gv_ir_open(LLVMModuleRef module);

// A list of values in place: GV_VALUES(a, b).
#define GV_VALUES(...)                          \
  ((gv_values_t){(LLVMValueRef[]){__VA_ARGS__}, \
                 sizeof((LLVMValueRef[]){__VA_ARGS__}) / sizeof(LLVMValueRef), 0})
#define GV_NO_VALUES ((gv_values_t){0})

// New instructions go there, and take that instruction's source position.
void gv_ir_before(gv_ir_t* ir, LLVMValueRef instruction);
// After the phis, if it is one. For an argument, at the start of its function.
void gv_ir_after(gv_ir_t* ir, LLVMValueRef value);
void gv_ir_at_start(gv_ir_t* ir, LLVMBasicBlockRef block);

// An integer, a float, or a vector filled with one.
LLVMValueRef gv_ir_constant(LLVMTypeRef type, int64_t value);
LLVMValueRef gv_ir_float(LLVMTypeRef type, double value);
LLVMValueRef gv_ir_i32(const gv_ir_t* ir, int64_t value);
LLVMValueRef gv_ir_i64(const gv_ir_t* ir, int64_t value);

// A vector of `count` copies.
LLVMValueRef gv_ir_splat(gv_ir_t* ir, LLVMValueRef value, unsigned count);

// Element `i` is `indices[i]` of `a` followed by `b`. A negative index, or a NULL `b`, is unused.
LLVMValueRef gv_ir_shuffle(gv_ir_t* ir, LLVMValueRef a, LLVMValueRef b, const int* indices,
                           unsigned count);

// `a OP constant`.
LLVMValueRef gv_ir_apply(gv_ir_t* ir, LLVMOpcode opcode, LLVMValueRef a, int64_t constant);
LLVMValueRef gv_ir_compare(gv_ir_t* ir, LLVMIntPredicate predicate, LLVMValueRef a,
                           int64_t constant);

// `pointer` plus a number of bytes.
LLVMValueRef gv_ir_offset(gv_ir_t* ir, LLVMValueRef pointer, LLVMValueRef bytes);

// A variable in the current function's entry block.
LLVMValueRef gv_ir_variable(gv_ir_t* ir, LLVMTypeRef type);

LLVMTypeRef gv_ir_function_type(LLVMTypeRef result, gv_values_t arguments);

// Calls an operation, and declares it with these types if need be.
LLVMValueRef gv_ir_call(gv_ir_t* ir, const char* name, LLVMTypeRef result, gv_values_t arguments);

// Calls an intrinsic, such as "llvm.fma". Its overloads follow from the types.
LLVMValueRef gv_ir_intrinsic(gv_ir_t* ir, const char* name, LLVMTypeRef result,
                             gv_values_t arguments);

// Repeats an arithmetic instruction, a comparison, a cast, a select or an intrinsic with other
// operands, which may have other types. Of its flags, only those of fast math are kept.
LLVMValueRef gv_ir_repeat(gv_ir_t* ir, LLVMValueRef instruction, LLVMTypeRef result,
                          gv_values_t operands);

// Replaces an instruction's uses, unless `value` is NULL, and erases it.
void gv_ir_replace(LLVMValueRef instruction, LLVMValueRef value);

// `value` is for those that have a number.
void gv_ir_add_attribute(LLVMValueRef function, const char* name, uint64_t value);
void gv_ir_remove_attribute(LLVMValueRef function, const char* name);
bool gv_ir_has_attribute(LLVMValueRef function, const char* name);

// Empty metadata on an instruction, as a flag.
void gv_ir_set_flag(LLVMValueRef instruction, const char* name);
bool gv_ir_has_flag(LLVMValueRef instruction, const char* name);
unsigned gv_ir_metadata_kind(LLVMValueRef value, const char* name);

uint64_t gv_ir_size(const gv_ir_t* ir, LLVMTypeRef type);  // The bytes that a store writes.

#endif  // GALVAN_COMPILER_IR_BUILD_H
