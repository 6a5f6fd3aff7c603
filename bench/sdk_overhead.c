// What Metal's interface costs in the SDK, beside Galvan's own doing the same.
#include <objc/message.h>
#include <stdlib.h>
#include <string.h>

#include "overhead.h"

enum { THREADS = 32, DISPATCHES = 1000 };

static const char source[] =
    "kernel void add(device uint* x, device const uint* y, constant uint& z,"
    "                uint i [[thread_position_in_grid]]) { x[i] += y[i] + z; }";

static const uint32_t one = 1;
static galvan_device_t* device;
static galvan_kernel_t* kernel;
static galvan_buffer_t *counters, *zeros;
static id queue, pipeline, metal_counters, metal_zeros;
static uint32_t expected;

typedef struct metal_size_t {
  size_t width, height, depth;
} metal_size_t;

id MTLCreateSystemDefaultDevice(void);
void* objc_autoreleasePoolPush(void);
void objc_autoreleasePoolPop(void* pool);

static IMP sender(void) { return objc_msgSend; }

// A compiler looks each selector up once, too.
#define SEND(types, receiver, name, ...)                        \
  __extension__({                                               \
    static SEL selector;                                        \
    if (!selector) selector = sel_registerName(name);           \
    ((id(*) types)sender())(receiver, selector, ##__VA_ARGS__); \
  })
#define CALL(receiver, name) SEND((id, SEL), receiver, name)
#define CALL_WITH(receiver, name, pointer) SEND((void*, SEL, const void*), receiver, name, pointer)

static void run_metal(uint32_t count) {
  void* pool = objc_autoreleasePoolPush();
  id commands = CALL(queue, "commandBuffer");
  id encoder = CALL(commands, "computeCommandEncoder");
  for (uint32_t i = 0; i < count; i++) {
    CALL_WITH(encoder, "setComputePipelineState:", pipeline);
    SEND((id, SEL, id, size_t, size_t), encoder, "setBuffer:offset:atIndex:", metal_counters, 0, 0);
    SEND((id, SEL, id, size_t, size_t), encoder, "setBuffer:offset:atIndex:", metal_zeros, 0, 1);
    SEND((id, SEL, const void*, size_t, size_t), encoder, "setBytes:length:atIndex:", &one, 4, 2);
    SEND((id, SEL, metal_size_t, metal_size_t), encoder,
         "dispatchThreadgroups:threadsPerThreadgroup:", (metal_size_t){1, 1, 1},
         (metal_size_t){THREADS, 1, 1});
  }
  CALL(encoder, "endEncoding");
  CALL(commands, "commit");
  CALL(commands, "waitUntilCompleted");
  objc_autoreleasePoolPop(pool);
}

static void run_galvan(uint32_t count) {
  galvan_command_buffer_t* commands;
  ok(galvan_command_buffer_create(device, &commands));
  for (uint32_t i = 0; i < count; i++) {
    galvan_argument_t arguments[] = {galvan_argument_at(0, galvan_buffer_argument(NULL, counters)),
                                     galvan_argument_at(1, galvan_buffer_argument(NULL, zeros)),
                                     galvan_argument_at(2, galvan_bytes_argument(NULL, &one, 4))};
    ok(galvan_command_buffer_dispatch(
        commands, GALVAN_OPTIONS(galvan_dispatch_t, .kernel = kernel, .arguments = arguments,
                                 .argument_count = 3, .grid = galvan_groups(1, 1, 1),
                                 .group_size = {THREADS, 1, 1})));
  }
  ok(galvan_queue_submit(galvan_device_queue(device),
                         GALVAN_OPTIONS(galvan_submission_t, .commands = commands)));
  galvan_command_buffer_release(commands);
  ok(galvan_queue_finish(galvan_device_queue(device), GALVAN_FOREVER));
}

static void many_metal(void) { run_metal(DISPATCHES); }
static void many_galvan(void) { run_galvan(DISPATCHES); }
static void one_metal(void) { run_metal(1); }
static void one_galvan(void) { run_galvan(1); }

static void check(uint32_t additions) {
  const uint32_t* ours = (const uint32_t*)CALL(metal_counters, "contents");
  const uint32_t* theirs = galvan_buffer_contents(counters);
  expected += additions;
  if (ours[THREADS - 1] + theirs[THREADS - 1] != expected) fail("the counters are wrong");
}

static void open_metal(void) {
  id metal = MTLCreateSystemDefaultDevice();
  Class strings = objc_getClass("NSString");
  id text = CALL_WITH(strings, "stringWithUTF8String:", source);
  id library =
      SEND((id, SEL, id, id, id*), metal, "newLibraryWithSource:options:error:", text, nil, NULL);
  id name = CALL_WITH(strings, "stringWithUTF8String:", "add");
  id function = CALL_WITH(library, "newFunctionWithName:", name);
  pipeline =
      SEND((id, SEL, id, id*), metal, "newComputePipelineStateWithFunction:error:", function, NULL);
  queue = CALL(metal, "newCommandQueue");
  metal_counters = SEND((id, SEL, size_t, size_t), metal,
                        "newBufferWithLength:options:", sizeof one * THREADS, 0);
  metal_zeros = SEND((id, SEL, size_t, size_t), metal,
                     "newBufferWithLength:options:", sizeof one * THREADS, 0);
}

int main(int count, char** words) {
  if (count != 2) fail("usage: sdk_overhead URI");
  galvan_status_t status = galvan_device_open(words[1], NULL, &device);
  galvan_status_free(status);
  if (!device) return EXIT_SKIPPED;
  setenv("GALVAN_DEVICE", words[1], true);
  open_metal();
  kernel = compile_kernel(device, source, "add");
  galvan_buffer_options_t options = {sizeof options, GALVAN_STORAGE_SHARED, (uint32_t[THREADS]){0}};
  ok(galvan_buffer_create(device, sizeof one * THREADS, &options, &counters));
  ok(galvan_buffer_create(device, sizeof one * THREADS, &options, &zeros));
  measure(&(row_t){"Metal's interface: encode and run 1,000 dispatches", "Galvan's C interface",
                   many_metal, many_galvan, 10, 31, DISPATCHES},
          check);
  measure(&(row_t){"Metal's interface: encode and run one dispatch", "Galvan's C interface",
                   one_metal, one_galvan, 200, 31, 1},
          check);
  return 0;
}
