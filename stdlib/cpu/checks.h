// The sanitizer's hooks. The C++ compiler instruments a kernel with calls meant for its own
// sanitizers' libraries; these stand in for them, and tell the driver's checker instead. Like
// abi.h, this is written out as it is.
#ifdef __clang__
#define GALVAN_CPU_UNCHECKED \
  __attribute__((disable_sanitizer_instrumentation, no_sanitize("thread", "undefined", "integer")))
#else
#define GALVAN_CPU_UNCHECKED __attribute__((no_sanitize("thread", "undefined")))
#endif
#define GALVAN_CPU_HOOK extern "C" GALVAN_CPU_UNCHECKED __attribute__((noinline, used))
#define GALVAN_CPU_CALLER __builtin_return_address(0)

// The switch is in a function of its own so that the hooks need save no registers.
GALVAN_CPU_HOOK void galvan_cpu_consult_host(galvan_cpu_worker* worker) {
  worker->reason = GALVAN_CPU_CHECK;
  galvan_cpu_switch(&worker->kernel, &worker->host);
  worker->is_running = 1;
}

// The entry point sets this. Before that, constructors run on the host's stack, outside any region.
static volatile bool galvan_cpu_is_loaded;

GALVAN_CPU_UNCHECKED __attribute__((always_inline)) static inline void galvan_cpu_tell(
    unsigned event, unsigned long a, unsigned long b, const void* caller) {
  if (!galvan_cpu_is_loaded) return;
  unsigned long stack = galvan_cpu_stack_address();
  unsigned offset = stack & (GALVAN_CPU_REGION_SIZE - 1);
  galvan_cpu_worker* worker = (galvan_cpu_worker*)(stack - offset);
  // All of the region but threadgroup memory is private to one thread, or is ours.
  unsigned long place = a - (unsigned long)worker;
  if (event <= GALVAN_CPU_ON_ATOMIC_UPDATE && place < GALVAN_CPU_REGION_SIZE &&
      (place < GALVAN_CPU_HISTORY_END || place >= GALVAN_CPU_MAIN_STACK)) {
    return;
  }
  unsigned thread = offset < GALVAN_CPU_FIBER_STACKS
                        ? worker->loop_thread
                        : (offset - GALVAN_CPU_FIBER_STACKS) / GALVAN_CPU_FIBER_STRIDE;
  if (worker->check(worker->checker, event, thread, a, b, caller)) galvan_cpu_consult_host(worker);
}

// For the library's own events.
GALVAN_CPU_HOOK void galvan_cpu_note(unsigned event, unsigned long a, unsigned long b = 0) {
  galvan_cpu_tell(event, a, b, GALVAN_CPU_CALLER);
}

GALVAN_CPU_HOOK void galvan_cpu_note_thread(unsigned index) {
  unsigned long region = galvan_cpu_stack_address() & -(unsigned long)GALVAN_CPU_REGION_SIZE;
  ((galvan_cpu_worker*)region)->loop_thread = index;
}

// Loads and stores --------------------------------------------------------------------------------

