// galvan-compiler, which Galvan's library starts. src/library/client/messages.h has what they say.
//
// The first process only hands out jobs (dispatcher.c). It forks a parser for each source, and a
// parser forks a worker for each job (parser.c). So one parse serves many kernels at once, and a
// crash costs one job.
#include <dirent.h>
#include <llvm-c/Target.h>
#include <llvm/Config/llvm-config.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/strings.h"
#include "library/client/messages.h"
#include "server/dispatcher.h"
#include "server/guard.h"

#define INITIALIZE_TARGET(name)         \
  do {                                  \
    LLVMInitialize##name##TargetInfo(); \
    LLVMInitialize##name##Target();     \
    LLVMInitialize##name##TargetMC();   \
    LLVMInitialize##name##AsmPrinter(); \
  } while (0)

static void initialize_llvm(void) {
  INITIALIZE_TARGET(X86);
  INITIALIZE_TARGET(AArch64);
  INITIALIZE_TARGET(NVPTX);
  LLVMInitializeX86AsmParser();
  LLVMInitializeAArch64AsmParser();
}

// Files and folders that the host later closes or leaves must not stay open here.
static void let_go_of_host(void) {
  DIR* folder = opendir("/proc/self/fd");
  for (const struct dirent* entry; folder && (entry = readdir(folder));) {
    uint64_t descriptor;
    if (!gv_parse_unsigned(entry->d_name, &descriptor)) continue;
    if (descriptor > STDERR_FILENO && (int)descriptor != dirfd(folder)) close((int)descriptor);
  }
  if (folder) closedir(folder);
  if (chdir("/") != 0) perror("/");
}

int main(int argc, char** argv) {
  uint64_t host;
  if (argc != 3 || strcmp(argv[1], GV_COMPILER_SERVE) != 0 || !gv_parse_unsigned(argv[2], &host)) {
    fputs("This is Galvan's compiler, with LLVM " LLVM_VERSION_STRING
          ". Galvan starts it when it "
          "needs it.\nTo compile kernels yourself, use 'galvan compile'.\n",
          stderr);
    return 2;
  }
  let_go_of_host();
  gv_guard_install();
  initialize_llvm();
  gv_dispatcher_run(STDIN_FILENO, (pid_t)host);
  _exit(EXIT_SUCCESS);  // LLVM's destructors would only keep the host waiting.
}
