#include "conformance/mock.h"

#include <stdlib.h>

#include "base/thread.h"

typedef struct job_t {
  struct job_t* next;
  const galvan_backend_work_t* work;
  galvan_code_t failure;
} job_t;

typedef struct queue_t {
  struct queue_t* next;
  void* device;
  void* inner;
  pthread_t thread;
  job_t* first;
  job_t* last;
  uint64_t ended;
  galvan_status_t error;  // Of the work `ended`. Nothing more runs until it has been reported.
  bool is_running;
  bool is_lost;
  bool is_stopping;
} queue_t;

static const galvan_backend_t* cpu;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed;
static struct {
  queue_t* queues;
  bool is_held;
  galvan_code_t next_failure;
  galvan_code_t next_refusal;
  galvan_status_t (*before_allocating)(void);
  size_t issued_count;
  size_t await_count;
  char overlaps[512];
} mock;

static void publish(void) {
  pthread_cond_broadcast(&changed);
  pthread_mutex_unlock(&mutex);
}

// Runs `command` and those that overlap with it, last first. Gives the command after them.
static galvan_status_t run_group(queue_t* queue, const galvan_backend_work_t* work,
                                 const galvan_backend_command_t** command, size_t* index) {
  galvan_backend_command_t alone = **command;
  galvan_backend_work_t part = *work;
  part.commands = &alone;
  part.command_count = 1;
  part.lowered = NULL;
  if (work->timings) part.timings += *index;
  *command = alone.next;
  alone.next = NULL;
  ++*index;
  if (*command && (*command)->may_overlap) GALVAN_TRY(run_group(queue, work, command, index));
  return cpu->queue_execute(queue->inner, &part);
}

static galvan_status_t run_job(queue_t* queue, const job_t* job) {
  if (job->failure) return galvan_status_create(job->failure, "the mock failed the work");
  const galvan_backend_command_t* command = job->work->commands;
  size_t index = 0;
  while (command) GALVAN_TRY(run_group(queue, job->work, &command, &index));
  return NULL;
}

static void* run_queue(void* argument) {
  queue_t* queue = argument;
  pthread_mutex_lock(&mutex);
  while (!queue->is_stopping) {
    job_t* job = queue->first;
    if (!job || mock.is_held || queue->error || queue->is_lost) {
      pthread_cond_wait(&changed, &mutex);
      continue;
    }
    queue->first = job->next;
    queue->is_running = true;
    uint64_t serial = job->work->serial;
    pthread_mutex_unlock(&mutex);
    galvan_status_t error = run_job(queue, job);
    pthread_mutex_lock(&mutex);
    queue->is_running = false;
    queue->ended = serial;
    queue->error = error;
    for (queue_t* other = mock.queues; other; other = other->next) {
      other->is_lost |= job->failure == GALVAN_DEVICE_LOST && other->device == queue->device;
    }
    free(job);
    pthread_cond_broadcast(&changed);
  }
  pthread_mutex_unlock(&mutex);
  return NULL;
}

static galvan_status_t queue_create(void* device, galvan_native_t native, void** out_queue) {
  void* inner = NULL;
  GALVAN_TRY(cpu->queue_create(device, native, &inner));
  queue_t* queue = *out_queue = malloc(sizeof *queue);
  pthread_mutex_lock(&mutex);
  *queue = (queue_t){.next = mock.queues, .device = device, .inner = inner};
  mock.queues = queue;
  pthread_mutex_unlock(&mutex);
  return gv_thread_start(run_queue, queue, 8 << 20, &queue->thread);
}

static void queue_destroy(void* state) {
  queue_t* queue = state;
  pthread_mutex_lock(&mutex);
  queue->is_stopping = true;
  queue_t** link = &mock.queues;
  while (*link != queue) link = &(*link)->next;
  *link = queue->next;
  publish();
  pthread_join(queue->thread, NULL);
  for (job_t* job = NULL; (job = queue->first); free(job)) queue->first = job->next;
  galvan_status_free(queue->error);
  cpu->queue_destroy(queue->inner);
  free(queue);
}

