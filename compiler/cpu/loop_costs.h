// What a loop costs with its lanes in step, and with one lane after another.
#ifndef GALVAN_COMPILER_CPU_LOOP_COSTS_H
#define GALVAN_COMPILER_CPU_LOOP_COSTS_H

#include "cpu/lanes/plan.h"
#include "llvm/bridge.h"

typedef struct gv_loop_costs_t {
  float serial, vector;
} gv_loop_costs_t;

gv_loop_costs_t gv_estimate_loop(const gv_lane_plan_t* plan, const gv_flow_t* flow,
                                 LLVMBasicBlockRef header, unsigned register_size);

#endif  // GALVAN_COMPILER_CPU_LOOP_COSTS_H
