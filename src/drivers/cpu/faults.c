// A handler ends a kernel by pointing the interrupted registers at the place where the host entered
// it, and returning. Nothing is unwound, because only kernel code was on those stacks.
#include "drivers/cpu/faults.h"

#include <errno.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/ucontext.h>

#include "base/memory.h"
#include "base/status.h"

static const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, GV_CPU_INTERRUPT};

// A host handler installed over ours may pass signals on to ours, and if ours then passed them
// back, they would go round for ever. So each handler that we displace gets a different one of
// ours, which passes signals only to it.
enum { GENERATIONS = 6, SIGNAL_STACK_SIZE = 256 << 10 };

static struct sigaction displaced[GV_COUNT(signals)][GENERATIONS];
static size_t displaced_count[GV_COUNT(signals)];
static pthread_mutex_t install_mutex = PTHREAD_MUTEX_INITIALIZER;

// Unlike _Thread_local in a loaded library, reading a key never allocates.
static pthread_once_t once = PTHREAD_ONCE_INIT;
static pthread_key_t worker_key;
static pthread_key_t stack_key;
static int key_error;

static void resume_at(ucontext_t* interrupted, const gv_cpu_context_t* context) {
#if defined(__APPLE__) && defined(__x86_64__)
  interrupted->uc_mcontext->__ss.__rsp = (uintptr_t)context->stack;
  interrupted->uc_mcontext->__ss.__rip = (uintptr_t)context->code;
  interrupted->uc_mcontext->__ss.__rbp = (uintptr_t)context->frame;
#elif defined(__APPLE__)
  interrupted->uc_mcontext->__ss.__sp = (uintptr_t)context->stack;
  interrupted->uc_mcontext->__ss.__pc = (uintptr_t)context->code;
  interrupted->uc_mcontext->__ss.__fp = (uintptr_t)context->frame;
#elif defined(__x86_64__)
  interrupted->uc_mcontext.gregs[REG_RSP] = (greg_t)context->stack;
  interrupted->uc_mcontext.gregs[REG_RIP] = (greg_t)context->code;
  interrupted->uc_mcontext.gregs[REG_RBP] = (greg_t)context->frame;
#else
  interrupted->uc_mcontext.sp = (uintptr_t)context->stack;
  interrupted->uc_mcontext.pc = (uintptr_t)context->code;
  interrupted->uc_mcontext.regs[29] = (uintptr_t)context->frame;
#endif
}

static bool was_sent(const siginfo_t* info) {
#ifdef __APPLE__
  return info->si_code == SI_USER || info->si_code == SI_QUEUE;
#else
  return info->si_code <= 0;
#endif
}

// Returns false if the signal is none of our business.
static bool end_kernel(int number, const siginfo_t* info, ucontext_t* interrupted) {
  gv_cpu_worker_t* worker = pthread_getspecific(worker_key);
  if (!worker) return false;
  if (number == GV_CPU_INTERRUPT) {
    if (!atomic_exchange(&worker->is_interrupted, false)) return false;
    if (!worker->scheduler->is_running) return true;
  } else if (!worker->scheduler->is_running || was_sent(info)) {
    return false;
  }
  worker->scheduler->is_running = false;
  worker->fault_signal = number;
  worker->fault_address = info->si_addr;
  resume_at(interrupted, &worker->scheduler->host);
  return true;
}

// Does what the system would have done with `action` installed.
static void pass_on(const struct sigaction* action, int number, siginfo_t* info, void* context) {
  if (action->sa_handler == SIG_IGN && was_sent(info)) return;
  if (action->sa_handler == SIG_DFL || action->sa_handler == SIG_IGN) {
    signal(number, SIG_DFL);
    // A bad access happens again on return, and then the core dump shows its true place.
    if (was_sent(info) || (number != SIGSEGV && number != SIGBUS)) raise(number);
    return;
  }
  if (action->sa_flags & SA_RESETHAND) signal(number, SIG_DFL);
  sigset_t blocked = action->sa_mask;
  if (!(action->sa_flags & SA_NODEFER)) sigaddset(&blocked, number);
  pthread_sigmask(SIG_BLOCK, &blocked, NULL);
  if (action->sa_flags & SA_SIGINFO) {
    action->sa_sigaction(number, info, context);
  } else {
    action->sa_handler(number);
  }
}

static void handle(size_t generation, int number, siginfo_t* info, void* context) {
  if (end_kernel(number, info, context)) return;
  for (size_t i = 0; i < GV_COUNT(signals); i++) {
    if (signals[i] == number) pass_on(&displaced[i][generation], number, info, context);
  }
}

#define HANDLER(generation)                                                     \
  static void handle_##generation(int number, siginfo_t* info, void* context) { \
    handle(generation, number, info, context);                                  \
  }