#define GALVAN_CPU_TELL(event, address, size) \
  galvan_cpu_tell(GALVAN_CPU_ON_##event, (unsigned long)(address), size, GALVAN_CPU_CALLER)

#define GALVAN_CPU_ACCESS_HOOKS(size)                                                             \
  GALVAN_CPU_HOOK void __tsan_read##size(void* at) { GALVAN_CPU_TELL(READ, at, size); }           \
  GALVAN_CPU_HOOK void __tsan_write##size(void* at) { GALVAN_CPU_TELL(WRITE, at, size); }         \
  extern "C" void __tsan_unaligned_read##size(void*) __attribute__((alias("__tsan_read" #size))); \
  extern "C" void __tsan_unaligned_write##size(void*)                                             \
      __attribute__((alias("__tsan_"                                                              \
                           "write" #size)));

GALVAN_CPU_ACCESS_HOOKS(1)
GALVAN_CPU_ACCESS_HOOKS(2)
GALVAN_CPU_ACCESS_HOOKS(4)
GALVAN_CPU_ACCESS_HOOKS(8)
GALVAN_CPU_ACCESS_HOOKS(16)

GALVAN_CPU_HOOK void __tsan_init() {}
GALVAN_CPU_HOOK void __tsan_read_range(void* at, long size) { GALVAN_CPU_TELL(READ, at, size); }
GALVAN_CPU_HOOK void __tsan_write_range(void* at, long size) { GALVAN_CPU_TELL(WRITE, at, size); }

// Whole structs and vectors are copied through these. The linker's names are given apart, because
// the compiler has its own ideas about functions of those names.
GALVAN_CPU_HOOK void* galvan_cpu_move(void* to, const void* from, unsigned long size) {
  GALVAN_CPU_TELL(READ, from, size);
  GALVAN_CPU_TELL(WRITE, to, size);
  volatile char* target = (char*)to;
  const char* source = (const char*)from;
  if (to < from) {
    for (unsigned long i = 0; i < size; i++) target[i] = source[i];
  } else {
    while (size--) target[size] = source[size];
  }
  return to;
}

GALVAN_CPU_HOOK void* galvan_cpu_set(void* to, int byte, unsigned long size) {
  GALVAN_CPU_TELL(WRITE, to, size);
  while (size--) ((volatile char*)to)[size] = char(byte);
  return to;
}

__asm__(
    ".set memcpy, galvan_cpu_move\n.set __tsan_memcpy, galvan_cpu_move\n"
    ".set memmove, galvan_cpu_move\n.set __tsan_memmove, galvan_cpu_move\n"
    ".set memset, galvan_cpu_set\n.set __tsan_memset, galvan_cpu_set\n");

// Atomics -----------------------------------------------------------------------------------------

// These must also do the operation. Their orders are always relaxed: fences come separately.
#define GALVAN_CPU_ATOMIC_HOOKS(bits, T)                                                      \
  GALVAN_CPU_HOOK T __tsan_atomic##bits##_load(const volatile void* at, int) {                \
    GALVAN_CPU_TELL(ATOMIC_READ, at, sizeof(T));                                              \
    return __atomic_load_n((T*)at, __ATOMIC_RELAXED);                                         \
  }                                                                                           \
  GALVAN_CPU_HOOK void __tsan_atomic##bits##_store(volatile void* at, T value, int) {         \
    GALVAN_CPU_TELL(ATOMIC_WRITE, at, sizeof(T));                                             \
    __atomic_store_n((T*)at, value, __ATOMIC_RELAXED);                                        \
  }                                                                                           \
  GALVAN_CPU_HOOK T __tsan_atomic##bits##_exchange(volatile void* at, T value, int) {         \
    GALVAN_CPU_TELL(ATOMIC_EXCHANGE, at, sizeof(T));                                          \
    return __atomic_exchange_n((T*)at, value, __ATOMIC_RELAXED);                              \
  }                                                                                           \
  GALVAN_CPU_HOOK T __tsan_atomic##bits##_fetch_add(volatile void* at, T value, int) {        \
    GALVAN_CPU_TELL(ATOMIC_UPDATE, at, sizeof(T));                                            \
    return __atomic_fetch_add((T*)at, value, __ATOMIC_RELAXED);                               \
  }                                                                                           \
  GALVAN_CPU_HOOK T __tsan_atomic##bits##_compare_exchange_val(volatile void* at, T expected, \
                                                               T value, int, int) {           \
    GALVAN_CPU_TELL(ATOMIC_UPDATE, at, sizeof(T));                                            \
    return __sync_val_compare_and_swap((T*)at, expected, value);                              \
  }                                                                                           \
  GALVAN_CPU_HOOK bool __tsan_atomic##bits##_compare_exchange_strong(                         \
      volatile void* at, void* expected, T value, int, int) {                                 \
    GALVAN_CPU_TELL(ATOMIC_UPDATE, at, sizeof(T));                                            \
    return __atomic_compare_exchange_n((T*)at, (T*)expected, value, false, __ATOMIC_RELAXED,  \
                                       __ATOMIC_RELAXED);                                     \
  }

