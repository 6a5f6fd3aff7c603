// The stand-in's own test: each mistake, made in a child process, must end it with the reason.
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "metal_standin/harness.h"

static gv_id_t gpu;

static gv_id_t new_buffer(uint64_t size) { return gv_send_new_buffer(gpu, size, 0); }
static gv_id_t command_buffer(void) { return gv_send_command_buffer(gv_send_new_queue(gpu, 1)); }

static void unknown_selector(void) { SELECTOR("newBufferWithSize:options:"); }
static void selector_of_another_class(void) { gv_send_commit(gpu); }
static void selector_too_new(void) { gv_send_set_math_mode(gv_objc_new("MTLCompileOptions"), 0); }
static void value_too_new(void) {
  gv_send_set_language_version(gv_objc_new("MTLCompileOptions"), GV_MTLLanguageVersion3_1);
}
static void number_for_object(void) { gv_send_new_library_of_data(gpu, (gv_id_t)(void*)"x", NULL); }
static void object_of_another_class(void) { gv_send_new_library_of_data(gpu, gpu, NULL); }
static void leak(void) { new_buffer(4); }
static void over_release(void) { gv_objc_release(gv_send_device_name(gpu)); }
static void empty_buffer(void) { new_buffer(0); }
static void modified_shared_buffer(void) {
  gv_send_did_modify(new_buffer(4), (gv_ns_range_t){0, 4});
}
static void unaligned_blit(void) {
  gv_send_fill(gv_send_blit_encoder(command_buffer()), new_buffer(8), (gv_ns_range_t){1, 4}, 0);
}
static void odd_threadgroup_length(void) {
  gv_send_set_threadgroup_memory(gv_send_compute_encoder(command_buffer(), 0), 20, 0);
}

static void use_after_drain(void) {
  void* pool = gv_objc_push();
  gv_id_t process = gv_send_process_info(gv_objc.objc_getClass("NSProcessInfo"));
  gv_objc_pop(pool);
  gv_objc_retain(process);
}

static void commit_while_encoding(void) {
  gv_id_t commands = command_buffer();
  gv_send_blit_encoder(commands);
  gv_send_commit(commands);
}

static void overfull_queue(void) {
  gv_id_t queue = gv_send_new_queue(gpu, 1);
  gv_send_command_buffer(queue);
  gv_send_command_buffer(queue);
}

static void block_with_wrong_signature(void) {
  gv_objc_block_t block =
      gv_objc_block(abort, &(gv_objc_block_descriptor_t){0, sizeof block, "v8@?0"});
  gv_send_add_completed_handler(command_buffer(), &block);
}

static void unordered_untracked_buffer(void) {
  gv_id_t buffer = gv_send_new_buffer(gpu, 4, 256), commands = command_buffer();
  for (int i = 0; i < 2; ++i) {
    gv_id_t encoder = gv_send_blit_encoder(commands);
    gv_send_fill(encoder, buffer, (gv_ns_range_t){0, 4}, 0);
    gv_send_end_encoding(encoder);
  }
}

#if defined(__x86_64__)
static void struct_without_stret(void) {
  SEND(void, (), gpu, SELECTOR("maxThreadsPerThreadgroup"));
}
#endif

static const struct {
  void (*make)(void);
  const char* reason;
} mistakes[] = {
    {unknown_selector, "unknown selector"},
    {selector_of_another_class, "unrecognized selector 'commit'"},
    {selector_too_new, "needs macOS 15"},
    {value_too_new, "is no MTLLanguageVersion"},
    {number_for_object, "is not an object"},
    {object_of_another_class, "expected a dispatch_data_t"},
    {leak, "leak: a MTLBuffer"},
    {over_release, "over-release"},
    {use_after_drain, "its pool was drained"},
    {empty_buffer, "cannot be empty"},
    {modified_shared_buffer, "only for managed"},
    {unaligned_blit, "multiples of 4"},
    {odd_threadgroup_length, "multiple of 16"},
    {commit_while_encoding, "still open"},
    {overfull_queue, "would block"},
    {block_with_wrong_signature, "not 'v16@?0@8'"},
    {unordered_untracked_buffer, "untracked"},
#if defined(__x86_64__)
    {struct_without_stret, "objc_msgSend_stret"},
#endif
};

static _Noreturn void make_mistake(void (*make)(void), int output) {
  dup2(output, STDERR_FILENO);
  if (gv_objc_load()) _exit(1);
  void* pool = gv_objc_push();
  gv_id_t gpus = gv_objc.MTLCopyAllDevices();
  gpu = gv_send_object_at(gpus, 0);
  gv_objc_release(gpus);
  make();
  gv_objc_pop(pool);
  exit(0);
}

static void each_mistake_ends_the_process(void** state) {
  (void)state;
  for (size_t i = 0; i < COUNT(mistakes); ++i) {
    FILE* output = tmpfile();
    assert_non_null(output);
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) make_mistake(mistakes[i].make, fileno(output));
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    char text[512] = "";
    assert_true(pread(fileno(output), text, sizeof text - 1, 0) >= 0);
    fclose(output);
    assert_contains(text, mistakes[i].reason);
    assert_true(WIFEXITED(status) && WEXITSTATUS(status) == STANDIN_EXIT_STATUS);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(each_mistake_ends_the_process)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
