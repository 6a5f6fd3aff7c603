// What the sanitizer's passes share.
#ifndef GALVAN_COMPILER_SANITIZE_CHECKS_H
#define GALVAN_COMPILER_SANITIZE_CHECKS_H

#include "ir/build.h"
#include "sanitize/sanitize.h"
#include "sanitizer/sites.h"

// A site without its position, which is not known until the library has been inlined.
typedef struct gv_check_t {
  gv_event_t event;
  uint32_t flags;
  uint32_t size;
  uint32_t offset;
  uint32_t alignment;
  const char* subject;
} gv_check_t;

// Calls `metal.check` at the builder's place, for the lanes in which `condition` holds. That and
// the operands, which are integers or pointers, can be NULL.
//
// Until `write-sites`, a call's first argument is an index into the module's `!metal.checks`.
void gv_check_insert(gv_ir_t* ir, gv_check_t check, LLVMValueRef condition, LLVMValueRef a,
                     LLVMValueRef b);

// The module's `!metal.checks`.
const gv_check_t* gv_check_list(const gv_ir_t* ir);

// An integer or a pointer as an i64.
LLVMValueRef gv_check_operand(gv_ir_t* ir, LLVMValueRef value);

// `low | high << 32`, as an i64.
LLVMValueRef gv_check_pair(gv_ir_t* ir, LLVMValueRef low, LLVMValueRef high);

// One operand's part in a load, a store, an atomic instruction, a copy or a fill.
typedef struct gv_access_t {
  LLVMValueRef instruction;
  LLVMValueRef pointer;
  LLVMValueRef size;  // An integer.
  uint32_t alignment;
  gv_event_t event;
} gv_access_t;

// Returns how many accesses an instruction makes. Reads come first.
size_t gv_accesses_of(const gv_ir_t* ir, LLVMValueRef instruction, gv_access_t out_accesses[2]);

// The source's names for allocas, globals and the kernel's arguments.
gv_map_t gv_names_find(const gv_ir_kernel_t* kernel);
const char* gv_names_get(const gv_map_t* names, LLVMValueRef variable);  // Or "".

// The variables in `threadgroup` and `constant` memory, in the order of their origins.
gv_values_t gv_origin_variables(LLVMModuleRef module);

// An i32 that says which parameter or variable `pointer` was made from. `known` starts empty.
LLVMValueRef gv_origin_of(gv_ir_t* ir, gv_map_t* known, LLVMValueRef pointer);

#endif  // GALVAN_COMPILER_SANITIZE_CHECKS_H
