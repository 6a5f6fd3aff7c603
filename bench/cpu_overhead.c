// What Galvan's runtime costs on the CPU, beside PoCL and a plain loop doing the same.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "overhead.h"

enum { THREADS = 32, SAXPY_COUNT = 1 << 22 };

// Both add 1, by way of a number that makes each source new to every cache.
static const char metal_format[] =
    "kernel void add(device uint* x, uint i [[thread_position_in_grid]]) { x[i] += x[i] != %uu; }";
static const char opencl_format[] =
    "kernel void add(global uint* x) { size_t i = get_global_id(0); x[i] += x[i] != %uu; }";

static const char saxpy_source[] =
    "kernel void saxpy(device const float* x, device float* y, constant float& a, constant uint& n,"
    "                  uint i [[thread_position_in_grid]]) { if (i < n) y[i] = a * x[i] + y[i]; }";

static galvan_device_t* device;
static galvan_kernel_t *our_add, *our_saxpy_kernel;
static galvan_buffer_t *counters, *x_buffer, *y_buffer;
static cl_context context;
static cl_command_queue peer_queue;
static cl_kernel peer_add;
static cl_mem peer_counters;
static uint32_t salt, expected_count, saxpy_count;

static void check_opencl(cl_int error) {
  if (error != CL_SUCCESS) fail("an OpenCL call failed");
}

// Far above any count.
static uint32_t next_salt(void) { return ++salt | 0x80000000U; }

static void run(galvan_kernel_t* kernel, const galvan_argument_t* arguments, size_t count,
                uint32_t threads) {
  galvan_queue_t* queue = galvan_device_queue(device);
  ok(galvan_queue_dispatch(
      queue, GALVAN_OPTIONS(galvan_dispatch_t, .kernel = kernel, .arguments = arguments,
                            .argument_count = count, .grid = galvan_threads(threads, 1, 1))));
  ok(galvan_queue_finish(queue, GALVAN_FOREVER));
}

static void our_round_trip(void) {
  galvan_argument_t argument = galvan_buffer_argument("x", counters);
  run(our_add, &argument, 1, THREADS);
}

static void peer_round_trip(void) {
  size_t size = THREADS;
  check_opencl(clEnqueueNDRangeKernel(peer_queue, peer_add, 1, NULL, &size, &size, 0, NULL, NULL));
  check_opencl(clFinish(peer_queue));
}

static void our_first_run(void) {
  char source[256];
  (void)snprintf(source, sizeof source, metal_format, next_salt());
  galvan_kernel_release(our_add);
  our_add = compile_kernel(device, source, "add");
  our_round_trip();
}

static void peer_first_run(void) {
  char source[256];
  cl_int error;
  (void)snprintf(source, sizeof source, opencl_format, next_salt());
  cl_program program = clCreateProgramWithSource(context, 1, (const char*[]){source}, NULL, &error);
  check_opencl(error);
  check_opencl(clBuildProgram(program, 0, NULL, "", NULL, NULL));
  if (peer_add) check_opencl(clReleaseKernel(peer_add));
  peer_add = clCreateKernel(program, "add", &error);
  check_opencl(error);
  check_opencl(clReleaseProgram(program));
  check_opencl(clSetKernelArg(peer_add, 0, sizeof(cl_mem), &peer_counters));
  peer_round_trip();
}

static void our_saxpy(void) {
  galvan_argument_t arguments[] = {
      galvan_buffer_argument("x", x_buffer), galvan_buffer_argument("y", y_buffer),
      galvan_bytes_argument("a", &(float){2}, sizeof(float)),
      galvan_bytes_argument("n", &(uint32_t){SAXPY_COUNT}, sizeof(uint32_t))};
  run(our_saxpy_kernel, arguments, 4, SAXPY_COUNT);
  saxpy_count++;
}

static void peer_saxpy(void) {
  const float* x = galvan_buffer_contents(x_buffer);
  float* y = galvan_buffer_contents(y_buffer);
#pragma omp parallel for
  for (size_t i = 0; i < SAXPY_COUNT; i++) y[i] = 2 * x[i] + y[i];
  saxpy_count++;
}

