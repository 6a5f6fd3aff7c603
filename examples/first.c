// A first program: open, compile, allocate, dispatch, read. saxpy.c also releases what it makes.
#include <galvan/galvan.h>
#include <stdio.h>
static galvan_device_t* device;
static galvan_library_t* library;
static galvan_buffer_t* buffer;
static galvan_dispatch_t dispatch = {.grid = {GALVAN_GRID_THREADS, {4, 1, 1}}, .argument_count = 1};
static galvan_status_t square(int out[4]) {
  const char* msl = "kernel void k(device int* o, uint i [[thread_position_in_grid]]) {o[i]=i*i;}";
  GALVAN_TRY(galvan_device_open(NULL, NULL, &device));
  GALVAN_TRY(galvan_library_create(device, msl, GALVAN_TEXT, NULL, &library));
  GALVAN_TRY(galvan_kernel_create(library, "k", NULL, &dispatch.kernel));
  GALVAN_TRY(galvan_buffer_create(device, 4 * sizeof(int), NULL, &buffer));
  dispatch.arguments = (galvan_argument_t[]){galvan_buffer_argument("o", buffer)};
  GALVAN_TRY(galvan_queue_dispatch(galvan_device_queue(device), &dispatch));
  return galvan_buffer_read(buffer, 0, out, 4 * sizeof(int));
}

int main(void) {
  int out[4] = {0};
  galvan_status_t error = square(out);
  if (error) fprintf(stderr, "%s\n", galvan_status_message(error));
  if (!error) printf("%d %d %d %d\n", out[0], out[1], out[2], out[3]);
  return error != NULL;
}
