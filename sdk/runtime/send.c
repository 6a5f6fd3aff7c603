// objc_msgSend and its kin. They are assembly, because each must jump to a method with the caller's
// arguments untouched. Each looks in the class's cache, and calls rt_resolve if that fails.
#include "runtime/runtime.h"

_Static_assert(offsetof(struct objc_class, superclass) == 8, "the assembly has these offsets");
_Static_assert(offsetof(struct objc_class, cache) == 16, "the assembly has these offsets");
_Static_assert(offsetof(rt_cache_t, entries) == 16, "the assembly has these offsets");

// clang-format off
#define BEGIN(name) ".text\n.globl " name "\n.type " name ", %function\n.p2align 4\n" name ":\n.cfi_startproc\n"
#define END(name) ".cfi_endproc\n.size " name ", . - " name "\n"

#if defined(__x86_64__)

#define EACH_ARGUMENT(MOVE, MOVE_VECTOR)                                                           \
  MOVE("%rdi", "0") MOVE("%rsi", "8") MOVE("%rdx", "16") MOVE("%rcx", "24") MOVE("%r8", "32")      \
  MOVE("%r9", "40") MOVE("%rax", "48")                                                             \
  MOVE_VECTOR("%xmm0", "64") MOVE_VECTOR("%xmm1", "80") MOVE_VECTOR("%xmm2", "96")                 \
  MOVE_VECTOR("%xmm3", "112") MOVE_VECTOR("%xmm4", "128") MOVE_VECTOR("%xmm5", "144")              \
  MOVE_VECTOR("%xmm6", "160") MOVE_VECTOR("%xmm7", "176")
#define SAVE(name, offset) "mov " name ", " offset "(%rsp)\n"
#define RESTORE(name, offset) "mov " offset "(%rsp), " name "\n"
#define SAVE_VECTOR(name, offset) "movaps " name ", " offset "(%rsp)\n"
#define RESTORE_VECTOR(name, offset) "movaps " offset "(%rsp), " name "\n"

// The class is in r10.
#define JUMP(receiver, selector)                                                                   \
  "mov %r10, -8(%rsp)\n  mov 16(%r10), %r10\n  mov " selector ", %r11\n"                           \
  "1: and (%r10), %r11\n  cmp 16(%r10,%r11), " selector "\n  jne 2f\n  jmp *24(%r10,%r11)\n"       \
  "2: cmpq $0, 16(%r10,%r11)\n  lea 16(%r11), %r11\n  jne 1b\n"                                    \
  "mov -8(%rsp), %r10\n  sub $200, %rsp\n  .cfi_adjust_cfa_offset 200\n"                           \
  EACH_ARGUMENT(SAVE, SAVE_VECTOR)                                                                 \
  "mov " receiver ", %rdi\n  mov " selector ", %rsi\n  mov %r10, %rdx\n"                           \
  "call rt_resolve\n  mov %rax, %r11\n"                                                            \
  EACH_ARGUMENT(RESTORE, RESTORE_VECTOR)                                                           \
  "add $200, %rsp\n  .cfi_adjust_cfa_offset -200\n  jmp *%r11\n"

#define SEND(name, receiver, selector, if_nil)                                                     \
  BEGIN(name) "test " receiver ", " receiver "\n  jz 3f\n  mov (" receiver "), %r10\n"             \
  JUMP(receiver, selector) "3: " if_nil "ret\n" END(name)

#define SEND_SUPER(name, receiver, selector, climb)                                                \
  BEGIN(name) "mov 8(" receiver "), %r10\n  mov (" receiver "), " receiver "\n" climb              \
  JUMP(receiver, selector) END(name)

#define ZEROS "xor %eax, %eax\n  xor %edx, %edx\n  xorps %xmm0, %xmm0\n  xorps %xmm1, %xmm1\n"
#define CLIMB "mov 8(%r10), %r10\n"

__asm__(SEND("objc_msgSend", "%rdi", "%rsi", ZEROS));
__asm__(SEND("objc_msgSend_fpret", "%rdi", "%rsi", ZEROS));
__asm__(SEND("objc_msgSend_stret", "%rsi", "%rdx", "mov %rdi, %rax\n"));
__asm__(SEND_SUPER("objc_msgSendSuper", "%rdi", "%rsi", ""));
__asm__(SEND_SUPER("objc_msgSendSuper_stret", "%rsi", "%rdx", ""));
__asm__(SEND_SUPER("objc_msgSendSuper2", "%rdi", "%rsi", CLIMB));
__asm__(SEND_SUPER("objc_msgSendSuper2_stret", "%rsi", "%rdx", CLIMB));

#elif defined(__aarch64__)

#define MOVE_ARGUMENTS(pair)                                                                       \
  pair " x0, x1, [sp, 16]\n" pair " x2, x3, [sp, 32]\n" pair " x4, x5, [sp, 48]\n"                 \
  pair " x6, x7, [sp, 64]\n" pair " x8, x9, [sp, 80]\n" pair " q0, q1, [sp, 96]\n"                 \
  pair " q2, q3, [sp, 128]\n" pair " q4, q5, [sp, 160]\n" pair " q6, q7, [sp, 192]\n"

// The class is in x9.
#define JUMP                                                                                       \
  "ldr x10, [x9, 16]\n  ldr x11, [x10], 16\n  mov x12, x1\n"                                       \
  "1: and x12, x12, x11\n  add x13, x10, x12\n  ldar x14, [x13]\n  cmp x14, x1\n  b.ne 2f\n"       \
  "ldr x17, [x13, 8]\n  br x17\n"                                                                  \
  "2: add x12, x12, 16\n  cbnz x14, 1b\n"                                                          \
  "stp x29, x30, [sp, -224]!\n  .cfi_def_cfa_offset 224\n"                                         \
  ".cfi_offset 29, -224\n  .cfi_offset 30, -216\n  mov x29, sp\n"                                  \
  MOVE_ARGUMENTS("stp") "mov x2, x9\n  bl rt_resolve\n  mov x17, x0\n" MOVE_ARGUMENTS("ldp")       \
  "ldp x29, x30, [sp], 224\n  .cfi_def_cfa_offset 0\n  .cfi_restore 29\n  .cfi_restore 30\n"       \
  "br x17\n"

__asm__(BEGIN("objc_msgSend") "cbz x0, 3f\n  ldr x9, [x0]\n" JUMP
        "3: mov x1, 0\n  movi d0, 0\n  movi d1, 0\n  movi d2, 0\n  movi d3, 0\n  ret\n"
        END("objc_msgSend"));
__asm__(BEGIN("objc_msgSendSuper") "ldp x0, x9, [x0]\n" JUMP END("objc_msgSendSuper"));
__asm__(BEGIN("objc_msgSendSuper2") "ldp x0, x9, [x0]\n  ldr x9, [x9, 8]\n" JUMP
        END("objc_msgSendSuper2"));

#endif
// clang-format on
