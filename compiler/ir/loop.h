// Adding control flow in the middle of a block.
#ifndef GALVAN_COMPILER_IR_LOOP_H
#define GALVAN_COMPILER_IR_LOOP_H

#include "ir/build.h"

// Adds `for (i = 0; i < end; i += step) {}` and returns `i`. The builder is left in the body.
LLVMValueRef gv_ir_loop_before(gv_ir_t* ir, LLVMValueRef instruction, LLVMValueRef end,
                               int64_t step);

// Adds `if (condition) {}`. The builder is left in the body.
void gv_ir_if_before(gv_ir_t* ir, LLVMValueRef instruction, LLVMValueRef condition);

#endif  // GALVAN_COMPILER_IR_LOOP_H
