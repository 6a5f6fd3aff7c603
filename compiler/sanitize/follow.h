// What the files of the pass follow-values share.
#ifndef GALVAN_COMPILER_SANITIZE_FOLLOW_H
#define GALVAN_COMPILER_SANITIZE_FOLLOW_H

#include "sanitize/taints.h"

typedef struct gv_follower_t {
  gv_ir_t* ir;
  LLVMValueRef clean;  // An i8 of 0.
  const gv_check_t* checks;
  gv_map_t found;            // For each value, the taints of its parts that have been asked for.
  struct gv_part_t* phis;    // Those that still lack their incoming taints.
  gv_map_t choices;          // For a block, a variable with the taint of the way into it.
  gv_map_t extents;          // For gv_extent_of.
  gv_map_t variable_taints;  // By description.
  uint32_t variable_count;
} gv_follower_t;

// flow.c: the taint of some bits of a value, as an i8. It leaves the builder before `place`.
LLVMValueRef gv_follow_bits(gv_follower_t* follower, LLVMValueRef value, uint64_t first,
                            uint64_t end, LLVMValueRef place);
// Completes one phi. Returns false if none was left.
bool gv_follow_next_phi(gv_follower_t* follower);
// Either taint that is not 0, at the builder's place.
LLVMValueRef gv_follow_either(gv_follower_t* follower, LLVMValueRef a, LLVMValueRef b);

// local_taints.c: a thread's own memory. Each variable is followed by a taint for each of its
// bytes.
void gv_follow_local_access(gv_follower_t* follower, LLVMValueRef instruction);
// The taints of the bytes that one element of a load reads, as an integer of the element's size.
LLVMValueRef gv_follow_local_load(gv_follower_t* follower, LLVMValueRef load, unsigned element);
// Tells the checker of the variables whose addresses escape. Returns all that have taints.
gv_values_t gv_follow_announce_variables(gv_follower_t* follower, LLVMValueRef function);
// For a variable's taints, once nothing more needs its size.
void gv_follow_make_room(gv_follower_t* follower, LLVMValueRef variable);

#endif  // GALVAN_COMPILER_SANITIZE_FOLLOW_H
