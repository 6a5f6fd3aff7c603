#include "drivers/cuda/nvrtc.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#include "base/interrupt.h"
#include "base/memory.h"
#include "base/refcount.h"
#include "base/status.h"
#include "base/thread.h"
#include "base/timeout.h"
#include "drivers/cuda/driver.h"

// NVRTC recurses deeply over nested expressions and templates.
enum { COMPILER_STACK_SIZE = 256 << 20, MAX_OPTIONS = 16 };

// Older versions take an anonymous struct for a declaration of nothing, and only warn, which would
// move the members after it.
enum { FIRST_WITH_ANONYMOUS_STRUCTS = 1208 };
static const char empty_declaration[] = "declaration does not declare anything";

// One compilation, on a thread of its own so that the caller can stop waiting for it.
typedef struct job_t {
  gv_refcount_t references;
  pthread_mutex_t mutex;
  pthread_cond_t changed;
  const gv_nvrtc_library_t* library;
  gv_nvrtc_request_t request;  // Owns its source.
  atomic_bool is_abandoned;
  bool is_done;
  gv_cu_result_t code;
  gv_nvrtc_result_t result;
} job_t;

void gv_nvrtc_result_free(gv_nvrtc_result_t* result) {
  galvan_blob_free(&result->ptx);
  galvan_blob_free(&result->cubin);
  galvan_blob_free(&result->log);
}

static void release_job(job_t* job) {
  if (!gv_refcount_release(&job->references)) return;
  gv_nvrtc_result_free(&job->result);
  gv_free(job->request.source);
  pthread_cond_destroy(&job->changed);
  pthread_mutex_destroy(&job->mutex);
  gv_free(job);
}

static int should_cancel(void* payload, void* unused) {
  (void)unused;
  job_t* job = payload;
  return atomic_load(&job->is_abandoned);
}

static int choose_options(const job_t* job, const char* arch, const char* options[MAX_OPTIONS]) {
  const gv_nvrtc_request_t* request = &job->request;
  int version = job->library->version;
  const struct {
    const char* text;
    bool applies;
  } candidates[MAX_OPTIONS] = {
      {arch, true},
      {"--std=c++17", true},
      {"--device-as-default-execution-space", true},
      {"--disable-warnings", true},
      {"--builtin-initializer-list=false", true},
      {"--modify-stack-limit=false", true},
      {"--diag-error=64", version < FIRST_WITH_ANONYMOUS_STRUCTS},
      {"--minimal", version >= 1204},
      {"--no-cache", version >= 1209},
      {"--fmad=false", !request->allow_contraction},
      {"--ftz=true", request->fast_math},
      {"--prec-div=false", request->fast_math},
      {"--prec-sqrt=false", request->fast_math},
      {"--device-debug", request->debug},
  };
  int count = 0;
  for (size_t i = 0; i < MAX_OPTIONS; i++) {
    if (candidates[i].applies) options[count++] = candidates[i].text;
  }
  return count;
}

static gv_cu_result_t fetch(void* program, gv_cu_result_t (*measure)(void*, size_t*),
                            gv_cu_result_t (*copy)(void*, char*), galvan_blob_t* out_blob) {
  size_t size = 0;
  gv_cu_result_t code = measure(program, &size);
  if (code != 0 || size == 0) return code;
  *out_blob = (galvan_blob_t){gv_allocate(size + 1), size};
  return out_blob->data ? copy(program, out_blob->data) : GV_NVRTC_ERROR_OUT_OF_MEMORY;
}