HANDLER(0)
HANDLER(1)
HANDLER(2)
HANDLER(3)
HANDLER(4)
HANDLER(5)

static void (*const handlers[GENERATIONS])(int, siginfo_t*, void*) = {
    handle_0, handle_1, handle_2, handle_3, handle_4, handle_5,
};

enum { HANDLER_FLAGS = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART };

// GENERATIONS for a handler of the host's.
static size_t generation_of(const struct sigaction* action) {
  size_t generation = 0;
  while (generation < GENERATIONS && action->sa_sigaction != handlers[generation]) generation++;
  return generation;
}

// A host that saves and restores a handler with signal() loses its flags.
static bool is_in_place(const struct sigaction* action) {
  return generation_of(action) < GENERATIONS && (action->sa_flags & HANDLER_FLAGS) == HANDLER_FLAGS;
}

// GENERATIONS if there is none left, and then the host's handler stays.
static size_t generation_to_displace(size_t index, const struct sigaction* action) {
  size_t generation = 0;
  for (; generation < displaced_count[index]; generation++) {
    if (displaced[index][generation].sa_handler == action->sa_handler) return generation;
  }
  if (generation < GENERATIONS) displaced[index][displaced_count[index]++] = *action;
  return generation;
}

static void install(size_t index) {
  struct sigaction current;
  if (sigaction(signals[index], NULL, &current) != 0 || is_in_place(&current)) return;
  size_t generation = generation_of(&current);
  if (generation == GENERATIONS) generation = generation_to_displace(index, &current);
  if (generation == GENERATIONS) return;
  struct sigaction ours = {.sa_flags = HANDLER_FLAGS};
  ours.sa_sigaction = handlers[generation];
  sigemptyset(&ours.sa_mask);
  sigaction(signals[index], &ours, NULL);
}

// The value of `stack_key` in a thread that came with a signal stack of its own.
static char borrowed_stack;

static void free_signal_stack(void* memory) {
  stack_t current;
  if (memory == &borrowed_stack) return;
  if (sigaltstack(NULL, &current) == 0 && current.ss_sp == memory) {
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE, .ss_size = SIGNAL_STACK_SIZE}, NULL);
  }
  munmap(memory, SIGNAL_STACK_SIZE);
}

static void lock_install(void) { pthread_mutex_lock(&install_mutex); }
static void unlock_install(void) { pthread_mutex_unlock(&install_mutex); }

static void create_keys(void) {
  key_error = pthread_key_create(&worker_key, NULL);
  if (!key_error) key_error = pthread_key_create(&stack_key, free_signal_stack);
  pthread_atfork(lock_install, unlock_install, unlock_install);
}

void gv_cpu_faults_install(void) {
  pthread_once(&once, create_keys);
  if (key_error) return;
  lock_install();
  for (size_t i = 0; i < GV_COUNT(signals); i++) install(i);
  unlock_install();
}

void gv_cpu_faults_refresh(void) {
  struct sigaction current;
  if (sigaction(SIGSEGV, NULL, &current) == 0 && !is_in_place(&current)) gv_cpu_faults_install();
}

// The handler for a full stack needs another stack to run on.
static galvan_status_t add_signal_stack(void) {
  stack_t stack;
  void* memory = &borrowed_stack;
  if (sigaltstack(NULL, &stack) != 0 || (stack.ss_flags & SS_DISABLE)) {
    memory = mmap(NULL, SIGNAL_STACK_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (memory == MAP_FAILED) return gv_status_from_errno(errno, "cannot allocate a signal stack");
    sigaltstack(&(stack_t){.ss_sp = memory, .ss_size = SIGNAL_STACK_SIZE}, NULL);
  }
  // A host's threads often block all signals, and a blocked fault kills the process.
  sigset_t ours;
  sigemptyset(&ours);
  for (size_t i = 0; i < GV_COUNT(signals); i++) sigaddset(&ours, signals[i]);
  pthread_sigmask(SIG_UNBLOCK, &ours, NULL);
  if (pthread_setspecific(stack_key, memory) == 0) return NULL;
  free_signal_stack(memory);
  return gv_out_of_memory();
}

galvan_status_t gv_cpu_faults_attach(gv_cpu_worker_t* worker) {
  if (key_error) return gv_status_from_errno(key_error, "cannot create a thread-specific key");
  if (!pthread_getspecific(stack_key)) GALVAN_TRY(add_signal_stack());
  return pthread_setspecific(worker_key, worker) == 0 ? NULL : gv_out_of_memory();
}

void gv_cpu_faults_detach(void) { pthread_setspecific(worker_key, NULL); }
