#include "cpu/passes.h"
#include "passes/passes.h"

const gv_step_t gv_cpu_steps[] = {
    {"keep-lock-step", gv_pass_keep_lock_step},
    {0},
};
