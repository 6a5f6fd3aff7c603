#include "library/client/client.h"

#include <errno.h>
#include <unistd.h>

#include "base/embedded.h"
#include "base/memory.h"
#include "base/socket.h"
#include "base/status.h"
#include "base/thread.h"
#include "base/timeout.h"
#include "library/client/program.h"
#include "library/client/progress.h"

// A sound program greets within milliseconds, unless it must first be read from a slow disk.
enum { GREETING_SECONDS = 10 };

// The program -------------------------------------------------------------------------------------

static struct {
  pthread_mutex_t mutex;
  size_t users;
  gv_compiler_program_t program;
  uint64_t starts;  // Tells one run of the program from the next.
  bool has_greeted;
  int refusal;  // What the first job that gave up on this run saw.
} shared = {PTHREAD_MUTEX_INITIALIZER};

static void lock_for_fork(void) { pthread_mutex_lock(&shared.mutex); }

static void unlock(void) { pthread_mutex_unlock(&shared.mutex); }

static void leave_to_parent(void) {
  if (shared.program.process) close(shared.program.line);
  shared.program.process = 0;
  unlock();
}

static void prepare_for_forks(void) { pthread_atfork(lock_for_fork, unlock, leave_to_parent); }

static void lock(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, prepare_for_forks);
  pthread_mutex_lock(&shared.mutex);
}

void gv_compiler_retain(void) {
  lock();
  shared.users++;
  unlock();
}

void gv_compiler_release(void) {
  lock();
  if (--shared.users == 0) gv_compiler_program_end(&shared.program, true);
  unlock();
}

// Handing over a job ------------------------------------------------------------------------------

typedef struct job_t {
  const gv_request_t* request;
  uint64_t timeout_ns;
  gv_patience_t patience;
  int channel;
  uint64_t run;    // The value of `starts` for the program that got the channel.
  bool is_proven;  // That program had greeted an earlier job.
} job_t;

// Starts the program if none runs, and sends it one end of a new channel. If that fails, so will
// the wait for the greeting.
static galvan_status_t open_channel(job_t* job, uint64_t deadline_ns) {
  if (!shared.program.process) {
    GALVAN_TRY(gv_compiler_program_start(&shared.program));
    shared.starts++;
    shared.has_greeted = false;
  }
  int ends[2];
  int error = gv_socket_pair(ends);
  if (error) return gv_status_from_errno(error, "cannot reach the compiler");
  gv_digest_t key = gv_request_key(job->request);
  gv_socket_send(shared.program.line, &key, sizeof key, ends[1], &(gv_patience_t){deadline_ns});
  close(ends[1]);
  job->channel = ends[0];
  job->run = shared.starts;
  job->is_proven = shared.has_greeted;
  return NULL;
}

static galvan_status_t refuse_program(int error) {
  const char* fault = error == 0           ? "comes from another build of Galvan"
                      : error == ETIMEDOUT ? "does not answer"
                                           : "ended as it started, so it is probably damaged";
  return galvan_status_create(GALVAN_UNAVAILABLE, "the compiler '%s' %s; install Galvan again",
                              shared.program.path, fault);
}

// The error for a wait on the channel that failed.
static galvan_status_t explain(const job_t* job, const gv_patience_t* patience, int error) {
  if (error == ECANCELED) return patience->interruption;
  if (error == ETIMEDOUT) {
    return galvan_status_create(GALVAN_DEADLINE_EXCEEDED,
                                "the compiler timed out after %g seconds; GALVAN_COMPILE_TIMEOUT "
                                "sets that limit",
                                (double)job->timeout_ns / 1e9);
  }
  if (error != EPIPE) return gv_status_from_errno(error, "cannot hear from the compiler");
  return galvan_status_create(GALVAN_INTERNAL,
                              "the compiler was killed, as happens when the machine is out of "
                              "memory");
}

// Sets `*out_is_accepted`, or leaves it false if a program that worked before has since ended.
static galvan_status_t offer(job_t* job, bool* out_is_accepted) {
  uint64_t limit = gv_deadline_after(GREETING_SECONDS * UINT64_C(1000000000));
  gv_patience_t patience = {GV_MIN(limit, job->patience.deadline_ns), true};
  lock();
  galvan_status_t status = open_channel(job, patience.deadline_ns);
  unlock();
  if (status) return status;

  char greeting[GV_GREETING_SIZE];
  int error = gv_socket_receive(job->channel, greeting, sizeof greeting, NULL, &patience);
  *out_is_accepted = !error && memcmp(greeting, gv_build_id, sizeof greeting) == 0;
  if (!*out_is_accepted) gv_socket_hang_up(job->channel);
  bool is_programs_fault = error == EPIPE || (error == ETIMEDOUT && gv_time_until(limit) == 0);
  if (error && !is_programs_fault) status = explain(job, &patience, error);
  if (status && (error != ETIMEDOUT || job->is_proven)) return status;

  lock();
  if (job->run == shared.starts) {
    shared.has_greeted = *out_is_accepted;
    if (shared.program.process) shared.refusal = error;
    if (!*out_is_accepted) gv_compiler_program_end(&shared.program, false);
  }
  // Another job may have ended the program, and a third started it again.
  if (job->run == shared.starts || (!shared.has_greeted && shared.refusal)) error = shared.refusal;
  if (!*out_is_accepted && !job->is_proven && !status) status = refuse_program(error);
  unlock();
  return status;
}

static galvan_status_t exchange(job_t* job, galvan_blob_t* out_result) {
  gv_text_t text = {0};
  galvan_blob_t request;
  gv_request_write(&text, job->request);
  GALVAN_TRY(gv_text_finish(&text, &request));
  int error = gv_message_send(job->channel, GALVAN_OK, request.data, request.size, &job->patience);
  galvan_blob_free(&request);
  // The program can reply, and hang up, before it has read all.
  if (error && error != EPIPE) return explain(job, &job->patience, error);
  GALVAN_TRY(gv_progress_show(job->channel, job->request->kernel, job->patience.deadline_ns));
  galvan_code_t code = GALVAN_OK;
  error = gv_message_receive(job->channel, &job->patience, &code, out_result);
  if (error) return explain(job, &job->patience, error);
  if (code == GALVAN_OK) return NULL;
  galvan_status_t status = galvan_status_create(code, "%s", out_result->data);
  galvan_blob_free(out_result);
  return status;
}

gv_request_t gv_compiler_request(gv_task_t task, const galvan_backend_kernel_request_t* kernel) {
  return (gv_request_t){.task = task,
                        .source = *(const gv_snapshot_t*)kernel->snapshot,
                        .kernel = kernel->name,
                        .constants = kernel->constants,
                        .constant_count = kernel->constant_count,
                        .traits = kernel->traits,
                        .trait_count = kernel->trait_count,
                        .target.variant = kernel->variant};
}

galvan_status_t gv_compiler_run(const gv_request_t* request, galvan_blob_t* out_result) {
  *out_result = (galvan_blob_t){0};
  job_t job = {request, gv_compile_timeout_ns()};
  job.patience = (gv_patience_t){gv_deadline_after(job.timeout_ns), true};
  for (bool is_accepted = false; !is_accepted;) GALVAN_TRY(offer(&job, &is_accepted));
  galvan_status_t status = exchange(&job, out_result);
  gv_socket_hang_up(job.channel);
  return status;
}
