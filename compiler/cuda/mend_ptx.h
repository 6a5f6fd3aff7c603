// Corrections to the PTX that LLVM writes, for which its IR has no words.
#ifndef GALVAN_COMPILER_CUDA_MEND_PTX_H
#define GALVAN_COMPILER_CUDA_MEND_PTX_H

#include "base/text.h"

// Appends the corrected text to `out`.
void gv_cuda_mend_ptx(gv_text_t* out, const char* ptx, const char* end);

#endif  // GALVAN_COMPILER_CUDA_MEND_PTX_H
