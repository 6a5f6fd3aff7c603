#include "drivers/cuda/nvrtc.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/dynamic_library.h"
#include "base/memory.h"
#include "base/process.h"
#include "base/refcount.h"
#include "base/strings.h"
#include "base/thread.h"
#include "drivers/cuda/driver.h"

// Finding and loading -----------------------------------------------------------------------------

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static char found_path[PATH_MAX];
static gv_nvrtc_api_t nvrtc;
static int loaded_version;  // 1209 for 12.9, or 0 before loading.

#define SYMBOL(name, symbol, is_optional, parameters) \
  {#symbol, offsetof(gv_nvrtc_api_t, name), is_optional},
static const gv_symbol_t symbols[] = {GV_NVRTC_FUNCTIONS(SYMBOL)};

static const char* const toolkit_variables[] = {"CUDA_HOME", "CUDA_PATH"};
static const char system_folders[] =
    "/usr/local/cuda/lib64:/opt/cuda/lib64:/usr/lib/x86_64-linux-gnu:/usr/lib/aarch64-linux-gnu:"
    "/usr/lib64";

static bool accept_file(const char* path) {
  struct stat file;
  if (stat(path, &file) == 0 && S_ISREG(file.st_mode) && realpath(path, found_path)) return true;
  found_path[0] = '\0';
  return false;
}

// `folders` is separated by colons, and may be NULL.
static bool find_in_folders(const char* folders, const char* below, const char* name) {
  while (folders && *folders) {
    char path[PATH_MAX];
    int length = (int)strcspn(folders, ":");
    int size = snprintf(path, sizeof path, "%.*s/%s%s", length, folders, below, name);
    if (length > 0 && size < (int)sizeof path && accept_file(path)) return true;
    folders += length + (folders[length] == ':');
  }
  return false;
}

static bool find_by_loader(const char* name, int flags) {
  void* library = dlopen(name, RTLD_LAZY | flags);
  void* symbol = library ? dlsym(library, "nvrtcVersion") : NULL;
  Dl_info info;
  return symbol && dladdr(symbol, &info) && accept_file(info.dli_fname);
}

static bool find_on_disk(const char* name) {
  if (find_in_folders(gv_environment("LD_LIBRARY_PATH"), "", name)) return true;
  for (size_t i = 0; i < GV_COUNT(toolkit_variables); i++) {
    const char* toolkit = gv_environment(toolkit_variables[i]);
    if (find_in_folders(toolkit, "lib64/", name) || find_in_folders(toolkit, "lib/", name)) {
      return true;
    }
  }
  return find_in_folders(system_folders, "", name);
}

// Loading NVRTC maps 100 MB, so the loader is asked only when no likely folder has it.
static galvan_status_t find_library(void) {
  static const char* const all_names[] = {"libnvrtc.so.13", "libnvrtc.so.12", NULL};
  if (found_path[0]) return NULL;
  const char* chosen = gv_environment("GALVAN_NVRTC");
  if (chosen) {
    if (accept_file(chosen) || (!strchr(chosen, '/') && find_by_loader(chosen, 0))) return NULL;
    return galvan_status_create(GALVAN_UNAVAILABLE, "GALVAN_NVRTC is '%s', which is not a library",
                                chosen);
  }
  // A driver cannot load what a newer major version compiled.
  const char* const* names = all_names + (gv_cuda_loaded_version() == 12);
  for (const char* const* name = names; *name; name++) {
    if (find_by_loader(*name, RTLD_NOLOAD)) return NULL;
  }
  for (const char* const* name = names; *name; name++) {
    if (find_on_disk(*name) || find_by_loader(*name, 0)) return NULL;
  }
  return galvan_status_create(GALVAN_UNAVAILABLE,
                              "compiling for cuda needs NVRTC (%s), which is not on this system; "
                              "install the CUDA toolkit, or name the library in GALVAN_NVRTC",
                              names[0]);
}

// NVRTC opens this library by its bare name, which fails unless its folder is on the search path.
static void preload_builtins(int major, int minor) {
  char path[PATH_MAX + 64];
  int folder_length = (int)(strrchr(found_path, '/') - found_path);
  (void)snprintf(path, sizeof path, "%.*s/libnvrtc-builtins.so.%d.%d", folder_length, found_path,
                 major, minor);
  (void)dlopen(path, RTLD_LAZY);
}

static galvan_status_t load_library(void) {
  if (loaded_version) return NULL;
  GALVAN_TRY(find_library());
  const char* const names[] = {found_path, NULL};
  void* library;
  GALVAN_TRY(gv_dynamic_library_open(names, &library));
  GALVAN_TRY(gv_dynamic_library_bind(library, symbols, GV_COUNT(symbols), &nvrtc));
  int major = 0, minor = 0;
  if (nvrtc.version(&major, &minor) != 0 || major < 12) {
    return galvan_status_create(GALVAN_UNAVAILABLE, "%s is older than NVRTC 12", found_path);
  }
  preload_builtins(major, minor);
  loaded_version = major * 100 + minor;
  return NULL;
}

galvan_status_t gv_nvrtc_identify(gv_text_t* text) {
  pthread_mutex_lock(&mutex);
  galvan_status_t status = find_library();
  pthread_mutex_unlock(&mutex);
  GALVAN_TRY(status);
  struct stat file;
  if (stat(found_path, &file) != 0) {
    return galvan_status_create(GALVAN_UNAVAILABLE, "%s has been removed", found_path);
  }
  gv_text_format(text, "%s %lld %lld", found_path, (long long)file.st_size,
                 (long long)file.st_mtime);
  return NULL;
}

// Compiling ---------------------------------------------------------------------------------------

// NVRTC recurses deeply over nested expressions and templates.
enum { COMPILER_STACK_SIZE = 256 << 20, MAX_OPTIONS = 16 };

// One compilation, on a thread of its own so that the caller can stop waiting for it.
typedef struct job_t {
  gv_refcount_t references;
  pthread_mutex_t mutex;
  pthread_cond_t changed;
  gv_nvrtc_request_t request;  // Owns its source.
  atomic_bool is_abandoned;
  bool is_done;
  gv_cu_result_t code;
  gv_nvrtc_result_t result;
} job_t;

void gv_nvrtc_result_free(gv_nvrtc_result_t* result) {
  galvan_blob_free(&result->output);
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

static int choose_options(const gv_nvrtc_request_t* request, const char* arch,
                          const char* options[MAX_OPTIONS]) {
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
      {"--minimal", loaded_version >= 1204},
      {"--no-cache", loaded_version >= 1209},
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
  char arch[48];
  const char* options[MAX_OPTIONS];
  (void)snprintf(arch, sizeof arch, "--gpu-architecture=%s_%d",
                 job->request.stops_at_ptx ? "compute" : "sm", job->request.capability);
  if (nvrtc.set_flow_callback) nvrtc.set_flow_callback(program, should_cancel, job);
  gv_cu_result_t code =
      nvrtc.compile(program, choose_options(&job->request, arch, options), options);
  if (code != 0) {
    gv_cu_result_t fetched = fetch(program, nvrtc.log_size, nvrtc.log, &job->result.log);
    return fetched != 0 ? fetched : code;
  }
  if (job->request.stops_at_ptx)
    return fetch(program, nvrtc.ptx_size, nvrtc.ptx, &job->result.output);
  return fetch(program, nvrtc.cubin_size, nvrtc.cubin, &job->result.output);
}

static void* run_job(void* argument) {
  job_t* job = argument;
  void* program = NULL;
  job->code = nvrtc.create(&program, job->request.source, GV_NVRTC_FILE_NAME, 0, NULL, NULL);
  if (job->code == 0) {
    job->code = compile_program(job, program);
    nvrtc.destroy(&program);
  }
  pthread_mutex_lock(&job->mutex);
  job->is_done = true;
  pthread_cond_signal(&job->changed);
  pthread_mutex_unlock(&job->mutex);
  release_job(job);
  return NULL;
}

static bool wait_for_job(job_t* job, uint64_t timeout_ns) {
  uint64_t deadline = gv_deadline_after(timeout_ns);
  pthread_mutex_lock(&job->mutex);
  while (!job->is_done && gv_condition_wait(&job->changed, &job->mutex, deadline)) continue;
  bool is_done = job->is_done;
  pthread_mutex_unlock(&job->mutex);
  return is_done;
}

static galvan_status_t take_result(job_t* job, gv_nvrtc_result_t* out_result) {
  if (job->code == GV_NVRTC_ERROR_OUT_OF_MEMORY) return gv_out_of_memory();
  if (job->code != 0 && job->code != GV_NVRTC_ERROR_COMPILATION) {
    return galvan_status_create(GALVAN_UNAVAILABLE, "NVRTC %d.%d cannot compile for sm_%d: %s",
                                loaded_version / 100, loaded_version % 100, job->request.capability,
                                job->result.log.data ? job->result.log.data : "it gave no reason");
  }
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
  if (wait_for_job(job, timeout_ns)) {
    pthread_join(thread, NULL);
    return take_result(job, out_result);
  }
  // A thread still inside NVRTC would crash a process that exits, so give it a moment to stop.
  atomic_store(&job->is_abandoned, true);
  if (wait_for_job(job, UINT64_C(1000000000))) {
    pthread_join(thread, NULL);
  } else {
    pthread_detach(thread);
  }
  return galvan_status_create(GALVAN_DEADLINE_EXCEEDED,
                              "NVRTC did not finish in %g s; GALVAN_COMPILE_TIMEOUT sets the limit",
                              (double)timeout_ns / 1e9);
}

galvan_status_t gv_nvrtc_compile(const gv_nvrtc_request_t* request, gv_nvrtc_result_t* out_result) {
  *out_result = (gv_nvrtc_result_t){0};
  pthread_mutex_lock(&mutex);
  galvan_status_t status = load_library();
  pthread_mutex_unlock(&mutex);
  GALVAN_TRY(status);
  job_t* job = gv_allocate(sizeof *job);
  if (!job) return gv_out_of_memory();
  gv_refcount_init(&job->references);
  pthread_mutex_init(&job->mutex, NULL);
  gv_condition_init(&job->changed);
  job->request = *request;
  job->request.source = gv_string_copy(request->source);
  status = job->request.source ? run_with_timeout(job, out_result) : gv_out_of_memory();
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
