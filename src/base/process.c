#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/interrupt.h"
#include "base/memory.h"
#include "base/status.h"
#include "base/strings.h"
#include "base/text.h"
#include "base/thread.h"

#ifdef __APPLE__
// A shared library cannot name `environ` there.
char*** _NSGetEnviron(void);
#define environ (*_NSGetEnviron())
#endif

#define MAX_OUTPUT_SIZE ((size_t)16 << 20)
#define DEFAULT_COMPILE_SECONDS 300

static bool is_program(const char* path) {
  struct stat info;
  return stat(path, &info) == 0 && S_ISREG(info.st_mode) && access(path, X_OK) == 0;
}

galvan_status_t gv_process_find(const char* name, galvan_blob_t* out_path) {
  *out_path = (galvan_blob_t){0};
  if (strchr(name, '/')) {
    if (is_program(name)) return galvan_blob_copy(name, strlen(name), out_path);
    return galvan_status_create(GALVAN_NOT_FOUND, "'%s' is not a program", name);
  }
  const char* folders = gv_environment("PATH");
  for (const char* at = folders ? folders : "/usr/bin:/bin"; *at; at += *at == ':') {
    int length = (int)strcspn(at, ":");
    gv_text_t path = {0};
    gv_text_format(&path, "%.*s/%s", length ? length : 1, length ? at : ".", name);
    GALVAN_TRY(gv_text_finish(&path, out_path));
    if (is_program(out_path->data)) return NULL;
    galvan_blob_free(out_path);
    at += length;
  }
  return galvan_status_create(GALVAN_NOT_FOUND, "there is no '%s' on the PATH", name);
}

// Our environment in the C locale, so that diagnostics can be parsed.
static const char** make_environment(void) {
  size_t count = 0;
  while (environ && environ[count]) count++;
  const char** variables = gv_allocate_array(count + 2, sizeof *variables);
  if (!variables) return NULL;
  size_t kept = 0;
  variables[kept++] = "LC_ALL=C";
  for (size_t i = 0; i < count; i++) {
    if (!gv_starts_with(environ[i], "LC_ALL=")) variables[kept++] = environ[i];
  }
  return variables;
}

static bool make_pipe(int ends[2]) {
#ifdef __linux__
  return pipe2(ends, O_CLOEXEC) == 0;
#else
  if (pipe(ends) != 0) return false;
  fcntl(ends[0], F_SETFD, FD_CLOEXEC);
  fcntl(ends[1], F_SETFD, FD_CLOEXEC);
  return true;
#endif
}

// Starts the program in a process group of its own. Returns 0 or an errno.
static int spawn(const char* const* arguments, int output, pid_t* out_process) {
  const char** variables = make_environment();
  if (!variables) return ENOMEM;
  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  sigset_t no_signals;
  sigset_t all_signals;
  sigemptyset(&no_signals);
  sigfillset(&all_signals);
  posix_spawn_file_actions_init(&actions);
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &no_signals);
  // What the host ignores stays ignored otherwise, and without SIGCHLD a compiler cannot wait.
  posix_spawnattr_setsigdefault(&attributes, &all_signals);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  int error = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  if (!error) error = posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
  if (!error) {
    error = posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  }
  if (!error) {
    error = posix_spawn(out_process, arguments[0], &actions, &attributes, (char* const*)arguments,
                        (char* const*)variables);
  }
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  gv_free(variables);
  return error;
}

// Has the kernel kill a process group if we die, however that happens. Being a group of its own, it
// gets none of our signals. The tether is an idle pipe whose ends both ask for SIGKILL to be sent
// on any event, and the closing of either is an event for the other. Only Linux can choose the
// signal.
typedef struct tether_t {
  int ends[2];
  bool is_tied;
} tether_t;

static tether_t tie(pid_t group) {
  tether_t tether = {0};
#ifdef F_SETSIG
  tether.is_tied = make_pipe(tether.ends);
  for (size_t i = 0; tether.is_tied && i < 2; i++) {
    fcntl(tether.ends[i], F_SETOWN, -group);
    fcntl(tether.ends[i], F_SETSIG, SIGKILL);
    fcntl(tether.ends[i], F_SETFL, O_ASYNC);
  }
#else
  (void)group;
#endif
  return tether;
}

