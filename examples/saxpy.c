// Runs examples/saxpy.metal on the best device, or the one in GALVAN_DEVICE, and checks the result.
// Start it in the repository's root, or give it the path of saxpy.metal.
#include <galvan/galvan.h>
#include <stdio.h>

#define COUNT 100003  // A prime, so the last threadgroup is a partial one.
#define FACTOR 3.0F

typedef struct objects_t {
  galvan_device_t* device;
  galvan_library_t* library;
  galvan_kernel_t* kernel;
  galvan_buffer_t* x;
  galvan_buffer_t* y;
} objects_t;

static galvan_status_t upload(galvan_device_t* device, const float* values,
                              galvan_buffer_t** out_buffer) {
  return galvan_buffer_create(device, COUNT * sizeof(float),
                              GALVAN_OPTIONS(galvan_buffer_options_t, .contents = values),
                              out_buffer);
}

static galvan_status_t saxpy(objects_t* objects, const char* path, const float* x, float* y) {
  GALVAN_TRY(galvan_device_open(NULL, NULL, &objects->device));
  GALVAN_TRY(galvan_library_load(objects->device, path, NULL, &objects->library));
  GALVAN_TRY(galvan_kernel_create(objects->library, "saxpy", NULL, &objects->kernel));
  GALVAN_TRY(upload(objects->device, x, &objects->x));
  GALVAN_TRY(upload(objects->device, y, &objects->y));

  const float a = FACTOR;
  const galvan_argument_t arguments[] = {
      galvan_buffer_argument("x", objects->x),
      galvan_buffer_argument("y", objects->y),
      galvan_bytes_argument("a", &a, sizeof(a)),
  };
  const galvan_dispatch_t dispatch = {
      .struct_size = sizeof(dispatch),
      .kernel = objects->kernel,
      .arguments = arguments,
      .argument_count = sizeof(arguments) / sizeof(arguments[0]),
      .grid = galvan_threads(COUNT, 1, 1),
  };
  GALVAN_TRY(galvan_queue_dispatch(galvan_device_queue(objects->device), &dispatch));
  return galvan_buffer_read(objects->y, 0, y, COUNT * sizeof(float));  // Waits for the dispatch.
}

// The values are small integers, so the result is exact with or without a fused multiply-add.
static galvan_status_t check(const float* y) {
  for (int i = 0; i < COUNT; ++i) {
    float expected = FACTOR * (float)i + (float)(i % 7);
    if (y[i] == expected) continue;
    return galvan_status_create(GALVAN_INTERNAL, "y[%d] is %g, not %g", i, y[i], expected);
  }
  return NULL;
}

int main(int argc, char** argv) {
  static float x[COUNT], y[COUNT];
  for (int i = 0; i < COUNT; ++i) {
    x[i] = (float)i;
    y[i] = (float)(i % 7);
  }

  objects_t objects = {0};
  galvan_status_t status = saxpy(&objects, argc > 1 ? argv[1] : "examples/saxpy.metal", x, y);
  if (!status) status = check(y);
  if (status) {
    fprintf(stderr, "saxpy: %s\n", galvan_status_message(status));
  } else {
    const galvan_device_info_t* info = galvan_device_info(objects.device);
    printf("saxpy on %s (%s): all %d results are correct\n", info->driver, info->name, COUNT);
  }

  int exit_status = status != NULL;
  galvan_status_free(status);
  galvan_buffer_release(objects.y);
  galvan_buffer_release(objects.x);
  galvan_kernel_release(objects.kernel);
  galvan_library_release(objects.library);
  galvan_device_release(objects.device);
  return exit_status;
}
