// Dispatch queues, and the threads that serve them.
//
// A queue starts its items in order. A barrier runs alone, and on a serial queue every item is one.
// An item that starts goes to an idle thread or a new one, since any item may block.
#include "dispatch/objects.h"

enum { MAX_THREADS = 512, IDLE_SECONDS = 5 };

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t has_work = PTHREAD_COND_INITIALIZER;
static pthread_cond_t has_turn = PTHREAD_COND_INITIALIZER;  // For all but the pool's threads.
static dispatch_items_t pool_items, main_items;
static size_t thread_count, idle_count, pool_item_count;

static struct dispatch_queue_s global_queue = {&DispatchSharedQueue_class, "global", true};
static struct dispatch_queue_s main_queue = {&DispatchSharedQueue_class, "com.apple.main-thread"};

static void push(dispatch_items_t* items, dispatch_item_t* item) {
  item->next = NULL;
  *(items->first ? &items->last->next : &items->first) = item;
  items->last = item;
}

static dispatch_item_t* pop(dispatch_items_t* items) {
  dispatch_item_t* item = items->first;
  items->first = item->next;
  return item;
}

static void* serve(void* unused);

static void give_to_pool(dispatch_item_t* item) {
  push(&pool_items, item);
  if (++pool_item_count <= idle_count || thread_count == MAX_THREADS) {
    pthread_cond_signal(&has_work);
    return;
  }
  pthread_t thread;
  int error = pthread_create(&thread, NULL, serve, NULL);
  SDK_REQUIRE(!error || thread_count, "cannot start a thread: %s", strerror(error));
  if (error) return;
  pthread_detach(thread);
  thread_count++;
  idle_count++;
}

static void start_items(dispatch_queue_t queue) {
  while (queue->waiting.first && !queue->runs_barrier &&
         !(queue->waiting.first->is_barrier && queue->running_count)) {
    dispatch_item_t* item = pop(&queue->waiting);
    queue->running_count++;
    queue->runs_barrier = item->is_barrier;
    item->has_started = true;
    if (item->function && queue != &main_queue) {
      give_to_pool(item);
      continue;
    }
    if (item->function) push(&main_items, item);
    pthread_cond_broadcast(&has_turn);
  }
}

static void require_return(const bool* has_returned) {
  SDK_REQUIRE(*has_returned, "an exception left the work of a dispatch queue");
}

// Calls `function` without the lock, for an item that has started.
static void call(dispatch_queue_t queue, dispatch_function_t function, void* context) {
  if (queue->runs_barrier) queue->runner = pthread_self();
  pthread_mutex_unlock(&mutex);
  bool has_returned __attribute__((cleanup(require_return))) = false;
  function(context);
  has_returned = true;  // NOLINT(clang-analyzer-deadcode.DeadStores): its cleanup reads it.
  pthread_mutex_lock(&mutex);
}

static void end_item(dispatch_queue_t queue) {
  queue->running_count--;
  queue->runs_barrier = false;
  queue->runner = 0;
  start_items(queue);
}

static void call_in_pool(void* given) {
  dispatch_item_t* item = given;
  void* pool = objc_autoreleasePoolPush();
  item->function(item->context);
  objc_autoreleasePoolPop(pool);
}

static void dispose(dispatch_item_t* item) {
  end_item(item->queue);
  objc_release(item->queue);
  free(item);
}

static void* serve(void* unused) {
  pthread_mutex_lock(&mutex);
  for (;;) {
    uint64_t deadline = sdk_now_ns() + IDLE_SECONDS * NSEC_PER_SEC;
    while (!pool_items.first && sdk_wait(&has_work, &mutex, deadline)) continue;
    idle_count--;
    if (!pool_items.first) break;
    pool_item_count--;
    dispatch_item_t* item = pop(&pool_items);
    call(item->queue, call_in_pool, item);
    idle_count++;
    dispose(item);
  }
  thread_count--;
  pthread_mutex_unlock(&mutex);
  return unused;
}

void dispatch_run_main_queue(uint64_t deadline_ns) {
  pthread_mutex_lock(&mutex);
  do {
    while (main_items.first) {
      dispatch_item_t* item = pop(&main_items);
      call(&main_queue, call_in_pool, item);
      dispose(item);
    }
  } while (sdk_wait(&has_turn, &mutex, deadline_ns));
  pthread_mutex_unlock(&mutex);
}