// What the program meant to leave running, such as a compiler cache's server, stays.
static void untie(const tether_t* tether) {
  for (size_t i = 0; tether->is_tied && i < 2; i++) fcntl(tether->ends[i], F_SETFL, 0);
  for (size_t i = 0; tether->is_tied && i < 2; i++) close(tether->ends[i]);
}

// Returns whether the process has ended. Where the host ignores SIGCHLD or reaps children itself,
// the exit code is lost and reads as 0.
static bool reap(pid_t process, int flags, int* out_exit_code) {
  int status = 0;
  pid_t result;
  do {
    result = waitpid(process, &status, flags);
  } while (result < 0 && errno == EINTR);
  *out_exit_code = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
  return result != 0;
}

// Collects output until the process has ended, the deadline has come or the caller interrupts.
static galvan_status_t collect(pid_t process, int input, uint64_t deadline_ns, gv_text_t* output,
                               bool* has_ended, int* out_exit_code) {
  struct pollfd readable = {.fd = input, .events = POLLIN};
  while (gv_time_until(deadline_ns) > 0) {
    bool is_open = readable.fd >= 0;
    int ready = poll(&readable, 1, *has_ended ? 0 : is_open ? GV_INTERRUPT_SLICE_MS : 1);
    if (ready < 0 && errno == EINTR && *has_ended) continue;
    if (!*has_ended) GALVAN_TRY(gv_interrupt_check());
    if (ready > 0) {
      char chunk[4096];
      ssize_t count = read(input, chunk, sizeof chunk);
      if (count > 0 && output->size < MAX_OUTPUT_SIZE) gv_text_append(output, chunk, (size_t)count);
      if (count > 0 || (count < 0 && errno == EINTR)) continue;
      readable.fd = -1;
    }
    if (*has_ended) break;
    *has_ended = reap(process, WNOHANG, out_exit_code);
  }
  return NULL;
}

galvan_status_t gv_process_run(const char* const* arguments, uint64_t timeout_ns,
                               gv_process_result_t* out_result) {
  *out_result = (gv_process_result_t){0};
  int ends[2];
  if (!make_pipe(ends)) return gv_status_from_errno(errno, "cannot run '%s'", arguments[0]);
  pid_t process = 0;
  int error = spawn(arguments, ends[1], &process);
  close(ends[1]);
  if (error) {
    close(ends[0]);
    return gv_status_from_errno(error, "cannot run '%s'", arguments[0]);
  }
  gv_text_t output = {0};
  tether_t tether = tie(process);
  bool has_ended = false;
  galvan_status_t interruption = collect(process, ends[0], gv_deadline_after(timeout_ns), &output,
                                         &has_ended, &out_result->exit_code);
  untie(&tether);
  close(ends[0]);
  if (has_ended) return gv_text_finish(&output, &out_result->output);
  gv_text_free(&output);
  kill(-process, SIGKILL);
  reap(process, 0, &out_result->exit_code);
  if (interruption) return interruption;
  return galvan_status_create(GALVAN_DEADLINE_EXCEEDED, "'%s' timed out after %g seconds",
                              arguments[0], (double)timeout_ns / 1e9);
}

static bool read_compile_seconds(double* out_seconds) {
  const char* text = gv_environment("GALVAN_COMPILE_TIMEOUT");
  if (text && gv_parse_double(text, out_seconds) && *out_seconds >= 0) return true;
  *out_seconds = DEFAULT_COMPILE_SECONDS;
  return !text;
}

galvan_status_t gv_compile_timeout_check(void) {
  double seconds;
  if (read_compile_seconds(&seconds)) return NULL;
  return galvan_status_create(
      GALVAN_INVALID_ARGUMENT,
      "GALVAN_COMPILE_TIMEOUT must be a number of seconds, or 0 for none, not '%s'",
      gv_environment("GALVAN_COMPILE_TIMEOUT"));
}

uint64_t gv_compile_timeout_ns(void) {
  double seconds;
  read_compile_seconds(&seconds);
  return seconds > 0 && seconds < 1e9 ? (uint64_t)(seconds * 1e9) : GALVAN_FOREVER;
}
