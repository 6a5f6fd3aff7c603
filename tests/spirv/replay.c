// Records dispatches into one command buffer, runs it, and writes each buffer back to its file.
//
//   spirv_replay URI STEP...
//
//   buffer FILE                          the next buffer, counted from 0
//   module FILE                          SPIR-V or a bundle, for the next dispatch
//   executable FILE X Y Z BINDINGS       or MSL with one argument buffer, and its table
//   constant NAME VALUE
//   bind NAME|INDEX BUFFER OFFSET LENGTH
//   push FILE
//   dispatch ENTRY X Y Z                 that many workgroups
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "galvan/galvan.h"

#define LIMIT 32

static galvan_device_t* device;
static galvan_command_buffer_t* commands;
static galvan_buffer_t* buffers[LIMIT];
static const char* paths[LIMIT];
static size_t buffer_count;

static struct {
  galvan_blob_t source, push_constants;
  galvan_executable_entry_t entry;
  uint32_t binding_count;
  galvan_constant_t constants[LIMIT];
  size_t constant_count;
  galvan_argument_t arguments[LIMIT];
  size_t argument_count;
} next;

static void check(galvan_status_t status) {
  if (!status) return;
  fprintf(stderr, "%s\n", galvan_status_message(status));
  _Exit(1);
}

static void require(bool condition, const char* what) {
  if (!condition) check(galvan_status_create(GALVAN_INVALID_ARGUMENT, "cannot use '%s'", what));
}

static galvan_blob_t read_file(const char* path) {
  static char bytes[1 << 22];
  FILE* file = fopen(path, "rb");
  require(file, path);
  size_t size = fread(bytes, 1, sizeof bytes, file);
  require(feof(file) && fclose(file) == 0, path);
  galvan_blob_t contents;
  check(galvan_blob_copy(bytes, size, &contents));
  return contents;
}

static uint32_t number(const char* word) { return (uint32_t)strtoul(word, NULL, 10); }

static void add_buffer(char** words) {
  galvan_blob_t contents = read_file(words[0]);
  require(buffer_count < LIMIT, words[0]);
  paths[buffer_count] = words[0];
  check(galvan_buffer_create(device, contents.size,
                             &(galvan_buffer_options_t){.contents = contents.data},
                             &buffers[buffer_count++]));
  galvan_blob_free(&contents);
}

static void set_module(char** words) { next.source = read_file(words[0]); }

static void set_executable(char** words) {
  set_module(words);
  next.binding_count = number(words[4]);
  next.entry = (galvan_executable_entry_t){
      .source = next.source.data,
      .group_size = {number(words[1]), number(words[2]), number(words[3])},
      .binding_counts = &next.binding_count,
      .set_count = 1,
      .push_constant_slot = 3};
}

static void add_constant(char** words) {
  require(next.constant_count < LIMIT, words[0]);
  next.constants[next.constant_count++] = (galvan_constant_t){words[0], words[1]};
}

static void add_argument(galvan_argument_t argument) {
  require(next.argument_count < LIMIT, "so many arguments");
  next.arguments[next.argument_count++] = argument;
}

static void bind(char** words) {
  require(number(words[1]) < buffer_count, words[1]);
  galvan_argument_t argument = galvan_range_argument(
      words[0], galvan_range(buffers[number(words[1])], number(words[2]), number(words[3])));
  add_argument(isdigit((unsigned char)*words[0]) ? galvan_argument_at(number(words[0]), argument)
                                                 : argument);
}

static void push(char** words) {
  next.push_constants = read_file(words[0]);
  add_argument(galvan_argument_at(
      GALVAN_PUSH_CONSTANT_INDEX,
      galvan_bytes_argument(NULL, next.push_constants.data, next.push_constants.size)));
}

static void dispatch(char** words) {
  galvan_library_t* library;
  galvan_kernel_t* kernel;
  const galvan_executable_entry_t* entry = &next.entry;
  next.entry.name = words[0];
  check(entry->source
            ? galvan_library_create_executable(device, &entry, 1, NULL, &library)
            : galvan_library_create(device, next.source.data, next.source.size, NULL, &library));
  check(galvan_kernel_create(library, words[0],
                             &(galvan_kernel_options_t){0, next.constants, next.constant_count},
                             &kernel));
  galvan_grid_t grid = galvan_groups(number(words[1]), number(words[2]), number(words[3]));
  check(galvan_command_buffer_dispatch(
      commands, &(galvan_dispatch_t){0, kernel, next.arguments, next.argument_count, grid}));
  galvan_kernel_release(kernel);
  galvan_library_release(library);
  galvan_blob_free(&next.source);
  galvan_blob_free(&next.push_constants);
  memset(&next, 0, sizeof next);
}

static const struct {
  const char* name;
  int word_count;
  void (*run)(char** words);
} steps[] = {{"buffer", 1, add_buffer},
             {"module", 1, set_module},
             {"executable", 5, set_executable},
             {"constant", 2, add_constant},
             {"bind", 4, bind},
             {"push", 1, push},
             {"dispatch", 4, dispatch},
             {0}};

static void write_back(size_t index) {
  size_t size = galvan_buffer_size(buffers[index]);
  void* bytes = malloc(size);
  check(galvan_buffer_read(buffers[index], 0, bytes, size));
  FILE* file = fopen(paths[index], "wb");
  require(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0, paths[index]);
  free(bytes);
  galvan_buffer_release(buffers[index]);
}

int main(int count, char** words) {
  require(count > 1, "no URI");
  check(galvan_device_open(words[1], NULL, &device));
  check(galvan_command_buffer_create(device, &commands));
  for (int at = 2; at < count;) {
    size_t step = 0;
    while (steps[step].name && strcmp(steps[step].name, words[at]) != 0) ++step;
    require(steps[step].name && at + steps[step].word_count < count, words[at]);
    steps[step].run(words + at + 1);
    at += steps[step].word_count + 1;
  }
  check(galvan_queue_submit(galvan_device_queue(device),
                            &(galvan_submission_t){.commands = commands}));
  for (size_t i = 0; i < buffer_count; ++i) write_back(i);
  galvan_command_buffer_release(commands);
  galvan_device_release(device);
  return 0;
}
