// Runs the front end on a stack that is deep enough for all that language/limits.cpp lets through.
#include "frontend/frontend.h"

#include <errno.h>
#include <sys/mman.h>
#include <ucontext.h>

#include "base/status.h"
#include "frontend/kernels/source.h"

// Only the pages that are touched take memory.
#define STACK_SIZE ((size_t)256 << 20)
#define GUARD_SIZE ((size_t)1 << 20)

typedef struct call_t {
  galvan_status_t (*function)(const struct call_t* call);
  gv_frontend_t** frontend;
  const gv_preprocess_input_t* input;
  const gv_ir_options_t* options;
  const char* name;
  const galvan_backend_constant_t* constants;
  size_t constant_count;
  gv_ir_kernel_t* kernel;
  galvan_status_t status;
} call_t;

static call_t* running;

static void enter(void) { running->status = running->function(running); }

static galvan_status_t run(call_t call) {
  static char* stack;
  if (!stack) {
    char* memory = mmap(NULL, STACK_SIZE, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (memory == MAP_FAILED) return gv_status_from_errno(errno, "cannot map the compiler's stack");
    mprotect(memory, GUARD_SIZE, PROT_NONE);
    stack = memory;
  }
  ucontext_t caller;
  ucontext_t callee;
  getcontext(&callee);
  callee.uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_SIZE};
  callee.uc_link = &caller;
  makecontext(&callee, enter, 0);
  running = &call;
  swapcontext(&caller, &callee);
  running = NULL;
  return call.status;
}

static galvan_status_t parse(const call_t* call) {
  *call->frontend = gv_source_parse(call->input, call->options);
  return NULL;
}

static galvan_status_t check(const call_t* call) { return gv_source_check(*call->frontend); }

static galvan_status_t emit(const call_t* call) {
  return gv_source_emit(*call->frontend, call->name, call->constants, call->constant_count,
                        call->kernel);
}

galvan_status_t gv_frontend_parse(const gv_preprocess_input_t* input,
                                  const gv_ir_options_t* options, gv_frontend_t** out_frontend) {
  return run((call_t){parse, out_frontend, input, options});
}

galvan_status_t gv_frontend_check(gv_frontend_t* frontend) {
  return run((call_t){check, &frontend});
}

galvan_status_t gv_frontend_emit(gv_frontend_t* frontend, const char* name,
                                 const galvan_backend_constant_t* constants, size_t constant_count,
                                 gv_ir_kernel_t* out_kernel) {
  return run((call_t){emit, &frontend, .name = name, constants, constant_count, out_kernel});
}
