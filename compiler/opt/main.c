// galvan-opt: runs passes on IR from the standard input, and prints the result. For tests/passes.
//
//   galvan-opt [--debug] [--checked] [--wrap] [--processor=NAME [--variant=BITS]] PASS...
//
// A PASS is the name of one of ours, or else a pipeline of LLVM's. With --bitcode first, the result
// is bitcode.
#include <llvm-c/Analysis.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/IRReader.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/strings.h"
#include "cpu/passes.h"
#include "cuda/passes.h"
#include "passes/passes.h"
#include "sanitize/sanitize.h"

static const gv_step_t* const pipelines[] = {gv_common_steps, gv_cpu_steps, gv_sanitize_steps,
                                             gv_cuda_first_steps, gv_cuda_steps};

static gv_step_t find_step(const char* name) {
  for (size_t i = 0; i < GV_COUNT(pipelines); i++) {
    for (const gv_step_t* step = pipelines[i]; step->name; step++) {
      if (strcmp(step->name, name) == 0) return (gv_step_t){name, step->run};
    }
  }
  return (gv_step_t){name};
}

static int fail(const char* message) {
  fprintf(stderr, "galvan-opt: %s\n", message);
  return 1;
}

static void follow(gv_ir_kernel_t* kernel, const char* word) {
  const char* processor = "--processor=";
  if (strcmp(word, "--debug") == 0) {
    kernel->options.debug = true;
  } else if (strcmp(word, "--checked") == 0) {
    kernel->options.is_checked = true;
  } else if (strcmp(word, "--wrap") == 0) {
    kernel->options.checks_wrap = true;
  } else if (gv_starts_with(word, "--variant=")) {
    gv_cuda_build(kernel)->variant = strtoull(strchr(word, '=') + 1, NULL, 0);
  } else if (gv_starts_with(word, "--processor=sm_")) {
    kernel->error = gv_cuda_aim(kernel, &(gv_cuda_target_t){word + strlen(processor), "+ptx80"});
  } else if (strncmp(word, processor, strlen(processor)) == 0) {
    gv_cpu_target_t target = {"x86_64-unknown-linux-gnu", word + strlen(processor), ""};
    kernel->error = gv_cpu_aim(kernel, &target);
  } else if (strcmp(word, "common") == 0) {
    gv_ir_run_steps(kernel, gv_common_steps);
  } else if (strcmp(word, "cpu") == 0) {
    gv_ir_run_steps(kernel, gv_cpu_steps);
  } else {
    gv_ir_run_steps(kernel, (gv_step_t[]){find_step(word), {0}});
  }
}

int main(int argc, char** argv) {
  LLVMInitializeX86TargetInfo();
  LLVMInitializeX86Target();
  LLVMInitializeX86TargetMC();
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  char* message = NULL;
  LLVMMemoryBufferRef text;
  gv_ir_kernel_t kernel = {0};
  if (LLVMCreateMemoryBufferWithSTDIN(&text, &message) ||
      LLVMParseIRInContext2(LLVMContextCreate(), text, &kernel.module, &message)) {
    return fail(message);
  }
  bool writes_bitcode = argc > 1 && strcmp(argv[1], "--bitcode") == 0;
  for (int i = 1 + writes_bitcode; i < argc && !kernel.error; i++) follow(&kernel, argv[i]);
  if (kernel.error) return fail(galvan_status_message(kernel.error));
  if (writes_bitcode) return LLVMWriteBitcodeToFD(kernel.module, fileno(stdout), false, false);
  fputs(LLVMPrintModuleToString(kernel.module), stdout);
  return LLVMVerifyModule(kernel.module, LLVMReturnStatusAction, &message) ? fail(message) : 0;
}
