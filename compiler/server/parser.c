#include "server/parser.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/socket.h"
#include "base/status.h"
#include "frontend/frontend.h"
#include "ir/containers.h"
#include "library/formats/binary.h"
#include "library/formats/metallib.h"
#include "server/guard.h"
#include "server/targets.h"

// All of it lives as long as the process.
typedef struct parse_t {
  gv_arena_t arena;
  gv_preprocess_input_t input;
  gv_ir_options_t options;
  gv_frontend_t* frontend;
  galvan_status_t status;  // The reply to every job, if it is an error.
} parse_t;

int gv_queue_take(int queue) {
  int channel;
  gv_socket_receive(queue, &(char){0}, 1, &channel, NULL);
  return channel;
}

// Ends the process if the job has been abandoned, or makes no sense.
static gv_request_t receive_request(int channel, gv_arena_t* arena) {
  galvan_code_t code;
  galvan_blob_t data;
  gv_request_t request;
  int error = gv_message_receive(channel, NULL, &code, &data);
  galvan_status_t status = error ? gv_status_from_errno(error, "the compiler got no request")
                                 : gv_request_read(arena, data.data, data.size, &request);
  if (!status) return request;
  gv_reply(channel, status, NULL);
  _exit(EXIT_FAILURE);
}

static galvan_status_t parse_source(parse_t* parse, int channel, const gv_request_t* request) {
  gv_reader_t reader = {&parse->arena, request->source.bytes.data, request->source.bytes.size};
  gv_snapshot_read(&reader, &parse->input);
  if (reader.is_malformed) return gv_reader_finish(&reader, "the compiler's source");
  const galvan_library_options_t* given = parse->input.options;
  parse->options = (gv_ir_options_t){.math = given->math,
                                     .debug = given->debug,
                                     .warns = request->warns,
                                     .has_lines = request->has_lines,
                                     .is_checked = request->is_checked,
                                     .checks_wrap = request->checks_wrap};
  if (gv_air_is_one(parse->input.text, parse->input.size)) return NULL;
  gv_guard_begin(channel, given->path, "");
  parse->frontend = gv_frontend_parse(&parse->input, &parse->options);
  gv_guard_end();
  while (reader.left && !reader.is_malformed) {
    gv_preprocess_input_t* partner = gv_ir_allocate(1, sizeof *partner);
    gv_snapshot_read(&reader, partner);
    gv_frontend_add_partner(parse->frontend, partner);
  }
  return gv_reader_finish(&reader, "the compiler's source");
}

_Static_assert((int)GV_FRONTEND_DEFINES == GV_REMARK_DEFINES &&
                   (int)GV_FRONTEND_NEEDS == GV_REMARK_NEEDS,
               "a remark's kind travels as it is");

static void write_remark(void* text, const gv_frontend_remark_t* remark) {
  gv_write_number(text, remark->kind);
  gv_write_number(text, remark->line);
  gv_write_number(text, remark->column);
  gv_write_string(text, remark->file);
  gv_write_string(text, remark->source);
  gv_write_string(text, remark->message);
  gv_write_string(text, remark->symbol);
}

static galvan_status_t check(gv_frontend_t* frontend, galvan_blob_t* out_remarks) {
  GALVAN_TRY(gv_frontend_check(frontend));
  gv_text_t text = {0};
  gv_frontend_list_remarks(frontend, write_remark, &text);
  return gv_text_finish(&text, out_remarks);
}

static galvan_status_t list(const gv_preprocess_input_t* air, galvan_blob_t* out_list) {
  const galvan_kernel_info_t* entries = NULL;
  size_t count = 0;
  GALVAN_TRY(gv_frontend_list_air(air, &entries, &count));
  gv_text_t text = {0};
  gv_write_number(&text, count);
  for (size_t i = 0; i < count; i++) gv_air_write_function(&text, &entries[i]);
  return gv_text_finish(&text, out_list);
}

static galvan_status_t do_task(const parse_t* parse, const gv_request_t* request,
                               galvan_blob_t* out_result) {
  if (request->task == GV_TASK_LIST) return list(&parse->input, out_result);
  if (request->task == GV_TASK_CHECK)
    return parse->frontend ? check(parse->frontend, out_result) : NULL;
  const gv_back_end_t* back_end = NULL;
  GALVAN_TRY(gv_back_end_find(request->target.backend, &back_end));
  gv_ir_kernel_t kernel = {.options = parse->options};
  GALVAN_TRY(parse->frontend
                 ? gv_frontend_emit(parse->frontend, request->kernel, request->constants,
                                    request->constant_count, &kernel)
                 : gv_frontend_emit_air(&parse->input, request->kernel, request->constants,
                                        request->constant_count, &kernel));
  kernel.promised = request->traits;
  kernel.promised_count = request->trait_count;
  if (request->task == GV_TASK_TRANSLATE) {
    return back_end->translate(&kernel, &request->target, out_result);
  }
  galvan_blob_t code;
  GALVAN_TRY(back_end->build(&kernel, &request->target, &code));
  return gv_binary_write(&(gv_compiled_t){kernel.info, code.data, code.size}, out_result);
}

// `known` is the job's request if that has been read already.
__attribute__((noreturn)) static void work(parse_t* parse, int channel, const gv_request_t* known) {
  gv_request_t request = known ? *known : receive_request(channel, &parse->arena);
  galvan_blob_t result = {0};
  galvan_status_t status = parse->status;
  if (!status) {
    gv_guard_begin(channel, parse->input.options->path, request.kernel);
    status = do_task(parse, &request, &result);
    gv_guard_end();
  }
  gv_reply(channel, status, &result);
  _exit(EXIT_SUCCESS);
}

static void start_worker(parse_t* parse, int channel, const gv_request_t* known) {
  pid_t worker = gv_guard_fork();
  if (worker == 0) work(parse, channel, known);
  if (worker > 0) close(channel);
  if (worker < 0) gv_reply(channel, gv_status_from_errno(errno, "the compiler cannot fork"), NULL);
}

static void reap_workers(int signal) {
  (void)signal;
  int saved = errno;
  while (waitpid(-1, NULL, WNOHANG) > 0) continue;
  errno = saved;
}

void gv_parser_run(int queue) {
  static parse_t parse;
  sigaction(SIGCHLD, &(struct sigaction){.sa_handler = reap_workers, .sa_flags = SA_RESTART}, NULL);
  int channel = gv_queue_take(queue);
  gv_request_t first = receive_request(channel, &parse.arena);
  parse.status = parse_source(&parse, channel, &first);
  start_worker(&parse, channel, &first);
  while ((channel = gv_queue_take(queue)) != GV_NO_DESCRIPTOR) start_worker(&parse, channel, NULL);
  while (wait(NULL) > 0) continue;
  _exit(EXIT_SUCCESS);
}