static void check(uint32_t additions) {
  // OpenMP's threads spin for several milliseconds, on the cores that the next sample needs.
  nanosleep(&(struct timespec){.tv_nsec = 30000000}, NULL);
  expected_count += additions;
  const uint32_t* ours = galvan_buffer_contents(counters);
  uint32_t theirs[THREADS];
  check_opencl(clEnqueueReadBuffer(peer_queue, peer_counters, CL_TRUE, 0, sizeof theirs, theirs, 0,
                                   NULL, NULL));
  for (size_t i = 0; i < THREADS; i++) {
    if (ours[i] + theirs[i] != expected_count) fail("the counters are wrong");
  }
  const float* x = galvan_buffer_contents(x_buffer);
  const float* y = galvan_buffer_contents(y_buffer);
  for (size_t i = 0; i < SAXPY_COUNT; i++) {
    if (y[i] != 2 * (float)saxpy_count * x[i]) fail("saxpy is wrong");
  }
}

static galvan_buffer_t* zeroed_buffer(size_t size) {
  galvan_buffer_t* buffer;
  ok(galvan_buffer_create(device, size,
                          GALVAN_OPTIONS(galvan_buffer_options_t, .storage = GALVAN_STORAGE_SHARED),
                          &buffer));
  memset(galvan_buffer_contents(buffer), 0, size);
  return buffer;
}

static void prepare_galvan(const char* uri) {
  ok(galvan_device_open(uri, NULL, &device));
  counters = zeroed_buffer(THREADS * sizeof(uint32_t));
  x_buffer = zeroed_buffer(SAXPY_COUNT * sizeof(float));
  y_buffer = zeroed_buffer(SAXPY_COUNT * sizeof(float));
  // Small integers, whose sums stay exact.
  float* x = galvan_buffer_contents(x_buffer);
  for (uint32_t i = 0; i < SAXPY_COUNT; i++) x[i] = (float)(i * 2654435761U >> 24);
  our_saxpy_kernel = compile_kernel(device, saxpy_source, "saxpy");
}

static cl_device_id find_pocl(void) {
  cl_platform_id platforms[16];
  cl_uint count = 0;
  if (clGetPlatformIDs(16, platforms, &count) != CL_SUCCESS) return NULL;
  for (cl_uint i = 0; i < count && i < 16; i++) {
    char name[256] = "";
    cl_device_id found = NULL;
    clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL);
    clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_CPU, 1, &found, NULL);
    if (found && strstr(name, "Portable Computing")) return found;
  }
  return NULL;
}

static void prepare_peer(cl_device_id peer) {
  uint32_t zeros[THREADS] = {0};
  cl_int error;
  context = clCreateContext(NULL, 1, &peer, NULL, NULL, &error);
  check_opencl(error);
  peer_queue = clCreateCommandQueue(context, peer, 0, &error);
  check_opencl(error);
  peer_counters = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof zeros, zeros, &error);
  check_opencl(error);
}

int main(int argc, char** argv) {
  // The first row leaves the kernels that the second runs.
  static const row_t rows[] = {
      {"first compile and run", "PoCL", our_first_run, peer_first_run, 1, 5, 1},
      {"tiny dispatch and wait", "PoCL", our_round_trip, peer_round_trip, 200, 21, 1},
      {"saxpy with a bounds check", "C at -O3 with OpenMP", our_saxpy, peer_saxpy, 20, 21, 0},
  };
  cl_device_id peer = find_pocl();
  if (!peer) {
    (void)fprintf(stderr, "skipped: PoCL is not installed\n");
    return EXIT_SKIPPED;
  }
  salt = (uint32_t)(uint64_t)(now() * 1e6);
  prepare_galvan(argc > 1 ? argv[1] : "cpu");
  prepare_peer(peer);
  for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) measure(&rows[i], check);
  return 0;
}
