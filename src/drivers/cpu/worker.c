#include "drivers/cpu/worker.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/status.h"

// A region holds the scheduler, threadgroup memory, the main stack and the fibers' stacks. What
// lies between them is never mapped. A SIMD-group's threads share a stack.
enum {
  GUARD_SIZE = 1 << 20,
  THREAD_STACK = 6 << 20,
  FIBER_THREAD_STACK = 176 << 10,
  SPARE_STACK = 1 << 20,  // For vectors that spill, and for the driver's own calls.

  SCHEDULER_SIZE = 64 << 10,
  THREADGROUP = SCHEDULER_SIZE + GUARD_SIZE,
  STACKS = THREADGROUP + GV_CPU_THREADGROUP_ROOM + GUARD_SIZE,
  MAIN_STACK_SIZE = GV_CPU_LANES * THREAD_STACK + SPARE_STACK,
  FIBER_STACK_SIZE = GV_CPU_LANES * FIBER_THREAD_STACK + SPARE_STACK,
  FIBER_STACKS = STACKS + GUARD_SIZE + MAIN_STACK_SIZE,
  FIBER_STRIDE = GUARD_SIZE + FIBER_STACK_SIZE,
  REGION_SIZE = FIBER_STACKS + GV_CPU_MAX_SIMDGROUPS * FIBER_STRIDE,

  // Spreads the stacks' tops over the sets of the TLB and of the caches.
  STAGGER = 4096 + 7 * 64,
};

_Static_assert(sizeof(gv_cpu_scheduler_t) <= SCHEDULER_SIZE, "parts overlap");

#ifdef __linux__
#define DISCARD_PAGES MADV_DONTNEED
#else
#define DISCARD_PAGES MADV_FREE
#endif

static char* at(const gv_cpu_worker_t* worker, size_t offset) {
  return (char*)worker->scheduler + offset;
}

// Where the stack ends that follows `count` fibers' stacks. The main stack follows none.
static size_t stack_end(size_t count) { return FIBER_STACKS + count * FIBER_STRIDE; }

static galvan_status_t open_range(const gv_cpu_worker_t* worker, size_t start, size_t size) {
  if (mprotect(at(worker, start), size, PROT_READ | PROT_WRITE) == 0) return NULL;
  return gv_status_from_errno(errno, "cannot allocate a kernel's stacks");
}

// Takes address space only: pages cost memory once they are touched.
static galvan_status_t reserve_region(gv_cpu_worker_t* worker) {
  void* region = mmap(NULL, REGION_SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANON | MAP_NORESERVE, -1, 0);
  if (region == MAP_FAILED) return gv_status_from_errno(errno, "cannot reserve a kernel's stacks");
#ifdef MADV_NOHUGEPAGE
  madvise(region, REGION_SIZE, MADV_NOHUGEPAGE);
#endif
  worker->scheduler = region;
  worker->threadgroup_memory = at(worker, THREADGROUP);
  GALVAN_TRY(open_range(worker, 0, SCHEDULER_SIZE));
  GALVAN_TRY(open_range(worker, THREADGROUP, GV_CPU_THREADGROUP_ROOM));
  GALVAN_TRY(open_range(worker, stack_end(0) - MAIN_STACK_SIZE, MAIN_STACK_SIZE));
  gv_cpu_scheduler_init(worker->scheduler);
  worker->scheduler->stack_tops[GV_CPU_MAX_SIMDGROUPS] = at(worker, stack_end(0) - STAGGER);
  return NULL;
}

galvan_status_t gv_cpu_worker_create(gv_cpu_worker_t** out_worker) {
  gv_cpu_worker_t* worker = gv_allocate(sizeof *worker);
  galvan_status_t status = worker ? reserve_region(worker) : gv_out_of_memory();
  if (status) gv_cpu_worker_destroy(worker);
  *out_worker = status ? NULL : worker;
  return status;
}

void gv_cpu_worker_destroy(gv_cpu_worker_t* worker) {
  if (!worker) return;
  if (worker->scheduler) munmap(worker->scheduler, REGION_SIZE);
  gv_free(worker);
}

galvan_status_t gv_cpu_worker_prepare_stacks(gv_cpu_worker_t* worker, uint32_t thread_count) {
  for (; worker->stack_count * GV_CPU_LANES < thread_count; worker->stack_count++) {
    size_t count = worker->stack_count + 1;
    GALVAN_TRY(open_range(worker, stack_end(count) - FIBER_STACK_SIZE, FIBER_STACK_SIZE));
    worker->scheduler->stack_tops[count - 1] = at(worker, stack_end(count) - count * STAGGER);
  }
  return NULL;
}

// A kernel touches every page of a large frame, so one page tells how deep a stack has been.
static bool has_been_deep(const gv_cpu_worker_t* worker, size_t depth) {
  for (size_t count = 0; count <= worker->stack_count; count++) {
    unsigned char is_resident = 0;
    mincore(at(worker, stack_end(count) - depth), 1, (void*)&is_resident);
    if (is_resident & 1) return true;
  }
  return false;
}

// Looking at pages is slow, so two cheaper tests come first: a page takes time to bring in, and the
// system counts each such fault.
void gv_cpu_worker_trim_stacks(gv_cpu_worker_t* worker, uint64_t elapsed_ns) {
  enum { KEPT_DEPTH = 704 << 10, UNSEEN_GROWTH = 4 << 20, NS_TO_GROW_4_MB = 200000 };
  worker->busy_ns += elapsed_ns;
  if (worker->busy_ns < NS_TO_GROW_4_MB) return;
  worker->busy_ns = 0;
  struct rusage usage;
  if (getrusage(RUSAGE_SELF, &usage) != 0 || usage.ru_minflt < worker->fault_limit) return;
  if (has_been_deep(worker, KEPT_DEPTH)) {
    madvise(at(worker, STACKS), stack_end(worker->stack_count) - STACKS, DISCARD_PAGES);
  }
  worker->fault_limit = usage.ru_minflt + UNSEEN_GROWTH / sysconf(_SC_PAGESIZE);
}

bool gv_cpu_worker_is_stack_guard(const gv_cpu_worker_t* worker, const void* address) {
  uintptr_t offset = (uintptr_t)address - (uintptr_t)worker->scheduler;
  return offset >= STACKS && offset < stack_end(worker->stack_count);
}

size_t gv_cpu_stack_size(bool is_fiber) { return is_fiber ? FIBER_THREAD_STACK : THREAD_STACK; }
