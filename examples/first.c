// A first program: open a device, compile a kernel, run it and read its result.
#include <galvan/galvan.h>
#include <stdio.h>

enum { COUNT = 4 };

static const char source[] =
    "kernel void square(device int* out, uint i [[thread_position_in_grid]]) {\n"
    "  out[i] = i * i;\n"
    "}\n";

static galvan_status_t run(galvan_device_t* device, galvan_kernel_t* kernel, galvan_buffer_t* out) {
  galvan_argument_t argument = galvan_buffer_argument("out", out);
  galvan_dispatch_t dispatch = {
      .struct_size = sizeof(dispatch),
      .kernel = kernel,
      .arguments = &argument,
      .argument_count = 1,
      .grid = galvan_threads(COUNT, 1, 1),
  };
  return galvan_queue_dispatch(galvan_device_queue(device), &dispatch);
}

int main(void) {
  galvan_device_t* device = NULL;
  galvan_library_t* library = NULL;
  galvan_kernel_t* kernel = NULL;
  galvan_buffer_t* buffer = NULL;
  int squares[COUNT] = {0};

  // A status is NULL on success.
  galvan_status_t error = galvan_device_open(NULL, NULL, &device);
  if (!error) error = galvan_library_create(device, source, GALVAN_TEXT, NULL, &library);
  if (!error) error = galvan_kernel_create(library, "square", NULL, &kernel);
  if (!error) error = galvan_buffer_create(device, sizeof(squares), NULL, &buffer);
  if (!error) error = run(device, kernel, buffer);
  if (!error)
    error = galvan_buffer_read(buffer, 0, squares, sizeof(squares));  // Waits for the run.

  if (error) {
    fprintf(stderr, "%s\n", galvan_status_message(error));
  } else {
    printf("%d %d %d %d\n", squares[0], squares[1], squares[2], squares[3]);
  }

  // Each of these accepts NULL.
  int exit_status = error != NULL;
  galvan_status_free(error);
  galvan_buffer_release(buffer);
  galvan_kernel_release(kernel);
  galvan_library_release(library);
  galvan_device_release(device);
  return exit_status;
}
