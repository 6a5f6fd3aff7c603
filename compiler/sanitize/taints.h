// How the sanitizer's passes speak of taints, which src/sanitizer/sites.h defines. Each function
// writes a call at the builder's place, and the pass follow-values works out what the calls mean.
#ifndef GALVAN_COMPILER_SANITIZE_TAINTS_H
#define GALVAN_COMPILER_SANITIZE_TAINTS_H

#include "sanitize/checks.h"

#define GV_TAINTED "metal.tainted."
#define GV_TAINTS_OF "metal.taints_of."
#define GV_UNWRITTEN "metal.unwritten."
#define GV_READ_TAINTS "metal.read_taints"
#define GV_WRITE_TAINTS "metal.write_taints"

// On an `and` that makes room for a bit-field. What it keeps may never be written, or read.
#define GV_BIT_FIELD_FLAG "metal.bit_field"

// Some bytes of a value. If `granule` is 0, one taint stands for them all, and `size` is ignored.
typedef struct gv_granules_t {
  uint32_t offset, size, granule;
} gv_granules_t;

// The finest granules that one number can tell apart. `type` can be NULL.
uint32_t gv_granule_of(const gv_ir_t* ir, LLVMTypeRef type, uint32_t size);
unsigned gv_granule_count(gv_granules_t granules);

// The taints of a value, as an i64.
LLVMValueRef gv_taints_of(gv_ir_t* ir, LLVMValueRef value, uint32_t granule);

// Adds taints to an instruction's result, for all its users. This moves the builder.
void gv_taints_add(gv_ir_t* ir, LLVMValueRef value, LLVMValueRef taints, gv_granules_t granules);

// Those of a thread's own memory, for a copy to shared memory or from it.
LLVMValueRef gv_taints_read(gv_ir_t* ir, const gv_access_t* access, uint32_t granule);
void gv_taints_write(gv_ir_t* ir, const gv_access_t* access, uint32_t granule, LLVMValueRef taints);

// Zero, with the taint of the variable that gv_check_describe gave this number.
LLVMValueRef gv_taints_unwritten(gv_ir_t* ir, LLVMTypeRef type, LLVMValueRef description);

// Whether it is one of the calls above, or of the checker.
bool gv_taints_is_call(LLVMValueRef value);

#endif  // GALVAN_COMPILER_SANITIZE_TAINTS_H
