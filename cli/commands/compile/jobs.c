#include "commands/compile/jobs.h"

#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/clock.h"
#include "support/memory.h"
#include "support/messages.h"

#define STACK_SIZE ((size_t)8 << 20)  // macOS gives a new thread only 512 KB.
#define CLEAR_LINE "\r\033[K"

typedef struct pool_t {
  cli_job_t* jobs;
  size_t count;
  bool shows_progress;

  pthread_mutex_t mutex;  // Guards the rest, and standard error.
  size_t started;
  size_t ended;
  size_t failed;
  galvan_status_t last_shown;
} pool_t;

static size_t count_cores(void) {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof(allowed), &allowed) == 0) return (size_t)CPU_COUNT(&allowed);
#endif
  long count = sysconf(_SC_NPROCESSORS_ONLN);
  return count > 0 ? (size_t)count : 1;
}

static bool has_same_cause(galvan_status_t a, galvan_status_t b) {
  const char *first = galvan_status_message(a), *second = galvan_status_message(b);
  size_t length = strcspn(first, "\n");
  return length == strcspn(second, "\n") && memcmp(first, second, length) == 0;
}

// A missing compiler or an unknown arch fails every kernel alike, and is worth one message.
static void show_failure(pool_t* pool, const cli_job_t* job) {
  bool is_repeat = pool->last_shown && has_same_cause(pool->last_shown, job->error);
  galvan_code_t code = galvan_status_code(job->error);
  bool is_the_kernels = code == GALVAN_COMPILE_ERROR || code == GALVAN_UNSUPPORTED ||
                        code == GALVAN_DEADLINE_EXCEEDED || code == GALVAN_RESOURCE_EXHAUSTED ||
                        code == GALVAN_INTERNAL;
  if (!is_repeat) cli_report(job->error);
  pool->last_shown = job->error;
  if (!is_the_kernels) return;
  const char* arch = job->settings.arch;
  fprintf(stderr, "failed: %s, for %s%s%s", job->kernel, job->target, arch ? " " : "",
          arch ? arch : "");
  for (size_t i = 0; i < job->settings.constant_count; ++i) {
    const galvan_constant_t* constant = &job->settings.constants[i];
    fprintf(stderr, "%s %s=%s", i ? "" : ", with", constant->name, constant->value);
  }
  fputs(is_repeat ? " (the same error)\n" : "\n", stderr);
}

static void note_end(pool_t* pool, const cli_job_t* job) {
  ++pool->ended;
  pool->failed += job->error != NULL;
  if (pool->shows_progress) fputs(CLEAR_LINE, stderr);
  if (job->error && job->kernel) show_failure(pool, job);
  if (pool->shows_progress && pool->ended < pool->count) {
    fprintf(stderr, "[%zu/%zu, %zu failed] %.48s", pool->ended, pool->count, pool->failed,
            job->kernel ? job->kernel : job->file);
  }
}

static void* work(void* argument) {
  pool_t* pool = argument;
  pthread_mutex_lock(&pool->mutex);
  while (pool->started < pool->count) {
    cli_job_t* job = &pool->jobs[pool->started++];
    pthread_mutex_unlock(&pool->mutex);
    double start = cli_now();
    if (job->is_check) job->error = galvan_library_find_faults(job->library, &job->warnings);
    if (job->kernel) {
      job->error = galvan_library_compile(job->library, job->kernel, &job->settings, &job->binary);
    }
    job->seconds = cli_now() - start;
    pthread_mutex_lock(&pool->mutex);
    note_end(pool, job);
  }
  pthread_mutex_unlock(&pool->mutex);
  return NULL;
}

void cli_jobs_run(cli_job_t* jobs, size_t count, size_t thread_count) {
  pool_t pool = {jobs, count, isatty(STDERR_FILENO), PTHREAD_MUTEX_INITIALIZER};
  if (count > 2) setenv("GALVAN_PROGRESS", "0", true);  // Our own count has the line.
  if (thread_count == 0) thread_count = count_cores();
  if (thread_count > count) thread_count = count;
  if (pool.shows_progress && count) fprintf(stderr, "[0/%zu]", count);

  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK_SIZE);
  pthread_t* threads = cli_allocate(thread_count, sizeof(pthread_t));
  size_t extra = 0;  // This thread works too, so it does not matter if no other can start.
  while (extra + 1 < thread_count && !pthread_create(&threads[extra], &attributes, work, &pool)) {
    ++extra;
  }
  pthread_attr_destroy(&attributes);
  work(&pool);
  for (size_t i = 0; i < extra; ++i) pthread_join(threads[i], NULL);
}
