// Words, files and other programs.
#include <errno.h>
#include <spawn.h>
#include <stdarg.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tools/tools.h"

void tool_fail(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fputs("galvan: error: ", stderr);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  exit(EXIT_FAILURE);
}

void tool_add(tool_words_t* words, const char* const* more) {
  for (; *more; more++) SDK_APPEND(*words, *more);
}

bool tool_is(const char* word, const char* choices) {
  for (size_t size; *choices; choices += size + (choices[size] == ' ')) {
    size = strcspn(choices, " ");
    bool is_prefix = choices[size - 1] == '*';
    if (strncmp(word, choices, size - is_prefix) == 0 && (is_prefix || !word[size])) return true;
  }
  return false;
}

bool tool_has_suffix(const char* word, const char* suffix) {
  size_t size = strlen(word), suffix_size = strlen(suffix);
  return size >= suffix_size && strcmp(word + size - suffix_size, suffix) == 0;
}

const char* tool_value(char*** next) {
  if (!(*next)[1]) tool_fail("'%s' needs a value", **next);
  return *++*next;
}

char* tool_read(const char* path, size_t* out_size) {
  FILE* file = tool_is(path, "-") ? stdin : fopen(path, "rb");
  char* text = NULL;
  FILE* copy = open_memstream(&text, out_size);
  char block[BUFSIZ];
  for (size_t size; file && copy && (size = fread(block, 1, sizeof block, file));)
    fwrite(block, 1, size, copy);
  if (!file || !copy || ferror(file) || fclose(copy))
    tool_fail("cannot read '%s': %s", path, strerror(errno));
  fclose(file);
  return text;
}

void tool_become(tool_words_t words) {
  SDK_APPEND(words, NULL);
  execvp(words.items[0], (char**)words.items);
  tool_fail("cannot run '%s': %s", words.items[0], strerror(errno));
}

int tool_run(tool_words_t words) {
  SDK_APPEND(words, NULL);
  pid_t child;
  int status = 0,
      error = posix_spawnp(&child, words.items[0], NULL, NULL, (char**)words.items, environ);
  if (error) tool_fail("cannot run '%s': %s", words.items[0], strerror(error));
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE;
}
