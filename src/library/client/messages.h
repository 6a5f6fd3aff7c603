// What the library and the program galvan-compiler say to each other.
//
// The program's standard input is a socket, the line. For each job the library makes a pair of
// sockets, the job's channel, and sends one end down the line with a key. Jobs with equal keys
// share a parse. Then, on the channel:
//
//   the program   the greeting: its build ID
//   the library   a request
//   the program   a reply
//
// Closing a channel abandons its job, and closing the line ends the program.
#ifndef GALVAN_LIBRARY_CLIENT_MESSAGES_H
#define GALVAN_LIBRARY_CLIENT_MESSAGES_H

#include "base/socket.h"
#include "galvan/backend.h"
#include "library/formats/snapshot.h"

#define GV_COMPILER_NAME "galvan-compiler"

// The program's first argument. The second is the ID of the process that it serves.
#define GV_COMPILER_SERVE "--serve"

enum { GV_GREETING_SIZE = 64 };

// The address space of each of the program's processes.
enum { GV_COMPILER_MEMORY_GIB = 2 };

// A warning is its galvan_finding_kind_t. The others tell what only this source may define, what
// it has for others and they may repeat, and what it needs of them. Their message is the symbol's
// name in the source.
typedef enum gv_remark_t { GV_REMARK_DEFINES = 64, GV_REMARK_OFFERS, GV_REMARK_NEEDS } gv_remark_t;

typedef enum gv_task_t {
  // Checks the whole source, and gives remarks. Each is a gv_remark_t, a line and a column, and
  // then a file, that line's text, a message and a symbol.
  GV_TASK_CHECK,
  GV_TASK_LIST,       // Gives the functions of a file of AIR (library/formats/metallib.h).
  GV_TASK_TRANSLATE,  // Gives, as text, the kernel as the target gets it: LLVM IR, or PTX.
  GV_TASK_COMPILE,    // Gives a binary (library/formats/binary.h).
} gv_task_t;

// What to build a kernel for. NULL stands for "".
typedef struct gv_compile_target_t {
  const char* backend;  // "cpu" or "cuda".
  const char* triple;   // These three in LLVM's names.
  const char* processor;
  const char* features;
  uint64_t variant;
} gv_compile_target_t;

typedef struct gv_request_t {
  gv_task_t task;
  gv_snapshot_t source;  // With those that it links to after it. Its digest does not travel.
  bool warns;
  bool has_lines;    // For a profiler.
  bool is_checked;   // For the sanitizer,
  bool checks_wrap;  // with its `wrap` check.
  const char* kernel;
  const galvan_backend_constant_t* constants;
  size_t constant_count;
  const uint64_t* traits;  // Of the textures and samplers, by parameter; none if they can be any.
  size_t trait_count;
  gv_compile_target_t target;
} gv_request_t;

// Stands for all in the request that bears on the parse.
gv_digest_t gv_request_key(const gv_request_t* request);

void gv_request_write(gv_text_t* out, const gv_request_t* request);

// The result lives in `arena`, but for its source, which stays in `data`.
galvan_status_t gv_request_read(gv_arena_t* arena, const char* data, size_t size,
                                gv_request_t* out_request);

// A request or a reply travels as a code, a size and that many bytes. A request's code is OK. A
// reply holds the task's result if its code is OK, and otherwise an error's message.
//
// Sending allocates nothing, so a signal handler can do it. Both return 0 or an errno, as the
// functions of base/socket.h do; EPROTO means that what came was no message.
int gv_message_send(int channel, galvan_code_t code, const char* data, size_t size,
                    gv_patience_t* patience);
int gv_message_receive(int channel, gv_patience_t* patience, galvan_code_t* out_code,
                       galvan_blob_t* out_data);

#endif  // GALVAN_LIBRARY_CLIENT_MESSAGES_H
