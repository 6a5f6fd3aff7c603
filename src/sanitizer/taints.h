// Bad values: giving out their taints, keeping those in threadgroup memory, moving them between
// lanes and calls, and noting their use. sites.h says what a taint is.
#ifndef GALVAN_SANITIZER_TAINTS_H
#define GALVAN_SANITIZER_TAINTS_H

#include "sanitizer/checker.h"

// Reads the variables' taints from the table.
void gv_taints_prepare(gv_checker_t* checker);
void gv_taints_begin_group(gv_checker_t* checker);

// Notes a bad read, and gives its value's taint in each byte.
uint64_t gv_taints_note(gv_checker_t* checker, const gv_note_t* read);

// `taint` can be 0.
void gv_taints_use(gv_checker_t* checker, uint8_t taint, gv_use_t use, gv_stamp_t stamp);

// The first sets each lane's answer. The second follows a write, after the first if it also reads.
void gv_taints_read(gv_checker_t* checker, const gv_accesses_t* reads);
void gv_taints_write(gv_checker_t* checker, const gv_accesses_t* writes);

// Answers a SIMD function.
void gv_taints_exchange(const gv_call_t* call);

// Handles the events from GV_ON_BRANCH to GV_ON_LOCAL_POINTER.
void gv_taints_hear(gv_checker_t* checker, const gv_call_t* call);

#endif  // GALVAN_SANITIZER_TAINTS_H
