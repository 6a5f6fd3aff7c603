// What is known of a function before it becomes a vector program: the order of its blocks, where
// lanes can be waiting, and how each value differs between lanes.
#ifndef GALVAN_COMPILER_CPU_LANES_PLAN_H
#define GALVAN_COMPILER_CPU_LANES_PLAN_H

#include "drivers/cpu/abi.h"
#include "ir/build.h"

enum { GV_LANES = GV_CPU_LANES, GV_RUN = GV_CPU_RUN_LANES, GV_RUNS = GV_LANES / GV_RUN };

// Shapes ------------------------------------------------------------------------------------------

typedef enum gv_lane_kind_t {
  GV_UNKNOWN,
  GV_UNIFORM,  // The same in all active lanes.
  GV_LINEAR,   // An integer or a pointer that is probably a base plus `offsets[lane]`.
  GV_VARYING,
} gv_lane_kind_t;

// Why a value is linear, which tells what must be checked when the kernel runs.
typedef enum gv_lane_rule_t {
  GV_RULE_EXACT,
  GV_RULE_FIXED,  // The base is 0.
  GV_RULE_POSITION,
  GV_RULE_EXTEND,
  GV_RULE_DIVIDE,
  GV_RULE_BITS,
  GV_RULE_EXTREME,
} gv_lane_rule_t;

typedef struct gv_shape_t {
  gv_lane_kind_t kind;
  gv_lane_rule_t rule;
  bool is_split;           // Each run of lanes has a base of its own.
  const int64_t* offsets;  // Sign-extended. Zeros, for a uniform value.
} gv_shape_t;

// Blocks ------------------------------------------------------------------------------------------

typedef struct gv_lane_block_t gv_lane_block_t;
struct gv_lane_block_t {
  LLVMBasicBlockRef source;
  size_t index;
  uint64_t* frontier;      // A bit for each later block where lanes can be waiting while this runs.
  bool may_be_empty;       // The program can get here with no lane.
  bool is_join;            // Lanes can arrive by different edges, or at different times.
  unsigned depth;          // The loops around it.
  bool affords_long_code;  // Its scattered accesses are written out.
  bool affords_shuffles;   // So are its wide ones.
  const gv_lane_block_t* twin;  // An earlier block that always has the same lanes.

  // In the vector program.
  LLVMBasicBlockRef start;
  LLVMValueRef waiting;  // A variable: the lanes that are to run this next.
  LLVMValueRef mask;
};

typedef struct gv_lane_plan_t {
  gv_ir_t* ir;
  LLVMValueRef function;
  gv_lane_block_t* blocks;  // In the order in which they run.
  size_t block_count;
  gv_map_t block_by_source;
  gv_map_t shapes;
} gv_lane_plan_t;

// The function has one return, simple loops in closed SSA form, and no switch.
gv_lane_plan_t* gv_lane_plan_function(gv_ir_t* ir, LLVMValueRef function);

gv_lane_block_t* gv_lane_plan_block(const gv_lane_plan_t* plan, LLVMBasicBlockRef source);
gv_shape_t gv_lane_plan_shape(const gv_lane_plan_t* plan, LLVMValueRef value);
bool gv_lane_plan_diverges(const gv_lane_plan_t* plan, const gv_lane_block_t* block);

// Whether the lanes' accesses of `size` bytes lie too far apart to share wide ones.
bool gv_is_scattered(gv_shape_t address, uint64_t size);

// Whether they can share them, and then need several rounds of shuffles.
bool gv_is_shuffled(gv_shape_t address, uint64_t size);

// Sets what each block affords, in the innermost loops first, for as long as compiling stays quick.
void gv_lane_plan_long_code(gv_lane_plan_t* plan);

// A move from the end of a block, or from its start if no lane is there.
typedef struct gv_move_t {
  const gv_lane_block_t* from;
  gv_lane_block_t* targets[2];  // The blocks to which it sends lanes.
  size_t target_count;
} gv_move_t;

bool gv_block_awaits(const gv_lane_block_t* block, const gv_lane_block_t* later);
bool gv_move_awaits(const gv_move_t* move, const gv_lane_block_t* block);

// The block that runs after a move, or NULL if no lane can be left.
gv_lane_block_t* gv_lane_plan_next(const gv_lane_plan_t* plan, const gv_move_t* move);

// The next block of a frontier. Start from NULL.
gv_lane_block_t* gv_lane_plan_awaited(const gv_lane_plan_t* plan, const gv_lane_block_t* block,
                                      const gv_lane_block_t* previous);

// The parts of gv_lane_plan_function.
void gv_lane_plan_order(gv_lane_plan_t* plan);
gv_shape_t gv_infer_shape(const gv_lane_plan_t* plan, LLVMValueRef instruction);

// What an instruction does to a linear operand, which for some is a division by another name.
typedef struct gv_division_t {
  bool is_division, is_signed, is_remainder;
  uint64_t divisor;  // 0 if it is not a constant.
} gv_division_t;

gv_division_t gv_as_division(LLVMValueRef instruction);

void gv_offset_bounds(const int64_t* offsets, unsigned count, int64_t* out_least,
                      int64_t* out_greatest);

#endif  // GALVAN_COMPILER_CPU_LANES_PLAN_H
