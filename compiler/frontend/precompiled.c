#include "frontend/precompiled.h"

// Clang reads its tables in place, so they are aligned.
__asm__(
    ".pushsection .rodata\n"
    ".balign 16\n"
    ".globl gv_precompiled_begin, gv_precompiled_end\n"
    "gv_precompiled_begin:\n"
    ".incbin \"prelude.pch\"\n"
    "gv_precompiled_end:\n"
    ".byte 0\n"
    ".popsection\n");
