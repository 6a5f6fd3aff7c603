// The standard library, as the build precompiled it.
#ifndef GALVAN_COMPILER_FRONTEND_PRECOMPILED_H
#define GALVAN_COMPILER_FRONTEND_PRECOMPILED_H

extern const char gv_precompiled_begin[];
extern const char gv_precompiled_end[];

#endif  // GALVAN_COMPILER_FRONTEND_PRECOMPILED_H
