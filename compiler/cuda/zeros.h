// How many low bits of each integer and address are known to be zero.
#ifndef GALVAN_COMPILER_CUDA_ZEROS_H
#define GALVAN_COMPILER_CUDA_ZEROS_H

#include "ir/build.h"

enum { GV_ALL_ZEROS = 64 };

// The zeros that may be taken for granted in a value that is not computed from others.
typedef unsigned (*gv_granted_fn_t)(void* context, LLVMValueRef value);

typedef struct gv_zeros_t {
  gv_ir_t* ir;
  gv_granted_fn_t granted;  // Optional.
  void* context;
  gv_map_t counts;
} gv_zeros_t;

// Follows values around loops and into functions, which LLVM's known bits do not.
void gv_zeros_find(gv_zeros_t* zeros);
unsigned gv_zeros_of(const gv_zeros_t* zeros, LLVMValueRef value);

// A value that another is computed from. It has `shift` zeros fewer than it gives that one.
typedef struct gv_term_t {
  LLVMValueRef value;
  int shift;
} gv_term_t;

typedef enum gv_joining_t { GV_LEAST, GV_MOST, GV_SUM } gv_joining_t;

// How a value's zeros follow from those of its terms. With no terms they do not.
typedef struct gv_formula_t {
  gv_joining_t joining;
  size_t count;
  gv_term_t* terms;
} gv_formula_t;

gv_formula_t gv_zeros_formula(gv_ir_t* ir, LLVMValueRef value);

#endif  // GALVAN_COMPILER_CUDA_ZEROS_H