static void note_overlaps(const galvan_backend_work_t* work) {
  size_t count = 0;
  for (const galvan_backend_command_t* it = work->commands; it; it = it->next) {
    if (count + 1 < sizeof mock.overlaps) mock.overlaps[count++] = it->may_overlap ? '+' : '|';
  }
  mock.overlaps[count] = '\0';
}

static galvan_status_t queue_execute(void* state, const galvan_backend_work_t* work) {
  queue_t* queue = state;
  pthread_mutex_lock(&mutex);
  galvan_code_t refusal = mock.next_refusal;
  if (!refusal) {
    job_t* job = malloc(sizeof *job);
    *job = (job_t){NULL, work, mock.next_failure};
    *(queue->first ? &queue->last->next : &queue->first) = job;
    queue->last = job;
  }
  mock.next_failure = mock.next_refusal = GALVAN_OK;
  mock.issued_count++;
  note_overlaps(work);
  publish();
  return refusal ? galvan_status_create(refusal, "the mock refused the work") : NULL;
}

// A loss is reported only once no work of the device still runs, as the contract asks.
static bool is_busy(const void* device) {
  for (const queue_t* queue = mock.queues; queue; queue = queue->next) {
    if (queue->device == device && queue->is_running) return true;
  }
  return false;
}

static galvan_status_t queue_await(void* state, uint64_t serial, uint64_t timeout_ns,
                                   uint64_t* out_ended) {
  queue_t* queue = state;
  uint64_t deadline_ns = gv_deadline_after(timeout_ns);
  pthread_mutex_lock(&mutex);
  mock.await_count++;
  while (queue->ended < serial && !queue->error && !queue->is_lost) {
    if (!gv_condition_wait(&changed, &mutex, deadline_ns)) break;
  }
  while (queue->is_lost && is_busy(queue->device)) pthread_cond_wait(&changed, &mutex);
  *out_ended = queue->ended;
  galvan_status_t error = queue->error;
  queue->error = NULL;
  if (!error && queue->is_lost) {
    error = galvan_status_create(GALVAN_DEVICE_LOST, "the mock failed the work");
    ++*out_ended;
  }
  if (error) pthread_cond_broadcast(&changed);
  pthread_mutex_unlock(&mutex);
  return error;
}

static galvan_status_t memory_create(void* device, const galvan_backend_memory_request_t* request,
                                     galvan_backend_memory_t* out_memory) {
  pthread_mutex_lock(&mutex);
  galvan_status_t (*hook)(void) = mock.before_allocating;
  pthread_mutex_unlock(&mutex);
  if (hook) GALVAN_TRY(hook());
  return cpu->memory_create(device, request, out_memory);
}

const galvan_backend_t* mock_backend(void) {
  static galvan_backend_t backend;
  if (cpu) return &backend;
  cpu = galvan_backend_find("cpu");
  gv_condition_init(&changed);
  backend = *cpu;
  backend.memory_create = memory_create;
  backend.queue_create = queue_create;
  backend.queue_destroy = queue_destroy;
  backend.queue_execute = queue_execute;
  backend.queue_await = queue_await;
  return &backend;
}

void mock_hold(bool is_held) {
  pthread_mutex_lock(&mutex);
  mock.is_held = is_held;
  publish();
}

void mock_fail_next(galvan_code_t code) {
  pthread_mutex_lock(&mutex);
  mock.next_failure = code;
  publish();
}

void mock_refuse_next(galvan_code_t code) {
  pthread_mutex_lock(&mutex);
  mock.next_refusal = code;
  publish();
}

void mock_before_allocating(galvan_status_t (*hook)(void)) {
  pthread_mutex_lock(&mutex);
  mock.before_allocating = hook;
  publish();
}

static size_t read_count(const size_t* counter) {
  pthread_mutex_lock(&mutex);
  size_t count = *counter;
  pthread_mutex_unlock(&mutex);
  return count;
}

size_t mock_issued_count(void) { return read_count(&mock.issued_count); }

size_t mock_await_count(void) { return read_count(&mock.await_count); }

const char* mock_last_overlaps(void) { return mock.overlaps; }
