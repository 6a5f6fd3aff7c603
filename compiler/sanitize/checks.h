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
  uint32_t granule;
  uint32_t origin;
  uint32_t type;
  const char* subject;
} gv_check_t;

// Calls `metal.check` at the builder's place, for the lanes in which `condition` holds. That and
// the operands, which are integers or pointers, can be NULL.
//
// Until `write-sites`, a call's first argument is an index into the module's `!metal.checks`.
void gv_check_insert(gv_ir_t* ir, gv_check_t check, LLVMValueRef condition, LLVMValueRef a,
                     LLVMValueRef b);

// The same for a site that is answered. The result is an i64, of which the answer fills `size`
// bytes. It is 0 where `condition` is false.
LLVMValueRef gv_check_ask(gv_ir_t* ir, gv_check_t check, LLVMValueRef condition, LLVMValueRef a,
                          LLVMValueRef b, unsigned size);

// Adds to `!metal.checks`, and gives the index as an i32.
LLVMValueRef gv_check_describe(const gv_ir_t* ir, gv_check_t check);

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

// A number for the type of an access that Apple's compiler takes to alias only its like, or 0.
uint32_t gv_strict_type(LLVMValueRef access);
uint32_t gv_type_number(LLVMTypeRef type);

// The source's names for allocas, globals and the kernel's arguments.
char* gv_names_of_variable(LLVMContextRef context, LLVMMetadataRef variable);
gv_map_t gv_names_find(const gv_ir_kernel_t* kernel);
const char* gv_names_get(const gv_map_t* names, LLVMValueRef variable);  // Or "".

// The variables in `threadgroup` and `constant` memory, in the order of their origins.
gv_values_t gv_origin_variables(LLVMModuleRef module);

// An i64 that says which parameter or variable a pointer to shared memory was made from. `known`
// starts empty.
LLVMValueRef gv_origin_of(gv_ir_t* ir, gv_map_t* known, LLVMValueRef pointer);

// On a variable that a debugger shows, whose layout must stay as it is.
#define GV_SHOWN_FLAG "metal.shown"

// The size of a thread's variable, or 0 if it has no taints.
uint64_t gv_extent_size(const gv_ir_t* ir, LLVMValueRef variable);

// The variable that a pointer to a thread's own memory was made from, as GV_EXTENT_SHIFT has it.
LLVMValueRef gv_extent_of(gv_ir_t* ir, gv_map_t* known, LLVMValueRef pointer);

#endif  // GALVAN_COMPILER_SANITIZE_CHECKS_H
