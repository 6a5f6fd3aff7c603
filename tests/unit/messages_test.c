// The compiler's messages and binaries survive the trip, and damaged ones are refused.
#include "library/client/messages.h"

#include <errno.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/socket.h"
#include "library/formats/binary.h"
#include "support/check.h"

static const galvan_constant_info_t width = {"WIDTH", 7, GALVAN_SCALAR_UINT16, 2, true};
static const galvan_type_t half = {GALVAN_TYPE_SCALAR, GALVAN_SCALAR_FLOAT16, "half", 2, 2};

static galvan_blob_t write_binary(const galvan_type_t* type) {
  const galvan_parameter_t parameter = {"p", "constant S&", type, GALVAN_SPACE_CONSTANT,
                                        30,  true,          true, true};
  gv_compiled_t compiled = {.info = {"k",
                                     "f.metal",
                                     12,
                                     1,
                                     (const galvan_parameter_t*[]){&parameter},
                                     1,
                                     (const galvan_constant_info_t*[]){&width},
                                     256,
                                     48,
                                     32,
                                     {4, 5, 6},
                                     9},
                            .code = "co\0de",
                            .code_size = 5};
  galvan_blob_t binary;
  assert_ok(gv_binary_write(&compiled, &binary));
  return binary;
}

static void a_binary_keeps_its_reflection(void** state) {
  (void)state;
  const galvan_type_t vector = {GALVAN_TYPE_VECTOR, GALVAN_SCALAR_FLOAT16, "half3", 8, 8, 3, &half};
  galvan_blob_t binary = write_binary(&vector);
  gv_arena_t arena = {0};
  gv_compiled_t read;
  assert_ok(gv_binary_read(&arena, binary.data, binary.size, &read));
  assert_int_equal(read.code_size, 5);
  assert_memory_equal(read.code, "co\0de", 6);
  assert_string_equal(read.info.file, "f.metal");
  assert_int_equal(read.info.line, 12);
  assert_int_equal(read.info.max_threads_per_threadgroup, 256);
  assert_int_equal(read.info.static_threadgroup_memory, 48);
  assert_int_equal(read.info.required_group_size.z, 6);
  assert_int_equal(read.info.features, 9);
  assert_string_equal(read.info.constants[0]->name, "WIDTH");
  assert_true(read.info.constants[0]->is_optional);
  const galvan_parameter_t* parameter = read.info.parameters[0];
  assert_string_equal(parameter->declared_type, "constant S&");
  assert_int_equal(parameter->index, 30);
  assert_true(parameter->is_conditional && !parameter->is_absent);
  assert_int_equal(parameter->type->count, 3);
  assert_string_equal(parameter->type->element->name, "half");

  for (size_t size = 0; size < binary.size; size++) {
    assert_error(gv_binary_read(&arena, binary.data, size, &read), GALVAN_DATA_LOSS, "binary");
  }
  gv_arena_free(&arena);
  galvan_blob_free(&binary);
}

// Each struct holds two of the one before, so the last has a trillion leaves.
static void shared_types_are_written_once(void** state) {
  (void)state;
  enum { DEPTH = 40 };
  galvan_type_t types[DEPTH + 1] = {half};
  galvan_member_t members[DEPTH][2];
  const galvan_member_t* lists[DEPTH][2];
  for (size_t i = 0; i < DEPTH; i++) {
    for (size_t j = 0; j < 2; j++) {
      members[i][j] =
          (galvan_member_t){.name = "m", .type = &types[i], .offset = j * types[i].size};
      lists[i][j] = &members[i][j];
    }
    types[i + 1] = (galvan_type_t){
        GALVAN_TYPE_STRUCT, GALVAN_SCALAR_NONE, "S", 2 * types[i].size, 2, 2, NULL, lists[i]};
  }
  galvan_blob_t binary = write_binary(&types[DEPTH]);
  assert_in_range(binary.size, 1, 200 * DEPTH);
  gv_arena_t arena = {0};
  gv_compiled_t read;
  assert_ok(gv_binary_read(&arena, binary.data, binary.size, &read));
  const galvan_type_t* type = read.info.parameters[0]->type;
  assert_int_equal(type->members[1]->offset, (uint64_t)1 << DEPTH);
  for (size_t i = 0; i < DEPTH; i++) type = type->members[i % 2]->type;
  assert_string_equal(type->name, "half");
  gv_arena_free(&arena);
  galvan_blob_free(&binary);
}

static void a_request_survives_the_trip(void** state) {
  (void)state;
  const galvan_backend_constant_t constant = {&width, {1, 2, 3, 4}};
  const gv_request_t sent = {.task = GV_TASK_TRANSLATE,
                             .source.bytes = {"so\0urce", 7},
                             .checks_wrap = true,
                             .kernel = "k",
                             .constants = &constant,
                             .constant_count = 1,
                             .target = {"cpu", "triple", "processor", NULL, UINT64_MAX}};
  gv_text_t text = {0};
  gv_request_write(&text, &sent);
  gv_arena_t arena = {0};
  gv_request_t read;
  assert_ok(gv_request_read(&arena, text.data, text.size, &read));
  assert_int_equal(read.task, GV_TASK_TRANSLATE);
  assert_true(read.checks_wrap && !read.is_checked);
  assert_memory_equal(read.source.bytes.data, "so\0urce", 7);
  assert_int_equal(read.constants[0].info->index, 7);
  assert_memory_equal(read.constants[0].value, constant.value, sizeof constant.value);
  assert_string_equal(read.target.processor, "processor");
  assert_string_equal(read.target.features, "");
  assert_int_equal(read.target.variant, UINT64_MAX);
  for (size_t size = 0; size < text.size; size++) {
    assert_error(gv_request_read(&arena, text.data, size, &read), GALVAN_DATA_LOSS, "request");
  }
  gv_arena_free(&arena);
  gv_text_free(&text);
}

static void a_channel_tells_silence_from_nonsense_and_from_an_end(void** state) {
  (void)state;
  int ends[2];
  assert_int_equal(gv_socket_pair(ends), 0);
  galvan_code_t code;
  galvan_blob_t data;
  assert_int_equal(gv_message_receive(ends[0], &(gv_patience_t){0}, &code, &data), ETIMEDOUT);

  assert_int_equal(gv_message_send(ends[1], GALVAN_NOT_FOUND, "why", 3, NULL), 0);
  assert_int_equal(gv_message_receive(ends[0], NULL, &code, &data), 0);
  assert_int_equal(code, GALVAN_NOT_FOUND);
  assert_string_equal(data.data, "why");
  galvan_blob_free(&data);

  assert_int_equal(write(ends[1], "this is no header", 17), 17);
  assert_int_equal(gv_message_receive(ends[0], NULL, &code, &data), EPROTO);
  gv_socket_hang_up(ends[1]);
  assert_int_equal(gv_message_receive(ends[0], NULL, &code, &data), EPIPE);
  assert_int_equal(gv_message_send(ends[0], GALVAN_OK, "", 0, NULL), EPIPE);
  close(ends[0]);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_binary_keeps_its_reflection),
      cmocka_unit_test(shared_types_are_written_once),
      cmocka_unit_test(a_request_survives_the_trip),
      cmocka_unit_test(a_channel_tells_silence_from_nonsense_and_from_an_end),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
