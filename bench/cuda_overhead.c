// What Galvan's runtime costs on an NVIDIA GPU, beside the CUDA driver API doing the same.
#include <cuda.h>
#include <dlfcn.h>
#include <nvrtc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "overhead.h"

enum { CHAIN = 1000, THREADS = 32, UPLOAD_SIZE = 256 << 20 };

// Loaded at run time, so that the program starts on a machine with no driver.
// clang-format off
#define DRIVER_CALLS(X)                                                                            \
  X(cuCtxSetCurrent) X(cuStreamCreate) X(cuStreamSynchronize) X(cuStreamBeginCapture)              \
  X(cuStreamEndCapture) X(cuGraphInstantiateWithFlags) X(cuGraphLaunch) X(cuLaunchKernel)          \
  X(cuModuleLoadData) X(cuModuleUnload) X(cuModuleGetFunction) X(cuMemAllocAsync)                  \
  X(cuMemFreeAsync) X(cuMemcpyHtoD) X(cuLaunchKernelEx)
#define NVRTC_CALLS(X)                                                                             \
  X(nvrtcCreateProgram) X(nvrtcCompileProgram) X(nvrtcGetCUBINSize) X(nvrtcGetCUBIN)               \
  X(nvrtcDestroyProgram)
// clang-format on
#define SPELL(name) #name
#define DECLARE(name) __typeof__(name)*(name);
#define LOAD(name) *(void**)&cuda.name = need_symbol(library, SPELL(name));

static struct {
  DRIVER_CALLS(DECLARE)
  NVRTC_CALLS(DECLARE)
} cuda;

// Both add `step` and a number that makes each source new to every cache.
static const char metal_format[] =
    "kernel void add(device uint* x, constant uint& step, uint i [[thread_position_in_grid]]) {\n"
    "  x[i] += step + %uu;\n"
    "}\n";
static const char cuda_format[] =
    "extern \"C\" __global__ void add(unsigned* x, unsigned step) {\n"
    "  x[blockIdx.x * blockDim.x + threadIdx.x] += step + %uu;\n"
    "}\n";
// The fastest that a chain can be: each kernel starts while the last runs, and waits for its end.
static const char early_format[] =
    "extern \"C\" __global__ void add(unsigned* x, unsigned step) {\n"
    "  asm volatile(\"griddepcontrol.wait; griddepcontrol.launch_dependents;\" ::: \"memory\");\n"
    "  x[blockIdx.x * blockDim.x + threadIdx.x] += step + %uu;\n"
    "}\n";

static galvan_device_t* device;
static galvan_queue_t* queue;
static galvan_buffer_t *counters, *large;
static galvan_command_buffer_t* chain;
static galvan_argument_t arguments[2];
static galvan_dispatch_t dispatch;
static CUstream stream;
static CUfunction function;
static CUgraphExec graph, early_graph;
static CUdeviceptr counters_address, large_address;
static unsigned char* pageable;
static uint32_t step = 1, expected_count, salt;

#define CUDA(call) ((cuda.call) == 0 ? (void)0 : fail(#call " failed"))

static void* need_symbol(void* library, const char* name) {
  void* symbol = library ? dlsym(library, name) : NULL;
  if (!symbol) fail(dlerror());
  return symbol;
}

static galvan_kernel_t* compile_metal(uint32_t addend) {
  char source[256];
  (void)snprintf(source, sizeof source, metal_format, addend);
  return compile_kernel(device, source, "add");
}

static CUmodule compile_cuda(bool is_early, uint32_t addend) {
  char source[512], arch[32];
  nvrtcProgram program;
  size_t size;
  CUmodule module;
  (void)snprintf(source, sizeof source, is_early ? early_format : cuda_format, addend);
  (void)snprintf(arch, sizeof arch, "-arch=%s", galvan_device_info(device)->family);
  CUDA(nvrtcCreateProgram(&program, source, "add.cu", 0, NULL, NULL));
  CUDA(nvrtcCompileProgram(program, 1, (const char*[]){arch}));
  CUDA(nvrtcGetCUBINSize(program, &size));
  char* cubin = malloc(size);
  CUDA(nvrtcGetCUBIN(program, cubin));
  CUDA(nvrtcDestroyProgram(&program));
  CUDA(cuModuleLoadData(&module, cubin));
  free(cubin);
  return module;
}

