// What LLVM's C interface lacks.
#ifndef GALVAN_COMPILER_LLVM_BRIDGE_H
#define GALVAN_COMPILER_LLVM_BRIDGE_H

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

// Values ------------------------------------------------------------------------------------------

// Truncated to the type, which can be a vector.
LLVMValueRef gv_llvm_integer(LLVMTypeRef type, int64_t value);

// The overload of an intrinsic that has this function type.
LLVMValueRef gv_llvm_intrinsic(LLVMModuleRef module, unsigned id, LLVMTypeRef type);
// Whether an intrinsic has a form for vectors, and whether an operand stays a scalar there.
bool gv_llvm_is_elementwise(unsigned id);
bool gv_llvm_stays_scalar(unsigned id, unsigned operand);

bool gv_llvm_reads_memory(LLVMValueRef instruction);
bool gv_llvm_writes_memory(LLVMValueRef instruction);

// The bits of a number or a vector of numbers, or 0.
uint64_t gv_llvm_plain_bits(LLVMTypeRef type);

// The least and greatest values of an integer read as signed or not.
// An unsigned bound stops at INT64_MAX.
void gv_llvm_bounds(LLVMValueRef value, LLVMModuleRef module, bool is_signed, int64_t* out_least,
                    int64_t* out_greatest);
uint64_t gv_llvm_known_zeros(LLVMValueRef value, LLVMModuleRef module);

// The one variable, argument or other value that a pointer is derived from. NULL if it has several.
LLVMValueRef gv_llvm_object(LLVMValueRef pointer);
// The same for a pointer that may also be null.
LLVMValueRef gv_llvm_object_unless_null(LLVMValueRef pointer);

// What `instruction` gives for these constants, or NULL.
LLVMValueRef gv_llvm_fold(LLVMValueRef instruction, LLVMValueRef* constants, size_t count);

// Writes out what an atomicrmw stores, if it finds `old`.
LLVMValueRef gv_llvm_updated_value(LLVMBuilderRef builder, LLVMValueRef update, LLVMValueRef old,
                                   LLVMValueRef operand);
// `pointer` without its constant offsets, whose sum it gives too.
LLVMValueRef gv_llvm_strip_offsets(LLVMValueRef pointer, LLVMModuleRef module, int64_t* out_offset);

// The bytes that a getelementptr adds, as a constant and multiples of values, which it counts.
typedef struct gv_llvm_index_t {
  LLVMValueRef value;
  int64_t scale;
} gv_llvm_index_t;
size_t gv_llvm_indices(LLVMValueRef gep, LLVMModuleRef module, gv_llvm_index_t* out_indices,
                       int64_t* out_constant);

// Of two instructions in one block.
bool gv_llvm_comes_before(LLVMValueRef first, LLVMValueRef second);
// Whether an instruction can run where it did not before.
bool gv_llvm_is_speculatable(LLVMValueRef instruction);

// Writes out the bytes that a getelementptr adds.
LLVMValueRef gv_llvm_offset(LLVMBuilderRef builder, LLVMValueRef gep);

bool gv_llvm_has_features(LLVMTargetMachineRef machine, const char* features);

// Changes -----------------------------------------------------------------------------------------

// Drops nsw, inbounds and whatever else lets an instruction give poison.
void gv_llvm_drop_poison_flags(LLVMValueRef instruction);
// Promises that a call's result is below `limit`.
void gv_llvm_set_limit(LLVMValueRef call, uint32_t limit);
void gv_llvm_clear_attributes(LLVMValueRef function_or_call);

// Turns each constant expression that uses `constant` into instructions.
void gv_llvm_expand_constant_users(LLVMValueRef constant);

// Moves `instruction` and what follows it to a new block, which it returns.
LLVMBasicBlockRef gv_llvm_split_before(LLVMValueRef instruction);
// Puts a new block on an edge.
LLVMBasicBlockRef gv_llvm_split_edge(LLVMBasicBlockRef from, LLVMBasicBlockRef to);
void gv_llvm_remove_incoming(LLVMValueRef phi, LLVMBasicBlockRef from);

// Appends the blocks of one function to another's.
void gv_llvm_move_body(LLVMValueRef from, LLVMValueRef to);

// Adds a copy of a function to its module.
LLVMValueRef gv_llvm_clone(LLVMValueRef function);

// A copy of a load, with all its flags, that gives another type. It goes at the builder's place.
LLVMValueRef gv_llvm_load_as(LLVMBuilderRef builder, LLVMValueRef load, LLVMTypeRef type);

bool gv_llvm_inline(LLVMValueRef call);
// Adds a direct call of `function` for when the indirect call's pointer is that function's.
void gv_llvm_promote_call(LLVMValueRef call, LLVMValueRef function);

// Adds phis so that each value dominates its uses again, after edges were added that pass by its
// definition. The value must not be used on such a path.
void gv_llvm_repair_dominance(LLVMValueRef function);

// Copies the records that declare variables at `from` to describe `to`, at the builder's place.
void gv_llvm_copy_declarations(LLVMBuilderRef builder, LLVMValueRef from, LLVMValueRef to);
void gv_llvm_move_declarations(LLVMValueRef from, LLVMValueRef to);
bool gv_llvm_is_declared(LLVMValueRef variable);

// Control flow ------------------------------------------------------------------------------------

// Dominators and loops, as they are when it is made. A loop is named by its header.
typedef struct gv_flow_t gv_flow_t;
gv_flow_t* gv_flow_analyze(LLVMValueRef function);
void gv_flow_free(gv_flow_t* flow);

// Each of these gives NULL if there is none.
LLVMBasicBlockRef gv_flow_dominator(const gv_flow_t* flow, LLVMBasicBlockRef block);
LLVMBasicBlockRef gv_flow_postdominator(const gv_flow_t* flow, LLVMBasicBlockRef block);
LLVMBasicBlockRef gv_flow_common_postdominator(const gv_flow_t* flow, LLVMBasicBlockRef a,
                                               LLVMBasicBlockRef b);
LLVMBasicBlockRef gv_flow_loop(const gv_flow_t* flow, LLVMBasicBlockRef block);  // The innermost.
LLVMBasicBlockRef gv_flow_outer_loop(const gv_flow_t* flow, LLVMBasicBlockRef header);

bool gv_flow_dominates(const gv_flow_t* flow, LLVMBasicBlockRef a, LLVMBasicBlockRef b);
bool gv_flow_postdominates(const gv_flow_t* flow, LLVMBasicBlockRef a, LLVMBasicBlockRef b);
bool gv_flow_in_loop(const gv_flow_t* flow, LLVMBasicBlockRef header, LLVMBasicBlockRef block);

// The reachable blocks in reverse postorder. NULL past the last.
LLVMBasicBlockRef gv_flow_block(const gv_flow_t* flow, size_t index);

#ifdef __cplusplus
}
#endif

#endif  // GALVAN_COMPILER_LLVM_BRIDGE_H