static gv_cu_result_t compile_program(job_t* job, void* program) {
  const gv_nvrtc_api_t* nvrtc = &job->library->api;
  char arch[48];
  const char* options[MAX_OPTIONS];
  (void)snprintf(arch, sizeof arch, "--gpu-architecture=%s_%d",
                 job->request.stops_at_ptx ? "compute" : "sm", job->request.capability);
  if (nvrtc->set_flow_callback) nvrtc->set_flow_callback(program, should_cancel, job);
  gv_cu_result_t code = nvrtc->compile(program, choose_options(job, arch, options), options);
  if (code != 0) {
    gv_cu_result_t fetched = fetch(program, nvrtc->log_size, nvrtc->log, &job->result.log);
    return fetched != 0 ? fetched : code;
  }
  code = fetch(program, nvrtc->ptx_size, nvrtc->ptx, &job->result.ptx);
  if (code != 0 || job->request.stops_at_ptx) return code;
  return fetch(program, nvrtc->cubin_size, nvrtc->cubin, &job->result.cubin);
}

static void* run_job(void* argument) {
  job_t* job = argument;
  const gv_nvrtc_api_t* nvrtc = &job->library->api;
  void* program = NULL;
  job->code = nvrtc->create(&program, job->request.source, GV_NVRTC_FILE_NAME, 0, NULL, NULL);
  if (job->code == 0) {
    job->code = compile_program(job, program);
    nvrtc->destroy(&program);
  }
  pthread_mutex_lock(&job->mutex);
  job->is_done = true;
  pthread_cond_signal(&job->changed);
  pthread_mutex_unlock(&job->mutex);
  release_job(job);
  return NULL;
}

// Returns false if the time ran out, or if the caller interrupted and `*out_interruption` says so.
static bool wait_for_job(job_t* job, uint64_t timeout_ns, galvan_status_t* out_interruption) {
  uint64_t deadline = gv_deadline_after(timeout_ns);
  pthread_mutex_lock(&job->mutex);
  while (!job->is_done && !*out_interruption && gv_time_until(deadline) > 0) {
    *out_interruption = gv_interrupt_wait(&job->changed, &job->mutex, deadline);
  }
  bool is_done = job->is_done && !*out_interruption;
  pthread_mutex_unlock(&job->mutex);
  return is_done;
}

// Words the errors about anonymous structs in the user's terms.
static galvan_status_t reword_log(int version, galvan_blob_t* log) {
  if (version >= FIRST_WITH_ANONYMOUS_STRUCTS || !log->data) return NULL;
  gv_text_t text = {0};
  const char* rest = log->data;
  for (const char* found; (found = strstr(rest, empty_declaration));) {
    gv_text_append(&text, rest, (size_t)(found - rest));
    gv_text_format(&text, "an anonymous struct needs NVRTC 12.8, and this is %d.%d", version / 100,
                   version % 100);
    rest = found + sizeof empty_declaration - 1;
  }
  gv_text_string(&text, rest);
  galvan_blob_free(log);
  return gv_text_finish(&text, log);
}

static galvan_status_t take_result(job_t* job, gv_nvrtc_result_t* out_result) {
  int version = job->library->version;
  if (job->code == GV_NVRTC_ERROR_OUT_OF_MEMORY) return gv_out_of_memory();
  if (job->code != 0 && job->code != GV_NVRTC_ERROR_COMPILATION) {
    return galvan_status_create(GALVAN_UNAVAILABLE, "NVRTC %d.%d cannot compile for sm_%d: %s",
                                version / 100, version % 100, job->request.capability,
                                job->result.log.data ? job->result.log.data : "it gave no reason");
  }
  GALVAN_TRY(reword_log(version, &job->result.log));
  *out_result = job->result;
  job->result = (gv_nvrtc_result_t){0};
  return NULL;
}

