#include "server/guard.h"

#include <execinfo.h>
#include <fcntl.h>
#include <llvm-c/ErrorHandling.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/socket.h"
#include "library/client/messages.h"
#include "server/bridge.h"

// Linux leaves at least 128 MiB free below the stack, so it can grow this far after the start.
#define STACK_SIZE ((size_t)120 << 20)
#define MAX_FRAME_SIZE ((size_t)1 << 20)
#define SPELL(number) #number
#define TEXT_OF(number) SPELL(number)
#define OUR_FAULT "; this is a fault in Galvan, so please report it with the source"

static volatile int guarded = GV_NO_DESCRIPTOR;
static char subject[1024];
static uintptr_t stack_top;
static size_t stack_size;

__attribute__((noreturn)) static void die(galvan_code_t code, const char* message) {
  int channel = guarded;
  gv_guard_end();
  char text[2 * sizeof subject];
  const char* end = stpcpy(stpcpy(text, subject), message);
  gv_message_send(channel, code, text, (size_t)(end - text), NULL);
  _exit(EXIT_FAILURE);
}

void gv_guard_out_of_memory(void) {
  die(GALVAN_RESOURCE_EXHAUSTED,
      "the compiler ran out of memory; it may use " TEXT_OF(GV_COMPILER_MEMORY_GIB) " GiB");
}

static void on_fatal_error(const char* reason) {
  char message[sizeof subject];
  snprintf(message, sizeof message, "the compiler failed: %.800s" OUR_FAULT, reason);
  die(GALVAN_INTERNAL, message);
}

static void on_crash(int signal, siginfo_t* info, void* context) {
  (void)context;
  if (signal == SIGSEGV && stack_top - (uintptr_t)info->si_addr < stack_size + MAX_FRAME_SIZE) {
    die(GALVAN_COMPILE_ERROR,
        "the compiler ran out of stack: an expression is too long, or something nests too deeply");
  }
  void* frames[64];
  backtrace_symbols_fd(frames, backtrace(frames, GV_COUNT(frames)), STDERR_FILENO);
  die(GALVAN_INTERNAL, "the compiler crashed" OUR_FAULT);
}

static void catch_crashes(void) {
  static const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT};
  static char stack[128 << 10];
  sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
  struct sigaction action = {.sa_sigaction = on_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK};
  for (size_t i = 0; i < GV_COUNT(signals); i++) sigaction(signals[i], &action, NULL);
  LLVMInstallFatalErrorHandler(on_fatal_error);
  gv_bridge_on_exhaustion(gv_guard_out_of_memory);
}

// Returns the limit, which is less than `wanted` if the system allows no more.
static rlim_t set_limit(int resource, rlim_t wanted) {
  struct rlimit limit = {0};
  getrlimit(resource, &limit);
  limit.rlim_cur = GV_MIN(wanted, limit.rlim_max);
  setrlimit(resource, &limit);
  return limit.rlim_cur;
}

void gv_guard_install(void) {
  stack_top = (uintptr_t)__builtin_frame_address(0);
  stack_size = set_limit(RLIMIT_STACK, STACK_SIZE);
  set_limit(RLIMIT_AS, (rlim_t)GV_COMPILER_MEMORY_GIB << 30);
  set_limit(RLIMIT_CORE, 0);
  set_limit(RLIMIT_NOFILE, RLIM_INFINITY);
  catch_crashes();
}

pid_t gv_guard_fork(void) {
  pid_t parent = getpid();
  pid_t child = fork();
  if (child != 0) return child;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(EXIT_FAILURE);
  return 0;
}

// The request has been read, so there is nothing to read on the channel but its end.
static void end_if_abandoned(int signal) {
  (void)signal;
  if (poll(&(struct pollfd){.fd = guarded, .events = POLLIN}, 1, 0) > 0) _exit(EXIT_FAILURE);
}

void gv_guard_begin(int channel, const char* file, const char* kernel) {
  snprintf(subject, sizeof subject,
           *kernel ? "%.600s: error: kernel '%.300s': " : "%.600s: error: ", file, kernel);
  guarded = channel;
  sigaction(SIGIO, &(struct sigaction){.sa_handler = end_if_abandoned, .sa_flags = SA_RESTART},
            NULL);
  fcntl(channel, F_SETOWN, getpid());
  fcntl(channel, F_SETFL, O_ASYNC);
  end_if_abandoned(SIGIO);
}

void gv_guard_end(void) {
  fcntl(guarded, F_SETFL, 0);
  guarded = GV_NO_DESCRIPTOR;
}

void gv_reply(int channel, galvan_status_t status, const galvan_blob_t* result) {
  const char* data = status ? galvan_status_message(status) : result->data;
  size_t size = status ? strlen(data) : result->size;
  gv_message_send(channel, galvan_status_code(status), data, size, NULL);
  close(channel);
}
