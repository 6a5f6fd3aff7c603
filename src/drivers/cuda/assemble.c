#include "drivers/cuda/assemble.h"

#include "base/interrupt.h"
#include "base/memory.h"
#include "base/refcount.h"
#include "base/status.h"
#include "base/thread.h"
#include "base/timeout.h"
#include "base/trace.h"
#include "library/cache/cache.h"

enum { STACK_SIZE = 64 << 20 };

// NVIDIA's assembler cannot be stopped, so it runs on a thread that the caller can leave behind.
typedef struct job_t {
  gv_refcount_t references;
  pthread_mutex_t mutex;
  pthread_cond_t changed;
  bool is_done;
  int gpu;
  bool debug;
  galvan_blob_t ptx, cubin;
  galvan_status_t status;
} job_t;

static void release_job(job_t* job) {
  if (!gv_refcount_release(&job->references)) return;
  galvan_status_free(job->status);
  galvan_blob_free(&job->ptx);
  galvan_blob_free(&job->cubin);
  pthread_cond_destroy(&job->changed);
  pthread_mutex_destroy(&job->mutex);
  gv_free(job);
}

static galvan_status_t link_ptx(job_t* job) {
  char log[1024] = "";
  int options[] = {GV_CU_JIT_ERROR_LOG_BUFFER, GV_CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
                   GV_CU_JIT_GENERATE_DEBUG_INFO};
  // NOLINTNEXTLINE(performance-no-int-to-ptr): CUDA takes numbers in the place of pointers.
  void* values[] = {log, (void*)sizeof log, (void*)(uintptr_t)job->debug};
  gv_cu_link_t link;
  GALVAN_TRY(gv_cuda_status(gv_cu.link_create(GV_COUNT(options), options, values, &link),
                            "starting NVIDIA's assembler"));
  void* cubin = NULL;
  size_t size = 0;
  gv_cu_result_t result = gv_cu.link_add(link, GV_CU_JIT_INPUT_PTX, job->ptx.data, job->ptx.size,
                                         "kernel.ptx", 0, NULL, NULL);
  if (!result) result = gv_cu.link_complete(link, &cubin, &size);
  galvan_status_t status = result ? gv_cuda_status(result, "assembling the kernel's PTX")
                                  : galvan_blob_copy(cubin, size, &job->cubin);
  gv_cu.link_destroy(link);
  return *log ? galvan_status_annotate(status, "%s", log) : status;
}

// The job holds the context itself, because it can outlive its device.
static galvan_status_t link_in_context(job_t* job) {
  gv_cu_context_t context;
  GALVAN_TRY(gv_cuda_status(gv_cu.context_retain(&context, job->gpu), "opening the GPU"));
  gv_cu.context_push(context);
  galvan_status_t status = link_ptx(job);
  gv_cu.context_pop(&context);
  gv_cu.context_release(job->gpu);
  return status;
}

static void* run_job(void* argument) {
  job_t* job = argument;
  job->status = link_in_context(job);
  pthread_mutex_lock(&job->mutex);
  job->is_done = true;
  pthread_cond_signal(&job->changed);
  pthread_mutex_unlock(&job->mutex);
  release_job(job);
  return NULL;
}

static galvan_status_t wait_for_job(job_t* job) {
  uint64_t timeout_ns = gv_compile_timeout_ns(), deadline = gv_deadline_after(timeout_ns);
  galvan_status_t status = NULL;
  pthread_mutex_lock(&job->mutex);
  while (!job->is_done && !status && gv_time_until(deadline) > 0) {
    status = gv_interrupt_wait(&job->changed, &job->mutex, deadline);
  }
  bool is_done = job->is_done;
  pthread_mutex_unlock(&job->mutex);
  if (status || is_done) return status;
  return galvan_status_create(GALVAN_DEADLINE_EXCEEDED,
                              "NVIDIA's assembler timed out after %g seconds; "
                              "GALVAN_COMPILE_TIMEOUT sets that limit",
                              (double)timeout_ns / 1e9);
}

static galvan_status_t make_cubin(void* argument, galvan_blob_t* out_cubin) {
  job_t* job = argument;
  pthread_t thread;
  gv_refcount_retain(&job->references);
  galvan_status_t status = gv_thread_start(run_job, job, STACK_SIZE, &thread);
  if (status) {
    gv_refcount_release(&job->references);
    return status;
  }
  gv_zone_t zone = gv_zone_begin("assemble");
  status = wait_for_job(job);
  gv_zone_end(zone, NULL);
  if (status) {
    pthread_detach(thread);
    return status;
  }
  pthread_join(thread, NULL);
  *out_cubin = job->cubin;
  job->cubin = (galvan_blob_t){0};
  return galvan_status_clone(job->status);
}

static gv_digest_t make_key(const gv_cuda_gpu_t* gpu, const job_t* job) {
  int version = 0;
  gv_cu.version(&version);
  gv_hash_t hash;
  gv_hash_begin(&hash);
  gv_hash_string(&hash, "cubin");
  gv_hash_number(&hash, (uint64_t)version);
  gv_hash_number(&hash, (uint64_t)gpu->capability);
  gv_hash_number(&hash, job->debug);
  gv_hash_bytes(&hash, job->ptx.data, job->ptx.size);
  return gv_hash_end(&hash);
}

galvan_status_t gv_cuda_assemble(gv_cuda_device_t* device, const char* ptx, size_t size, bool debug,
                                 galvan_blob_t* out_cubin) {
  job_t* job = gv_allocate(sizeof *job);
  if (!job) return gv_out_of_memory();
  *job = (job_t){.gpu = device->gpu->handle, .debug = debug};
  gv_refcount_init(&job->references);
  pthread_mutex_init(&job->mutex, NULL);
  gv_condition_init(&job->changed);
  galvan_status_t status = galvan_blob_copy(ptx, size, &job->ptx);
  if (!status) {
    gv_digest_t key = make_key(device->gpu, job);
    status = gv_cache_get(&key, make_cubin, job, out_cubin);
  }
  release_job(job);
  return status;
}