static galvan_status_t run_with_timeout(job_t* job, gv_nvrtc_result_t* out_result) {
  pthread_t thread;
  gv_refcount_retain(&job->references);
  galvan_status_t status = gv_thread_start(run_job, job, COMPILER_STACK_SIZE, &thread);
  if (status) {
    gv_refcount_release(&job->references);
    return status;
  }
  uint64_t timeout_ns = gv_compile_timeout_ns();
  if (wait_for_job(job, timeout_ns, &status)) {
    pthread_join(thread, NULL);
    return take_result(job, out_result);
  }
  // A thread still inside NVRTC would crash a process that exits, so give it a moment to stop.
  atomic_store(&job->is_abandoned, true);
  galvan_status_t later = NULL;
  if (wait_for_job(job, UINT64_C(1000000000), &later)) {
    pthread_join(thread, NULL);
  } else {
    pthread_detach(thread);
  }
  GALVAN_TRY(gv_status_first(status, later));
  return galvan_status_create(GALVAN_DEADLINE_EXCEEDED,
                              "NVRTC did not finish in %g s; GALVAN_COMPILE_TIMEOUT sets the limit",
                              (double)timeout_ns / 1e9);
}

// An NVRTC that is older than the GPU may know an earlier minor version, whose binaries run on it.
static galvan_status_t choose_capability(const gv_nvrtc_library_t* library, int wanted,
                                         int* out_capability) {
  *out_capability = 0;
  for (int i = 0; i < library->capability_count; i++) {
    int known = library->capabilities[i];
    if (gv_cuda_binary_suits(known, wanted)) *out_capability = GV_MAX(*out_capability, known);
  }
  if (*out_capability) return NULL;
  return galvan_status_create(GALVAN_UNAVAILABLE,
                              "NVRTC %d.%d does not know sm_%d; name a newer one in GALVAN_NVRTC",
                              library->version / 100, library->version % 100, wanted);
}

galvan_status_t gv_nvrtc_compile(const gv_nvrtc_request_t* request, gv_nvrtc_result_t* out_result) {
  *out_result = (gv_nvrtc_result_t){0};
  const gv_nvrtc_library_t* library;
  int capability;
  GALVAN_TRY(gv_nvrtc_load(&library));
  GALVAN_TRY(choose_capability(library, request->capability, &capability));
  job_t* job = gv_allocate(sizeof *job);
  if (!job) return gv_out_of_memory();
  gv_refcount_init(&job->references);
  pthread_mutex_init(&job->mutex, NULL);
  gv_condition_init(&job->changed);
  job->library = library;
  job->request = *request;
  job->request.capability = capability;
  job->request.source = gv_string_copy(request->source);
  galvan_status_t status =
      job->request.source ? run_with_timeout(job, out_result) : gv_out_of_memory();
  release_job(job);
  return status;
}

// NVRTC takes no PTX, and the libraries that do need a GPU or a second download. But it copies
// inline assembly into its own PTX as it is, so a module can sit between the end of one function
// and the start of another.
galvan_status_t gv_nvrtc_assemble(const gv_nvrtc_request_t* request,
                                  gv_nvrtc_result_t* out_result) {
  static const char end_of_header[] = ".address_size 64";
  const char* body = strstr(request->source, end_of_header);
  if (!body) return galvan_status_create(GALVAN_INTERNAL, "NVRTC's PTX has no header");
  gv_text_t assembly = {0}, source = {0};
  gv_text_string(&assembly, "ret; }");
  for (body += sizeof end_of_header - 1; *body; body++) {
    if (*body == '%') gv_text_char(&assembly, '%');
    gv_text_char(&assembly, *body);
  }
  gv_text_string(&assembly, "\n.func __galvan_after() {");
  gv_text_string(&source, "extern \"C\" __global__ void __galvan_before() { asm volatile(");
  gv_text_c_literal(&source, gv_text_get(&assembly));
  gv_text_string(&source, " :: \"n\"(0)); }\n");
  gv_nvrtc_request_t wrapped = *request;
  wrapped.source = gv_text_get(&source);
  galvan_status_t status = assembly.failed || source.failed
                               ? gv_out_of_memory()
                               : gv_nvrtc_compile(&wrapped, out_result);
  gv_text_free(&assembly);
  gv_text_free(&source);
  return status;
}
