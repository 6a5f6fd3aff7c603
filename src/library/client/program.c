#include "library/client/program.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/installed.h"
#include "base/socket.h"
#include "base/status.h"
#include "base/strings.h"
#include "base/thread.h"
#include "library/client/messages.h"

// How long the program has to end by itself.
#define FAREWELL_NS UINT64_C(2000000000)

static galvan_status_t find(char path[PATH_MAX]) {
  const char* chosen = gv_environment("GALVAN_COMPILER");
  if (chosen) snprintf(path, PATH_MAX, "%s", chosen);
  if (chosen || gv_installed_find(GV_COMPILER_NAME, path)) return NULL;
  return galvan_status_create(GALVAN_UNAVAILABLE,
                              "there is no compiler: the program " GV_COMPILER_NAME
                              " is not beside Galvan's library; install it there, set "
                              "GALVAN_COMPILER to its path, or run a bundle");
}

// The line is the program's input. What it prints goes to GALVAN_COMPILER_LOG, or nowhere.
static int add_streams(posix_spawn_file_actions_t* actions, int line) {
  const char* log = gv_environment("GALVAN_COMPILER_LOG");
  int error = posix_spawn_file_actions_adddup2(actions, line, STDIN_FILENO);
  if (error) return error;
  error = posix_spawn_file_actions_addopen(actions, STDERR_FILENO, log ? log : "/dev/null",
                                           O_WRONLY | O_APPEND | (log ? O_CREAT : 0), 0600);
  return error ? error : posix_spawn_file_actions_adddup2(actions, STDERR_FILENO, STDOUT_FILENO);
}

// The program takes nothing from the host: no environment, no signal that is blocked or ignored,
// and not its process group, which gets the terminal's signals. Returns 0 or an errno.
static int spawn(gv_compiler_program_t* program, int line) {
  char host[24];
  snprintf(host, sizeof host, "%jd", (intmax_t)getpid());
  char* arguments[] = {program->path, GV_COMPILER_SERVE, host, NULL};
  sigset_t no_signals;
  sigset_t all_signals;
  sigemptyset(&no_signals);
  sigfillset(&all_signals);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &no_signals);
  posix_spawnattr_setsigdefault(&attributes, &all_signals);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  int error = add_streams(&actions, line);
  if (!error) {
    error = posix_spawn(&program->process, program->path, &actions, &attributes, arguments,
                        (char*[]){NULL});
  }
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  return error;
}

galvan_status_t gv_compiler_program_start(gv_compiler_program_t* program) {
  GALVAN_TRY(find(program->path));
  int ends[2];
  int error = gv_socket_pair(ends);
  if (error) return gv_status_from_errno(error, "cannot start the compiler");
  error = spawn(program, ends[1]);
  close(ends[1]);
  program->line = ends[0];
  if (!error) return NULL;
  program->process = 0;
  close(ends[0]);
  galvan_status_t cause =
      gv_status_from_errno(error, "cannot run the compiler '%s'", program->path);
  if (galvan_status_code(cause) == GALVAN_RESOURCE_EXHAUSTED) return cause;
  galvan_status_t status = galvan_status_create(
      GALVAN_UNAVAILABLE, "%s; %s", galvan_status_message(cause),
      gv_environment("GALVAN_COMPILER") ? "check GALVAN_COMPILER" : "install Galvan again");
  galvan_status_free(cause);
  return status;
}

void gv_compiler_program_end(gv_compiler_program_t* program, bool is_trusted) {
  if (!program->process) return;
  // Nothing comes up the line: the wait is for its end.
  shutdown(program->line, SHUT_WR);
  if (is_trusted) {
    gv_socket_receive(program->line, &(char){0}, 1, NULL,
                      &(gv_patience_t){gv_deadline_after(FAREWELL_NS)});
  }
  close(program->line);
  // If the host has reaped it, its ID could be another process's by now.
  if (waitpid(program->process, NULL, WNOHANG) == 0) {
    kill(-program->process, SIGKILL);
    while (waitpid(program->process, NULL, 0) < 0 && errno == EINTR) continue;
  }
  program->process = 0;
}