// The rows ----------------------------------------------------------------------------------------

static void our_wait(void) { ok(galvan_queue_finish(queue, GALVAN_FOREVER)); }
static void peer_wait(void) { CUDA(cuStreamSynchronize(stream)); }

static void our_dispatch(void) { ok(galvan_queue_dispatch(queue, &dispatch)); }
static void peer_dispatch(void) {
  void* parameters[] = {&counters_address, &step};
  CUDA(cuLaunchKernel(function, 1, 1, 1, THREADS, 1, 1, 0, stream, parameters, NULL));
}

static void our_round_trip(void) {
  our_dispatch();
  our_wait();
}
static void peer_round_trip(void) {
  peer_dispatch();
  peer_wait();
}

static void our_replay(void) {
  ok(galvan_queue_submit(queue, GALVAN_OPTIONS(galvan_submission_t, .commands = chain)));
  our_wait();
}
static void peer_replay(void) {
  CUDA(cuGraphLaunch(graph, stream));
  peer_wait();
}

static void peer_early_replay(void) {
  CUDA(cuGraphLaunch(early_graph, stream));
  peer_wait();
}

static void our_allocation(void) {
  galvan_buffer_t* buffer;
  ok(galvan_buffer_create(device, 1 << 20, NULL, &buffer));
  galvan_buffer_release(buffer);
}
static void peer_allocation(void) {
  CUdeviceptr address;
  CUDA(cuMemAllocAsync(&address, 1 << 20, stream));
  CUDA(cuMemFreeAsync(address, stream));
}

static void our_upload(void) { ok(galvan_buffer_write(large, 0, pageable, UPLOAD_SIZE)); }
static void peer_upload(void) { CUDA(cuMemcpyHtoD(large_address, pageable, UPLOAD_SIZE)); }

static void our_compile(void) { galvan_kernel_release(compile_metal(++salt)); }
static void peer_compile(void) { CUDA(cuModuleUnload(compile_cuda(false, ++salt))); }

static const row_t rows[] = {
    {"replay of 1,000 dependent dispatches", "CUDA graph", our_replay, peer_replay, 1, 51, CHAIN},
    {"dispatch", "cuLaunchKernel", our_dispatch, peer_dispatch, 200, 51, 1},
    {"dispatch and wait", "driver API", our_round_trip, peer_round_trip, 200, 51, 1},
    {"allocate and free", "cuMemAllocAsync", our_allocation, peer_allocation, 1000, 21, 0},
    {"upload of 256 MB, pageable", "cuMemcpyHtoD", our_upload, peer_upload, 1, 7, 0},
    {"first compile", "NVRTC", our_compile, peer_compile, 1, 7, 0},
};

// Measuring ---------------------------------------------------------------------------------------

static void check(uint32_t additions) {
  our_wait();
  peer_wait();
  expected_count += additions;
  uint32_t counts[THREADS];
  ok(galvan_buffer_read(counters, 0, counts, sizeof counts));
  for (size_t i = 0; i < THREADS; i++) {
    if (counts[i] != expected_count) fail("the counters are wrong");
  }
}

static void prepare_galvan(void) {
  static const uint32_t zeros[THREADS];
  queue = galvan_device_queue(device);
  ok(galvan_buffer_create(device, sizeof zeros,
                          GALVAN_OPTIONS(galvan_buffer_options_t, .contents = zeros), &counters));
  arguments[0] = galvan_argument_at(0, galvan_buffer_argument(NULL, counters));
  arguments[1] = galvan_argument_at(1, galvan_bytes_argument(NULL, &step, sizeof step));
  dispatch = (galvan_dispatch_t){.struct_size = sizeof dispatch,
                                 .kernel = compile_metal(0),
                                 .arguments = arguments,
                                 .argument_count = 2,
                                 .grid = galvan_groups(1, 1, 1),
                                 .group_size = {THREADS, 1, 1}};
  ok(galvan_command_buffer_create(device, &chain));
  for (int i = 0; i < CHAIN; i++) ok(galvan_command_buffer_dispatch(chain, &dispatch));
}