void dispatch_main(void) {
  for (;;) dispatch_run_main_queue(UINT64_MAX);
}

static void add_item(dispatch_item_t* item) {
  dispatch_queue_t queue = item->queue;
  SDK_REQUIRE(queue, "work was dispatched to a queue that is NULL");
  item->is_barrier = queue != &global_queue && (item->is_barrier || !queue->is_concurrent);
  push(&queue->waiting, item);
  start_items(queue);
}

static void run_later(dispatch_item_t given) {
  dispatch_item_t* item = sdk_allocate(sizeof *item);
  *item = given;
  objc_retain(item->queue);
  pthread_mutex_lock(&mutex);
  add_item(item);
  pthread_mutex_unlock(&mutex);
}

static void signal_semaphore(void* semaphore) { dispatch_semaphore_signal(semaphore); }

static void run_on_main_thread(dispatch_function_t function, void* context) {
  SDK_REQUIRE(!dispatch_is_main_thread(),
              "dispatch_sync was called on the main queue by the main thread");
  dispatch_semaphore_t has_run = dispatch_semaphore_create(0);
  dispatch_async_f(&main_queue, context, function);
  dispatch_async_f(&main_queue, has_run, signal_semaphore);
  dispatch_semaphore_wait(has_run, DISPATCH_TIME_FOREVER);
  objc_release(has_run);
}

static void run_now(dispatch_queue_t queue, bool is_barrier, dispatch_function_t function,
                    void* context) {
  if (queue == &main_queue) {
    run_on_main_thread(function, context);
    return;
  }
  dispatch_item_t item = {.queue = queue, .is_barrier = is_barrier};
  pthread_mutex_lock(&mutex);
  add_item(&item);
  SDK_REQUIRE(!pthread_equal(queue->runner, pthread_self()),
              "dispatch_sync was called on the queue '%s' by that queue's own work", queue->label);
  while (!item.has_started) pthread_cond_wait(&has_turn, &mutex);
  call(queue, function, context);
  end_item(queue);
  pthread_mutex_unlock(&mutex);
}

static void run_and_release(void* block) {
  rt_run_block(block);
  _Block_release(block);
}

void dispatch_async_f(dispatch_queue_t queue, void* context, dispatch_function_t function) {
  run_later((dispatch_item_t){.queue = queue, .function = function, .context = context});
}

void dispatch_async(dispatch_queue_t queue, dispatch_block_t block) {
  dispatch_async_f(queue, _Block_copy(block), run_and_release);
}

void dispatch_barrier_async(dispatch_queue_t queue, dispatch_block_t block) {
  run_later((dispatch_item_t){NULL, queue, run_and_release, _Block_copy(block), true});
}

void dispatch_sync_f(dispatch_queue_t queue, void* context, dispatch_function_t function) {
  run_now(queue, false, function, context);
}

void dispatch_sync(dispatch_queue_t queue, dispatch_block_t block) {
  run_now(queue, false, rt_run_block, block);
}

void dispatch_barrier_sync(dispatch_queue_t queue, dispatch_block_t block) {
  run_now(queue, true, rt_run_block, block);
}

dispatch_queue_t dispatch_queue_create(const char* label, dispatch_queue_attr_t attributes) {
  dispatch_queue_t queue = &RT_NEW(DispatchQueue)->queue;
  queue->label = sdk_format("%s", label ? label : "");
  queue->is_concurrent = attributes == DISPATCH_QUEUE_CONCURRENT;
  return queue;
}

dispatch_queue_attr_t dispatch_queue_attr_make_with_qos_class(dispatch_queue_attr_t attributes,
                                                              qos_class_t quality, int priority) {
  (void)quality, (void)priority;
  return attributes;
}

const char* dispatch_queue_get_label(dispatch_queue_t queue) { return queue ? queue->label : ""; }

dispatch_queue_t dispatch_get_global_queue(intptr_t quality, uintptr_t flags) {
  (void)quality, (void)flags;
  return &global_queue;
}

dispatch_queue_t dispatch_get_main_queue(void) { return &main_queue; }

void dispatch_retain(dispatch_object_t object) { objc_retain(object); }

void dispatch_release(dispatch_object_t object) { objc_release(object); }