GALVAN_CPU_ATOMIC_HOOKS(8, unsigned char)
GALVAN_CPU_ATOMIC_HOOKS(32, unsigned)
GALVAN_CPU_ATOMIC_HOOKS(64, unsigned long)

GALVAN_CPU_HOOK void __tsan_atomic_signal_fence(int) { GALVAN_CPU_TELL(FENCE, false, 0); }
GALVAN_CPU_HOOK void __tsan_atomic_thread_fence(int) {
  GALVAN_CPU_TELL(FENCE, true, 0);
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

// Undefined behaviour -----------------------------------------------------------------------------

struct galvan_cpu_checked_type {
  unsigned short kind;
  unsigned short
      shape;  // The logarithm of an integer's width, then a bit for whether it is signed.
  char name[1];
};

struct galvan_cpu_check_site {
  const char* file;
  unsigned line, column;
  const galvan_cpu_checked_type* type;
  union {
    const galvan_cpu_checked_type* index_type;
    unsigned char alignment_logarithm;
  };
};

GALVAN_CPU_HOOK void __ubsan_handle_type_mismatch_v1(void* data, void* at) {
  GALVAN_CPU_TELL(MISALIGNED, at, 1ul << ((galvan_cpu_check_site*)data)->alignment_logarithm);
}

GALVAN_CPU_HOOK void __ubsan_handle_alignment_assumption(void*, void*, void*, void*) {}

GALVAN_CPU_HOOK void __ubsan_handle_out_of_bounds(void* data, void* value) {
  const galvan_cpu_check_site* site = (galvan_cpu_check_site*)data;
  unsigned unused_bits = 64 - (1 << (site->index_type->shape >> 1));
  unsigned long index = (unsigned long)value << unused_bits;
  index = site->index_type->shape & 1 ? long(index) >> unused_bits : index >> unused_bits;
  // The length is only to be had from the type's name, such as 'int [4]'.
  const char* at = site->type->name;
  while (*at && *at++ != '[') continue;
  unsigned long length = 0;
  while (*at >= '0' && *at <= '9') length = 10 * length + (*at++ - '0');
  GALVAN_CPU_TELL(BAD_INDEX, index, length);
}

#define GALVAN_CPU_OVERFLOW_HOOK(kind, operation, ...)                                       \
  GALVAN_CPU_HOOK void __ubsan_handle_##kind(void* data, __VA_ARGS__) {                      \
    const galvan_cpu_checked_type* type = ((galvan_cpu_check_site*)data)->type;              \
    galvan_cpu_tell(type->shape & 1 ? GALVAN_CPU_ON_OVERFLOW : GALVAN_CPU_ON_WRAP,           \
                    (unsigned long)operation, (unsigned long)type->name, GALVAN_CPU_CALLER); \
  }

GALVAN_CPU_OVERFLOW_HOOK(add_overflow, "an addition", void*, void*)
GALVAN_CPU_OVERFLOW_HOOK(sub_overflow, "a subtraction", void*, void*)
GALVAN_CPU_OVERFLOW_HOOK(mul_overflow, "a multiplication", void*, void*)
GALVAN_CPU_OVERFLOW_HOOK(divrem_overflow, "a division", void*, void*)
GALVAN_CPU_OVERFLOW_HOOK(negate_overflow, "a negation", void*)

// The second type here is the one converted to.
GALVAN_CPU_HOOK void __ubsan_handle_implicit_conversion(void* data, void*, void*) {
  GALVAN_CPU_TELL(WRAP, "an implicit conversion",
                  (unsigned long)((galvan_cpu_check_site*)data)->index_type->name);
}