static void prepare_upload(void) {
  unsigned char* returned = malloc(UPLOAD_SIZE);
  pageable = malloc(UPLOAD_SIZE);
  if (!returned || !pageable) fail("out of memory");
  for (uint32_t i = 0; i < UPLOAD_SIZE; i++) pageable[i] = (unsigned char)(i * 2654435761U >> 24);
  ok(galvan_buffer_create(device, UPLOAD_SIZE, NULL, &large));
  our_upload();
  ok(galvan_buffer_read(large, 0, returned, UPLOAD_SIZE));
  if (memcmp(returned, pageable, UPLOAD_SIZE) != 0) fail("the upload is wrong");
  free(returned);
}

static CUdeviceptr address_of(galvan_buffer_t* buffer) {
  uint64_t address;
  ok(galvan_buffer_address(buffer, &address));
  return address;
}

static void prepare_peer(void) {
  void* library = dlopen("libcuda.so.1", RTLD_NOW);
  DRIVER_CALLS(LOAD)
  library = dlopen(CUDA_VERSION >= 13000 ? "libnvrtc.so.13" : "libnvrtc.so.12", RTLD_NOW);
  NVRTC_CALLS(LOAD)
  void* context;
  ok(galvan_device_native(device, GALVAN_NATIVE_CUDA_CONTEXT, &context));
  CUDA(cuCtxSetCurrent(context));
  CUDA(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
  CUDA(cuModuleGetFunction(&function, compile_cuda(false, 0), "add"));
  counters_address = address_of(counters);
  large_address = address_of(large);
  CUgraph captured;
  CUDA(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_THREAD_LOCAL));
  for (int i = 0; i < CHAIN; i++) peer_dispatch();
  CUDA(cuStreamEndCapture(stream, &captured));
  CUDA(cuGraphInstantiateWithFlags(&graph, captured, 0));
}

static void prepare_early_graph(void) {
  CUfunction early;
  CUgraph captured;
  CUlaunchAttribute attribute = {CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION};
  attribute.value.programmaticStreamSerializationAllowed = 1;
  CUlaunchConfig config = {1, 1, 1, THREADS, 1, 1, 0, stream, &attribute, 1};
  void* parameters[] = {&counters_address, &step};
  CUDA(cuModuleGetFunction(&early, compile_cuda(true, 0), "add"));
  CUDA(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_THREAD_LOCAL));
  for (int i = 0; i < CHAIN; i++) CUDA(cuLaunchKernelEx(&config, early, parameters, NULL));
  CUDA(cuStreamEndCapture(stream, &captured));
  CUDA(cuGraphInstantiateWithFlags(&early_graph, captured, 0));
}

int main(int argc, char** argv) {
  galvan_status_t status = galvan_device_open(argc > 1 ? argv[1] : "cuda", NULL, &device);
  if (status) {
    (void)fprintf(stderr, "skipped: %s\n", galvan_status_message(status));
    galvan_status_free(status);
    return EXIT_SKIPPED;
  }
  salt = (uint32_t)(uint64_t)(now() * 1e6);
  prepare_galvan();
  prepare_upload();
  prepare_peer();
  for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) measure(&rows[i], check);
  if (strtol(galvan_device_info(device)->family + strlen("sm_"), NULL, 10) < 90) return 0;
  prepare_early_graph();
  measure(&(row_t){rows[0].name, "CUDA graph, started early", our_replay, peer_early_replay, 1, 51,
                   CHAIN},
          check);
  return 0;
}
